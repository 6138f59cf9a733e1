/* Puts code around expressions and statements that lie within each other, as insertions. */
#pragma once
#include "replay/redraw/respell.h"

/* Zero it to start. */
struct weave {
    struct bytes pieces, texts;
    struct bytes insertions; /* struct insertion, from weave_order */
};

/* Either text may be NULL. Of two around the same span, the later goes outside. */
void weave_around(struct weave *weave, struct span span, const char *opening, const char *closing);
/* The same, but `opening` stands in place of the span's first token. */
void weave_replacing(struct weave *weave, struct span span, const char *opening,
                     const char *closing);
/* After all of a shader's code. */
void weave_at_end(struct weave *weave, const struct source *source, const char *code);
/* Makes the insertions, after which nothing more can be added. False without memory. */
bool weave_order(struct weave *weave);
void weave_finish(struct weave *weave);
