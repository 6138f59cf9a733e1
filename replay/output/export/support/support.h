/* What the exported calls need besides GL. These functions put back the state that they
 * change, and print what goes wrong. */
#pragma once
#include <GLES3/gl32.h>
#include <GLES2/gl2ext.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "core/gl/draw_id.h"
#include "replay/player/render_mode.h"

typedef double GLdouble;

/* Arrays in place. Static ones compile several times faster than compound literals. */
#define ARRAY(type, ...)                                                                           \
    __extension__({                                                                                \
        static type const array[] = {__VA_ARGS__};                                                 \
        array;                                                                                     \
    })
#define FLOATS(...) ARRAY(GLfloat, __VA_ARGS__)
#define DOUBLES(...) ARRAY(GLdouble, __VA_ARGS__)
#define INTS(...) ARRAY(GLint, __VA_ARGS__)
#define UINTS(...) ARRAY(GLuint, __VA_ARGS__)
#define STRINGS(...) ARRAY(const GLchar *, __VA_ARGS__)
#define OFFSET(bytes) ((void *)(uintptr_t)(bytes))
/* The call did nothing on the device, so it is made only under ./repro --failed-calls. */
#define FAILED_ON_DEVICE(error, call)                                                              \
    (begin_failed_call() ? (void)(call), end_failed_call(#error) : (void)0)

#define LOOK_UP(how, name, needs) ((name) = (__typeof__(name))how(#name, needs))

/* run.c */

void start(int argc, char **argv);
/* Gives the exit status. */
int finish(void);
/* `size` bytes of data.bin. */
const void *data(size_t offset, size_t size);
GLfloat float_from_bits(uint32_t bits);
GLdouble double_from_bits(uint64_t bits);
/* Ends the program if the driver lacks the extension. */
void (*extension_function(const char *name, const char *extension))(void);
void begin_frame(unsigned number);
/* Around calls of which one raised an error on the device. GL does not tell which. */
void allow_errors(void);
void forbid_errors(void);
bool begin_failed_call(void);
void end_failed_call(const char *error_on_device);

enum shown {
    DRAW_SURFACE,
    READ_SURFACE,
    READ_FRAMEBUFFER
};

/* Writes frame-N.ppm. `device_checksum` is that of the device's picture, or 0 if there is none. */
void present(enum shown shown, int width, int height, uint64_t device_checksum);

/* contexts.c. Contexts, their share groups and surfaces go by the capture's numbers. */

struct surface {
    int width, height, red, green, blue, alpha, depth, stencil, samples;
    bool is_srgb, is_floating;
};

/* The first surface of a context sets its viewport, so `had_surface` gives it one at once. */
void create_context(unsigned context, unsigned share_group, bool had_surface);

enum desktop_api {
    ES_1 = 1, /* runs on the compatibility profile */
    CORE_PROFILE,
    COMPATIBILITY_PROFILE
};

/* `version` is the device's, as 45 for 4.5. An earlier one serves if the driver has no other. */
void create_desktop_context(unsigned context, unsigned share_group, bool had_surface,
                            enum desktop_api api, int version);
/* A pbuffer. It replaces one with the same number. */
void create_surface(unsigned surface, struct surface description);
/* First waits for the context that was current. Surface 0 is none. */
void make_current(unsigned context, unsigned draw_surface, unsigned read_surface);
/* These are for what no later call uses, and none may be current. */
void destroy_context(unsigned context);
void destroy_share_group(unsigned share_group);
void destroy_surface(unsigned surface);
/* With every surface and object. */
void destroy_contexts(void);

/* contents.c */

/* Between these, pixel transfers are tight; afterwards the bindings are as they were. */
void begin_restoring(void);
void end_restoring(void);
/* Around an upload whose data lacks the pixels that the unpack state skips. */
void begin_tight_pixels(void);
void end_tight_pixels(void);
/* One layer and sample of a texture, a GL_RENDERBUFFER or (GL_FRAMEBUFFER_DEFAULT) a surface. A
 * `format` of GL_NONE means compressed blocks.
 * An external texture gets them through an EGLImage. */
void restore_image(GLenum target, GLuint name, GLint level, GLint layer, GLint sample,
                   GLenum internal_format, GLsizei width, GLsizei height, GLenum format,
                   GLenum type, size_t size, const void *pixels);
void restore_buffer(GLuint buffer, GLintptr offset, size_t size, const void *bytes);
/* What the program wrote through the buffer's open map. */
void write_mapped(GLuint buffer, GLintptr offset, size_t size, const void *bytes);
/* Points an attribute at a client array, of which the next draw reads from `offset` on. The
 * fixed-function arrays are attributes from 32 on. */
void use_client_array(GLuint attribute, GLintptr offset, size_t size, const void *bytes);
/* For glReadPixels: `offset` if a pack buffer is bound, else memory of the right size. */
void *read_target(GLsizei width, GLsizei height, GLenum format, GLenum type, size_t offset);

/* programs.c */

/* The link succeeded on the device. */
void check_link(GLuint program, const char *name);
/* After check_link: links again if the attribute is not where it was on the device. */
void place_attribute(GLuint program, GLint location, const char *name);
/* glTransformFeedbackVaryings, allowing for QUIRK_VARYINGS_REFUSED_IN_FEEDBACK. */
void set_varyings(GLuint program, GLsizei count, const GLchar *const *varyings, GLenum mode);
/* The same as place_attribute, for a fragment shader's output. */
void place_output(GLuint program, GLint location, const char *name);
/* The index of a storage block or a subroutine, or the location of a subroutine uniform. */
GLint find_slot(GLuint program, GLenum interface, const char *name);
/* glUniformSubroutinesuiv, for one location. */
void choose_subroutine(GLenum stage, GLint location, GLuint index);

/* desktop.c */

/* Ends the program unless the driver has one of the versions and extensions that offer it. */
void (*desktop_function(const char *name, const char *offered_by))(void);
/* A pbuffer has one colour buffer, and a window's front buffer is a surface of its own. So these
 * stand for glDrawBuffer, glDrawBuffers and glReadBuffer on a window, and choose that one. */
void choose_draw_buffer(GLenum buffer);
void choose_draw_buffers(GLsizei count, const GLenum *buffers);
void choose_read_buffer(GLenum buffer);
/* Nor has it an accumulation buffer. These stand for glAccum and glClear, on one in memory. */
void accumulate(GLenum operation, GLfloat value);
void clear_accumulation(void);
void restore_accumulation(GLsizei width, GLsizei height, bool is_srgb, size_t size,
                          const void *values);
bool has_pack_buffer(void);
/* Around a draw. Desktop OpenGL lacks ES 1's arrays of GL_FIXED and GL_BYTE, so they go by GL_INT
 * and GL_DOUBLE, and are turned into floats here. GL_PARAMETER_BUFFER is unbound meanwhile. */
void begin_draw(void);
void end_draw(void);
