/* What only desktop OpenGL lets a program choose from outside its shaders, and a variant must be
 * given too. */
#pragma once
#include "core/gl/program_interface.h"
#include "core/gl/subroutines.h"
#include "replay/redraw/shaders.h"

/* From one of an action's programs to its variant. */
struct copying {
    GLuint from, to;
    const struct repair *renaming;
    int owner; /* as in struct respelling */
};

/* What the variant calls one of the program's resources. */
struct program_resource copying_rename(const struct copying *copying,
                                       const struct program_resource *resource);

/* Each one's `slot` is its location, and its `type` is its index for blending. */
void variant_visit_outputs(GLuint program, program_visitor visit, void *data);
/* A visitor of those, for before the link. Its data is a struct copying. */
void variant_bind_output(const struct program_resource *output, void *data);
void variant_copy_storage_bindings(const struct copying *copying);
/* For the variant that is in use. `chosen` is what the action's programs had. */
void variant_choose_subroutines(const struct shaders *shaders, GLuint variant,
                                const struct subroutine_choices *chosen);
