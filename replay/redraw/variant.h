/* Links shaders that run in place of an action's, with all that its own programs were given. */
#pragma once
#include "core/base/error.h"
#include "replay/redraw/redraw.h"

#define VARIANT_MAX_VARYINGS 16

struct variant_source {
    const struct program_text *text;
    const char *const *varyings; /* to record, interleaved */
    int varying_count;
    const struct repair *renaming; /* the names that gave way in `text`; may be NULL */
};

/* Links the text, unless the group has it linked, and gives it the action's attribute locations,
 * uniforms and block bindings. 0 if it fails. The program lasts until the next call. */
GLuint variant_link(const struct action *action, const struct variant_source *variant,
                    struct error *error);
/* A change can revive inputs that the compiler had dropped, and that so were never set. Appends
 * their names, each with a NUL. */
void variant_list_unset(const struct action *action, GLuint program, struct bytes *names);
