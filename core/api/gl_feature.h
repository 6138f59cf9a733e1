/* NVIDIA's driver gives a program the very version that it asks for, and all later features as
 * extensions. So a version alone never tells that a desktop context lacks something. */
#pragma once
#include "core/api/gl.h"

/* Whether the context is a desktop one, and of `version` or with `extension`. Raises no error. */
static inline bool gl_has_desktop_feature(int version, const char *extension) {
    return gl_is_desktop() && (gl_context_kind().version >= version || gl_has_extension(extension));
}
