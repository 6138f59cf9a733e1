/* What the driver says about itself. */
#include "driver.h"
#include <stdio.h>

static const char *const gl_extensions[] = {
    "GL_EXT_EGL_image_external_wrap_modes",
    "GL_EXT_multisampled_render_to_texture",
    "GL_EXT_semaphore",
    "GL_EXT_semaphore_fd",
    "GL_NV_EGL_stream_consumer_external",
};

static const char *const egl_extensions[] = {
    "EGL_EXT_buffer_age",
    "EGL_EXT_image_dma_buf_import",
    "EGL_EXT_output_base",
    "EGL_EXT_stream_acquire_mode",
    "EGL_EXT_stream_consumer_egloutput",
    "EGL_EXT_swap_buffers_with_damage",
    "EGL_KHR_partial_update",
    "EGL_KHR_stream",
    "EGL_KHR_stream_attrib",
    "EGL_KHR_stream_consumer_gltexture",
    "EGL_KHR_stream_fifo",
    "EGL_KHR_stream_producer_eglsurface",
    "EGL_KHR_swap_buffers_with_damage",
    "EGL_NV_stream_attrib",
    "EGL_NV_stream_consumer_gltexture_yuv",
};

/* Under TEGRA_NO_CONFIG_CONTEXT=0. */
static const char *const lacking[] = {"EGL_KHR_no_config_context", "EGL_MESA_configless_context",
                                      NULL};

/* Callers may keep the result for ever, so equal lists share one copy that is never freed. */
static const char *extended(const char *list, const char *const *extra, int count) {
    static struct kept {
        struct kept *next;
        char text[];
    } * all;
    size_t size = strlen(list) + 1;
    for (int i = 0; i < count; i++)
        size += strlen(extra[i]) + 1;
    struct kept *made = allocate(sizeof *made + size);
    char *end = made->text;
    for (int i = 0; i < count; i++)
        end += sprintf(end, "%s ", extra[i]);
    sprintf(end, "%s", list);
    for (const char *const *name = lacking; *name && !display_offers_no_config(); name++) {
        char *found = strstr(end, *name);
        if (found)
            memset(found, ' ', strlen(*name));
    }
    for (const struct kept *kept = all; kept; kept = kept->next) {
        if (strcmp(kept->text, made->text) == 0) {
            free(made);
            return kept->text;
        }
    }
    made->next = all;
    all = made;
    return made->text;
}

const char *hook_eglQueryString(EGLDisplay display, EGLint name) {
    const char *text = mesa.eglQueryString(display, name);
    if (text && name == EGL_VENDOR)
        return "NVIDIA (stand-in)";
    if (text && display && name == EGL_EXTENSIONS)
        return extended(text, egl_extensions, COUNT(egl_extensions));
    return text;
}

const GLubyte *hook_glGetString(GLenum name) {
    const char *text = (const char *)mesa.glGetString(name);
    if (text && name == GL_VENDOR)
        text = "NVIDIA Corporation (stand-in)";
    else if (text && name == GL_RENDERER)
        text = "NVIDIA Tegra stand-in (nvgpu)/integrated";
    else if (text && name == GL_VERSION)
        text = desktop_version(text) ? desktop_version(text) : "OpenGL ES 3.2 NVIDIA stand-in";
    else if (text && name == GL_EXTENSIONS)
        text = extended(text, gl_extensions, COUNT(gl_extensions));
    return (const GLubyte *)text;
}

const GLubyte *hook_glGetStringi(GLenum name, GLuint index) {
    GLuint own = index - gl_integer(GL_NUM_EXTENSIONS);
    return name == GL_EXTENSIONS && own < COUNT(gl_extensions) ? (const GLubyte *)gl_extensions[own]
                                                               : mesa.glGetStringi(name, index);
}

static GLint64 claimed(GLenum state, GLint64 mesas) {
    if (state == GL_NUM_EXTENSIONS)
        return mesas + COUNT(gl_extensions);
    bool is_max_samples = state == GL_MAX_SAMPLES || state == GL_MAX_COLOR_TEXTURE_SAMPLES ||
                          state == GL_MAX_DEPTH_TEXTURE_SAMPLES ||
                          (state == GL_SAMPLES && framebuffer_has_max_samples());
    return is_max_samples ? MAX_SAMPLES : mesas;
}

static bool is_mask(GLenum state) {
    return state == GL_STENCIL_WRITEMASK || state == GL_STENCIL_BACK_WRITEMASK ||
           state == GL_STENCIL_VALUE_MASK || state == GL_STENCIL_BACK_VALUE_MASK;
}

/* A list, such as that of the binary formats, may be empty and its pointer NULL. */
void hook_glGetIntegerv(GLenum state, GLint *values) {
    mesa.glGetIntegerv(state, values);
    if (group_current() && claimed(state, 0))
        *values = (GLint)claimed(state, *values);
    /* A number that does not fit gives the nearest that does. */
    if (group_current() && is_mask(state) && *values < 0)
        *values = INT32_MAX;
}

void hook_glGetInteger64v(GLenum state, GLint64 *values) {
    mesa.glGetInteger64v(state, values);
    if (group_current() && claimed(state, 0))
        *values = claimed(state, *values);
}
