/* What kind of context is current, and which extensions it has. */
#include "core/api/gl.h"
#include "core/base/text.h"
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* A core context gives its extensions only one by one, which takes some drivers quadratic time. A
 * process meets few such lists, so each is joined once and kept. */
struct joined_list {
    struct joined_list *next;
    GLint count;
    struct bytes version, names;
};

static struct joined_list *_Atomic joined_lists;

const char *profile_name(enum gl_profile profile) {
    return profile == PROFILE_CORE            ? "OpenGL, core profile"
           : profile == PROFILE_COMPATIBILITY ? "OpenGL, compatibility profile"
                                              : "OpenGL ES";
}

static const char *string_of(GLenum name) {
    const char *text = (const char *)gl.GetString(name);
    return text ? text : "";
}

static const char *joined_extensions(void) {
    const char *version = string_of(GL_VERSION);
    GLint count = gl_integer(GL_NUM_EXTENSIONS);
    struct joined_list *list = joined_lists;
    while (list && (list->count != count || strcmp((char *)list->version.data, version) != 0))
        list = list->next;
    if (list)
        return (const char *)list->names.data;
    struct joined_list joined = {joined_lists, count, {0}, {0}};
    bytes_append(&joined.version, version, strlen(version) + 1);
    for (GLint i = 0; i < count; i++) {
        const char *name = (const char *)gl.GetStringi(GL_EXTENSIONS, (GLuint)i);
        bytes_append(&joined.names, name, name ? strlen(name) : 0);
        bytes_append(&joined.names, " ", i + 1 < count);
    }
    bytes_append(&joined.names, "", 1);
    if (joined.version.failed || joined.names.failed || !(list = malloc(sizeof *list))) {
        bytes_finish(&joined.version);
        bytes_finish(&joined.names);
        return "";
    }
    *list = joined;
    while (!atomic_compare_exchange_weak(&joined_lists, &list->next, list)) {
    }
    return (const char *)list->names.data;
}

struct context_kind gl_context_kind(void) {
    const char *text = string_of(GL_VERSION), *number = text + strcspn(text, "0123456789");
    struct context_kind kind = {PROFILE_ES, 0, false};
    if (number[0] && number[1] == '.' && number[2])
        kind.version = (number[0] - '0') * 10 + number[2] - '0';
    if (number != text || !kind.version) {
        kind.profile = kind.version / 10 == 1 ? PROFILE_ES1 : PROFILE_ES;
        return kind;
    }
    kind.is_forward_compatible =
        kind.version >= 30 && gl_integer(GL_CONTEXT_FLAGS) & GL_CONTEXT_FLAG_FORWARD_COMPATIBLE_BIT;
    /* Profiles came with 3.2. Before that, there were two other ways to go without the old calls.
     */
    bool is_core =
        kind.version >= 32
            ? gl_integer(GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_CORE_PROFILE_BIT
            : kind.version == 31 && !word_is_among("GL_ARB_compatibility", joined_extensions());
    kind.profile = is_core || kind.is_forward_compatible ? PROFILE_CORE : PROFILE_COMPATIBILITY;
    return kind;
}

bool gl_is_desktop(void) {
    char first = string_of(GL_VERSION)[0];
    return first >= '0' && first <= '9';
}

bool gl_has_fixed_function(void) {
    return profile_has_fixed_function(gl_context_kind().profile);
}

const char *gl_extensions(void) {
    return gl_context_kind().profile == PROFILE_CORE ? joined_extensions()
                                                     : string_of(GL_EXTENSIONS);
}

bool gl_has_extension(const char *name) {
    return word_is_among(name, gl_extensions());
}
