/* Shader programs of jgfx's own, and running them in a context that belongs to a program. */
#pragma once
#include "core/gl/subroutines.h"

/* With glDrawArrays(GL_TRIANGLES, 0, 3), covers the viewport. */
#define OWN_COVER_SHADER                                                                           \
    "#version 310 es\n"                                                                            \
    "void main() { gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0, 0, "    \
    "1); }"

struct own_program {
    const char *vertex, *fragment, *compute;
    const char *varying; /* recorded by transform feedback */
};

/* 0 if it does not link. */
GLuint own_program_create(const struct own_program *sources);

struct borrowed_program {
    GLuint program, keeper;
    bool paused_feedback;
    struct subroutine_choices subroutines;
};

/* False if the current program could not be bound again, because its last link failed. */
bool own_program_may_borrow(void);
/* Makes glUseProgram legal, or is false and changes nothing. */
bool own_program_borrow(struct borrowed_program *borrowed);
void own_program_return(struct borrowed_program *borrowed);
