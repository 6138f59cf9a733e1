/* Gives images, buffers and attributes the contents that no GL call of the program's carries. */
#include "private.h"

#include "core/gl/bindings.h"
#include "core/api/pixel_codec.h"
#include "core/gl/tight_pixels.h"
#include "core/gl/vertex_input.h"
#include "replay/player/buffer_write.h"
#include "replay/player/image_write.h"
#include <EGL/eglext.h>
#include <string.h>

static struct bindings displaced;
static struct tight_pixels unpacking;
static struct bytes scratch;

void begin_restoring(void) {
    check_errors();
    bindings_enter(&displaced);
}

void end_restoring(void) {
    check_errors();
    bindings_leave(&displaced);
}

void begin_tight_pixels(void) {
    tight_pixels_enter(&unpacking);
}

void end_tight_pixels(void) {
    tight_pixels_leave(&unpacking);
}

/* The external texture keeps the storage once the image and its source have gone. */
static bool write_external(const struct image *image, const void *pixels) {
    const struct host *host = host_get();
    GLuint source;
    if (!gl_has_extension("GL_OES_EGL_image_external") ||
        !strstr(eglQueryString(host->display, EGL_EXTENSIONS), "EGL_KHR_gl_texture_2D_image"))
        return false;
    gl.GenTextures(1, &source);
    gl.BindTexture(GL_TEXTURE_2D, source);
    gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    gl.TexImage2D(GL_TEXTURE_2D, 0, (GLint)image->internal_format, image->width, image->height, 0,
                  image->format, image->type, pixels);
    EGLImageKHR shared = ((PFNEGLCREATEIMAGEKHRPROC)host->lookup("eglCreateImageKHR"))(
        host->display, eglGetCurrentContext(), EGL_GL_TEXTURE_2D_KHR,
        (EGLClientBuffer)(uintptr_t)source,
        (EGLint[]){EGL_IMAGE_PRESERVED_KHR, EGL_TRUE, EGL_NONE});
    if (shared) {
        gl.BindTexture(GL_TEXTURE_EXTERNAL_OES, image->name);
        ((PFNGLEGLIMAGETARGETTEXTURE2DOESPROC)host->lookup("glEGLImageTargetTexture2DOES"))(
            GL_TEXTURE_EXTERNAL_OES, shared);
        ((PFNEGLDESTROYIMAGEKHRPROC)host->lookup("eglDestroyImageKHR"))(host->display, shared);
    }
    gl.DeleteTextures(1, &source);
    return !gl_take_error() && shared;
}

static bool write_image(const struct image *image, size_t size, const void *pixels) {
    if (image->target == GL_TEXTURE_EXTERNAL_OES)
        return image->format && write_external(image, pixels);
    if (image->sample && (image->sample < 0 || image->sample >= image_write_sample_count(image)))
        return false;
    /* Sample 0 comes first, and is all that there is of an image that was saved resolved. */
    return bytes_resize(&scratch, size) &&
           image_write(image, image->sample ? 1u << image->sample : ~0u,
                       memcpy(scratch.data, pixels, size), size);
}

void restore_image(GLenum target, GLuint name, GLint level, GLint layer, GLint sample,
                   GLenum internal_format, GLsizei width, GLsizei height, GLenum format,
                   GLenum type, size_t size, const void *pixels) {
    bool is_surface = target == GL_FRAMEBUFFER_DEFAULT, was_written = false;
    struct image image = {.target = target,
                          .name = is_surface ? 0 : name,
                          .level = level,
                          .layer = layer,
                          .sample = sample,
                          .width = width,
                          .height = height,
                          .internal_format = internal_format,
                          .format = format,
                          .type = type,
                          .row = pixel_format_find(internal_format)};
    bool is_direct = target == GL_TEXTURE_EXTERNAL_OES || image_write_is_direct(&image);
    check_errors();
    if (image_write_fits(&image, size) && (is_direct || enter_spare(is_surface ? name : 0))) {
        struct bindings bindings;
        bindings_enter(&bindings);
        was_written = write_image(&image, size, pixels);
        bindings_leave(&bindings);
    }
    if (!is_direct)
        leave_spare();
    if (!was_written)
        complain("cannot restore a %dx%d image (target 0x%04x, format 0x%04x, sample %d).", width,
                 height, target, internal_format, sample);
}

static void write_buffer(GLuint buffer, GLintptr offset, size_t size, const void *bytes,
                         bool is_mapped) {
    check_errors();
    GLuint previous = (GLuint)gl_integer(GL_COPY_WRITE_BUFFER_BINDING);
    gl.BindBuffer(GL_COPY_WRITE_BUFFER, buffer);
    if (is_mapped ? !buffer_write_mapped(offset, bytes, size, &(bool){true})
                  : !buffer_write_copy(offset, bytes, size))
        complain("cannot write %zu bytes to a buffer.", size);
    gl.BindBuffer(GL_COPY_WRITE_BUFFER, previous);
    gl_take_error();
}

void restore_buffer(GLuint buffer, GLintptr offset, size_t size, const void *bytes) {
    write_buffer(buffer, offset, size, bytes, false);
}

void write_mapped(GLuint buffer, GLintptr offset, size_t size, const void *bytes) {
    write_buffer(buffer, offset, size, bytes, true);
}

void use_client_array(GLuint attribute, GLintptr offset, size_t length, const void *bytes) {
    if (attribute >= ARRAY_POSITION) {
        use_fixed_array(attribute, offset, length, bytes);
        return;
    }
    const void *start = (const void *)((uintptr_t)bytes - (uintptr_t)offset);
    GLuint bound = (GLuint)gl_integer(GL_ARRAY_BUFFER_BINDING);
    GLint size = gl_attribute_parameter(attribute, GL_VERTEX_ATTRIB_ARRAY_SIZE),
          stride = gl_attribute_parameter(attribute, GL_VERTEX_ATTRIB_ARRAY_STRIDE);
    GLenum type = (GLenum)gl_attribute_parameter(attribute, GL_VERTEX_ATTRIB_ARRAY_TYPE);
    if (bound)
        gl.BindBuffer(GL_ARRAY_BUFFER, 0);
    if (gl_attribute_parameter(attribute, GL_VERTEX_ATTRIB_ARRAY_INTEGER))
        gl.VertexAttribIPointer(attribute, size, type, stride, start);
    else if (type == GL_DOUBLE && gl_attribute_parameter(attribute, GL_VERTEX_ATTRIB_ARRAY_LONG))
        gl.VertexAttribLPointer(attribute, size, type, stride, start);
    else
        gl.VertexAttribPointer(
            attribute, size, type,
            gl_attribute_parameter(attribute, GL_VERTEX_ATTRIB_ARRAY_NORMALIZED) != 0, stride,
            start);
    if (bound)
        gl.BindBuffer(GL_ARRAY_BUFFER, bound);
}

void *read_target(GLsizei width, GLsizei height, GLenum format, GLenum type, size_t offset) {
    enum {
        MAX_ALIGNMENT = 8,
        MAX_PIXEL = 16
    };
    if (gl_integer(GL_PIXEL_PACK_BUFFER_BINDING) || width < 0 || height < 0)
        return OFFSET(offset);
    size_t pixel = pixel_size(format, type) ? pixel_size(format, type) : MAX_PIXEL;
    size_t row = (size_t)width + (size_t)gl_integer(GL_PACK_ROW_LENGTH) +
                 (size_t)gl_integer(GL_PACK_SKIP_PIXELS);
    size_t rows = (size_t)height + (size_t)gl_integer(GL_PACK_SKIP_ROWS), size;
    return __builtin_mul_overflow(row * pixel + MAX_ALIGNMENT, rows, &size)
               ? NULL
               : bytes_resize(&scratch, size);
}
