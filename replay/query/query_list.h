/* One row for each `const struct query NAME_queries[]`. */
QUERIES(basic)
QUERIES(survey)
QUERIES(timing)
QUERIES(pixel)
QUERIES(probe)
QUERIES(mesh)
QUERIES(diff)
QUERIES(report)
