/* Writes the shaders that report each fragment. */
#pragma once
#include "replay/redraw/programs.h"

struct reporting_text {
    struct repair repair; /* the text, and the names that gave way in it */
    enum value_type output_type;
    char failure[sizeof((struct variant *)0)->log]; /* why it did not link, once that is known */
};

/* `text` starts zeroed. The current program must be the one that `original` was read from. */
bool reporting_write(const struct program_text *original, const struct program_traits *traits,
                     const struct reporting *reporting, struct reporting_text *text);
/* The same with the triangles' edges for fragments. `original` has no geometry stage. */
bool reporting_write_outlines(const struct program_text *original,
                              const struct program_traits *traits,
                              const struct reporting *reporting, struct reporting_text *text);
