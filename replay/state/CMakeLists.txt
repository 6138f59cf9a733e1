target_sources(jgfx_replay PRIVATE annotate.c changes.c origin_rows.c origins.c uniform_values.c)
