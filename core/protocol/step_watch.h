/* Works out an expression from the values in a log, for watches and conditions. It takes GLSL's
 * names, members, indices, swizzles and operators, constructors of scalars and vectors, and the
 * commonest built-in functions. Its arithmetic is the host's, and not the driver's. */
#pragma once
#include "core/base/error.h"
#include "core/protocol/step_log.h"

/* A new leaf; or for an array or a struct, an object with "name" and "leaves". NULL if it fails. */
json_t *step_watch(const struct step_log *log, struct step_place place, const char *expression,
                   struct error *error);
/* For an expression that names a part of a variable, appends its name up to the leaf, with numbers
 * for indices. Returns a bit for each of the components that it picks. */
unsigned step_watch_path(const struct step_log *log, struct step_place place,
                         const char *expression, struct bytes *path);
