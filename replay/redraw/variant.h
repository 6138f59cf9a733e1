/* Runs a draw with changed shaders, and with all that its own program was given. */
#pragma once
#include "core/gl/own_program.h"
#include "replay/player/player.h"
#include "replay/glsl/repair.h"

/* The shaders that a dispatch, or else a draw, would run now, as this driver compiles them: with
 * their repairs, and a pipeline's together. False if one has no source.
 * Finish `text` either way. */
bool variant_read(struct player *player, bool is_dispatch, struct program_text *text);
/* NULL if it has no such stage. */
struct bytes *variant_stage(struct program_text *text, GLenum stage);

struct variant {
    const struct program_text *text;
    const char *const *varyings; /* to record, interleaved */
    int varying_count;
    const struct repair *renaming; /* the names that gave way in `text`; may be NULL */
    /* Set by variant_begin. */
    GLuint program;
    char log[512]; /* why it failed */
    struct borrowed_program borrowed;
};

/* Links the text, unless the group has it linked, and puts it in use with the current program's
 * attribute locations, uniforms and block bindings. Pauses transform feedback. If it fails, nothing
 * has changed and there is nothing to end. */
bool variant_begin(struct player *player, struct variant *variant);
void variant_end(const struct variant *variant);
