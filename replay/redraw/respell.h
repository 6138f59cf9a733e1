/* Writes a shader out in a later version of GLSL, so that jgfx can add code that needs it. */
#pragma once
#include "replay/glsl/repair.h"
#include "replay/glsl/syntax.h"

/* The arrays that the built-in outputs become, and the copy that gl_LastFragData does. */
#define RESPELLED_OUTPUT "jgfx_data"
#define RESPELLED_SECOND "jgfx_second_data"
#define RESPELLED_FETCH "jgfx_last_data"

struct insertion {
    const struct token *before;
    const char *code; /* in the shader's own version and names; it need not be whole */
    bool replaces;    /* the token is left out */
};

struct dialect {
    int version; /* as in #version */
    enum gl_profile profile;
};

/* Appends the #version line. */
void dialect_append(struct dialect dialect, struct bytes *text);

struct respelling {
    struct dialect dialect;
    const struct repair *renaming;
    /* Which of a pipeline's programs the shader is from. They are linked as one, so the names of
     * its uniforms and blocks get that many more of RENAMED_PREFIX. */
    int owner;
    const char *opening;        /* goes after the directives */
    const char *start, *finish; /* statements for main to begin and to end with */
    const char *discard;        /* stands for each discard statement, or NULL */
    const struct insertion
        *insertions; /* in the order of the code; of any of the stage's shaders */
    size_t insertion_count;
    bool keeps_first_view; /* and no other, so that it runs on a plain framebuffer */
};

/* Notes in `renaming` the shader's own names that a later version keeps for itself. */
void respell_find_names(const struct syntax *syntax, struct repair *renaming);
/* Macros come out expanded. */
void respell(const struct source *source, const struct syntax *syntax,
             const struct respelling *respelling, struct bytes *text);
/* A block whose members are names of the global scope. */
bool symbol_is_nameless_block(const struct symbol *symbol);
