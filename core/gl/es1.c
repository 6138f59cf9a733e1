#include "core/gl/es1.h"
#include "core/api/gl.h"

/* The most that jgfx asks for at once. */
#define MAX_INTEGERS 8

static struct gl_api driver;

static bool is_es1(void) {
    return gl_context_kind().profile == PROFILE_ES1;
}

/* It has one framebuffer, for drawing and for reading. */
static GLenum framebuffer_target(GLenum target) {
    return is_es1() ? GL_FRAMEBUFFER : target;
}

static void bind_framebuffer(GLenum target, GLuint name) {
    driver.BindFramebuffer(framebuffer_target(target), name);
}

static GLenum check_framebuffer(GLenum target) {
    return driver.CheckFramebufferStatus(framebuffer_target(target));
}

static void attach_renderbuffer(GLenum target, GLenum point, GLenum kind, GLuint name) {
    driver.FramebufferRenderbuffer(framebuffer_target(target), point, kind, name);
}

static void attach_texture(GLenum target, GLenum point, GLenum face, GLuint name, GLint level) {
    driver.FramebufferTexture2D(framebuffer_target(target), point, face, name, level);
}

static void get_attachment(GLenum target, GLenum point, GLenum pname, GLint *value) {
    /* The window tells only of its sizes, which come in the same order under both names. */
    if (pname >= GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE &&
        pname <= GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE && is_es1())
        driver.GetIntegerv(pname - GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE + GL_RED_BITS, value);
    else
        driver.GetFramebufferAttachmentParameteriv(framebuffer_target(target), point, pname, value);
}

static void get_integers(GLenum pname, GLint *values) {
    static const GLenum names[][2] = {
        {GL_READ_FRAMEBUFFER_BINDING, GL_FRAMEBUFFER_BINDING},
        {GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS, GL_MAX_TEXTURE_UNITS},
        {GL_STENCIL_BACK_FUNC, GL_STENCIL_FUNC},
        {GL_STENCIL_BACK_REF, GL_STENCIL_REF},
        {GL_STENCIL_BACK_VALUE_MASK, GL_STENCIL_VALUE_MASK},
        {GL_STENCIL_BACK_WRITEMASK, GL_STENCIL_WRITEMASK},
        {GL_STENCIL_BACK_FAIL, GL_STENCIL_FAIL},
        {GL_STENCIL_BACK_PASS_DEPTH_FAIL, GL_STENCIL_PASS_DEPTH_FAIL},
        {GL_STENCIL_BACK_PASS_DEPTH_PASS, GL_STENCIL_PASS_DEPTH_PASS},
    };
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (pname == names[i][0] && is_es1())
            pname = names[i][1];
    }
    if ((pname == GL_MAX_COLOR_ATTACHMENTS || pname == GL_MAX_DRAW_BUFFERS) && is_es1())
        *values = 1;
    else if ((pname == GL_DRAW_BUFFER0 || pname == GL_READ_BUFFER) && is_es1())
        *values = gl_integer(GL_FRAMEBUFFER_BINDING) ? GL_COLOR_ATTACHMENT0 : GL_BACK;
    else
        driver.GetIntegerv(pname, values);
}

static void get_wide_integers(GLenum pname, GLint64 *values) {
    if (!is_es1()) {
        driver.GetInteger64v(pname, values);
        return;
    }
    /* A value that the two answers disagree on has not been written. */
    GLint first[MAX_INTEGERS] = {0}, second[MAX_INTEGERS] = {1, 1, 1, 1, 1, 1, 1, 1};
    get_integers(pname, first);
    get_integers(pname, second);
    for (int i = 0; i < MAX_INTEGERS && first[i] == second[i]; i++)
        values[i] = first[i];
}

static void get_buffer_parameter(GLenum target, GLenum pname, GLint64 *value) {
    GLint narrow = 0;
    if (!is_es1()) {
        driver.GetBufferParameteri64v(target, pname, value);
        return;
    }
    driver.GetBufferParameteriv(target, pname, &narrow);
    *value = narrow;
}

bool gl_is_adapted_to_es1(void) {
    return gl.GetIntegerv == get_integers;
}

void gl_adapt_to_es1(void) {
    if (gl_is_adapted_to_es1())
        return;
    driver = gl;
    gl.BindFramebuffer = bind_framebuffer;
    gl.CheckFramebufferStatus = check_framebuffer;
    gl.FramebufferRenderbuffer = attach_renderbuffer;
    gl.FramebufferTexture2D = attach_texture;
    gl.GetFramebufferAttachmentParameteriv = get_attachment;
    gl.GetIntegerv = get_integers;
    gl.GetInteger64v = get_wide_integers;
    gl.GetBufferParameteri64v = get_buffer_parameter;
}
