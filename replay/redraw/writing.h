/* What the parts of the instrumenter share. */
#pragma once
#include "replay/redraw/instrument.h"

struct writing {
    const struct action *action;
    const struct instrument *instrument;
    struct variant *variant;
    struct dialect dialect;
    bool is_verbatim; /* the shaders stay as they are written, in their own version */
    struct output {
        char name[PROGRAM_NAME_MAX];
        const struct uniform_type *type; /* NULL if there is none */
        const struct source *source;     /* a shader that declares it */
    } outputs[2];                        /* the first and the second source */
};

/* write_fragment.c. Finds what the fragment shader calls the instrument's `output`. */
void writing_find_outputs(struct writing *writing);
/* `source` is NULL for a fragment shader of jgfx's own. */
void writing_add_fragment_functions(const struct writing *writing, const struct source *source,
                                    struct bytes *code);
/* The geometry shader of ENDING_OUTLINES. */
void writing_add_outlining(const struct writing *writing, struct bytes *code);

/* write_instance.c. Whether the fragment shader gets the instance and the view as jgfx_ids. */
bool writing_passes_ids(const struct writing *writing);
/* Only a vertex shader knows its instance, so each stage hands it on. Appends declarations, and
 * then the start of main. */
void writing_pass_instance(const struct writing *writing, GLenum stage, struct bytes *declarations,
                           struct bytes *statements);
