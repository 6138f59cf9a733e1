/* The GL functions that jgfx itself calls, and small queries on the current context.
 *
 * Code in core/ probes freely and leaves no GL error behind. A caller that shares the context with
 * a program must first put the program's pending errors and debug output aside. */
#pragma once
#include "core/base/bytes.h"
#define GL_GLES_PROTOTYPES 0
#include <GLES3/gl32.h>
#include <GLES2/gl2ext.h>
#include "gl_enums.h"
#include <stdbool.h>

typedef double GLdouble, GLclampd;
typedef GLfixed GLclampx;
typedef void (*api_function)(void);

struct gl_api {
#define FUNCTION(result, name, parameters) result(*name) parameters; /* NOLINT */
#include "gl_functions.h"
#undef FUNCTION
};

extern struct gl_api gl;

/* Captures hold these numbers. */
enum gl_profile {
    PROFILE_ES, /* 2 or 3 */
    PROFILE_ES1,
    PROFILE_CORE,
    PROFILE_COMPATIBILITY,
    PROFILE_COUNT
};

struct context_kind {
    enum gl_profile profile;
    int version; /* 45 for 4.5 */
    bool is_forward_compatible;
};

static inline bool profile_is_desktop(enum gl_profile profile) {
    return profile == PROFILE_CORE || profile == PROFILE_COMPATIBILITY;
}

static inline bool profile_has_fixed_function(enum gl_profile profile) {
    return profile == PROFILE_ES1 || profile == PROFILE_COMPATIBILITY;
}

/* Such as "OpenGL ES" or "OpenGL, core profile". */
const char *profile_name(enum gl_profile profile);

void gl_load(api_function (*lookup)(const char *name));
/* These give 0 for a name that the context does not know. */
GLint gl_integer(GLenum pname);
GLint gl_indexed_integer(GLenum pname, GLuint index);
GLint64 gl_indexed_integer64(GLenum pname, GLuint index);
GLint64 gl_buffer_parameter(GLenum target, GLenum pname);
GLint gl_texture_parameter(GLenum target, GLenum pname);
GLint gl_level_parameter(GLenum target, GLint level, GLenum pname);
GLint gl_attachment_parameter(GLenum target, GLenum attachment, GLenum pname);
GLint gl_attribute_parameter(GLuint index, GLenum pname);
GLint gl_program_parameter(GLuint program, GLenum pname);
GLint gl_shader_parameter(GLuint shader, GLenum pname);
/* These raise no error on any kind of context. */
struct context_kind gl_context_kind(void);
bool gl_is_desktop(void);
bool gl_has_fixed_function(void);
/* With spaces between them. The text lasts at least as long as the context. */
const char *gl_extensions(void);
bool gl_has_extension(const char *name);
/* Transform feedback is active, and not paused. */
bool gl_feedback_is_recording(void);
/* glEnable or glDisable. */
void gl_set_enabled(GLenum name, bool is_on);
/* Lets what shaders have stored reach any later call. A program puts up only the barriers that its
 * own calls need, so this comes before jgfx reads or overwrites an object. Clears the error flags.
 */
void gl_await_stores(void);
/* Clears every error flag and returns the first. */
GLenum gl_take_error(void);
/* The pname that tells which buffer is bound to `target`, or 0. */
GLenum gl_buffer_binding(GLenum target);
