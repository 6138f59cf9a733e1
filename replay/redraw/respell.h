/* Writes a shader out in a later version of GLSL ES, so that jgfx can add code that needs it. */
#pragma once
#include "replay/glsl/repair.h"
#include "replay/glsl/syntax.h"

/* What gl_FragColor and gl_FragData become. */
#define RESPELLED_OUTPUT "jgfx_data"

struct respelling {
    int version;
    const char *opening; /* goes after the directives */
    const char *main;    /* the new name of main, or NULL */
    const char *discard; /* stands for each discard statement, or NULL */
};

/* Notes in `renaming` the shader's own names that a later version keeps for itself. */
void respell_find_names(const struct syntax *syntax, struct repair *renaming);
/* Macros come out expanded. The source must have been through syntax_read. */
void respell(const struct source *source, const struct repair *renaming,
             const struct respelling *respelling, struct bytes *text);
