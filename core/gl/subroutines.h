/* Which subroutine each of a stage's subroutine uniforms calls. That is the context's state, and
 * desktop OpenGL forgets it whenever a program is put to use. */
#pragma once
#include "core/api/gl.h"

struct subroutine_stage {
    GLenum stage;
    GLenum functions, uniforms; /* its program interfaces */
};

#define SUBROUTINE_STAGE_COUNT 6
extern const struct subroutine_stage subroutine_stages[SUBROUTINE_STAGE_COUNT];

/* NULL if `name` is neither a stage nor one of those interfaces. */
const struct subroutine_stage *subroutine_stage_find(GLenum name);

struct subroutine_choices {
    struct bytes indices[SUBROUTINE_STAGE_COUNT]; /* a GLuint for each location */
};

/* Of the running programs. False if they have none to make. */
bool subroutines_get(struct subroutine_choices *choices);
void subroutines_set(const struct subroutine_choices *choices);
void subroutines_finish(struct subroutine_choices *choices);
