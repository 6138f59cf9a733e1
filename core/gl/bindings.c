#include "core/gl/bindings.h"
#include <stddef.h>

/* The pixel buffers come first, since entering unbinds them. */
static const GLenum borrowed_targets[BINDINGS_BUFFER_COUNT] = {
    GL_PIXEL_PACK_BUFFER,         GL_PIXEL_UNPACK_BUFFER, GL_ARRAY_BUFFER,
    GL_COPY_READ_BUFFER,          GL_COPY_WRITE_BUFFER,   GL_SHADER_STORAGE_BUFFER,
    GL_TRANSFORM_FEEDBACK_BUFFER,
};
/* The alignments come first, since they are tight at 1 and the rest at 0. */
static const GLenum store_names[BINDINGS_STORE_COUNT] = {
    GL_PACK_ALIGNMENT,
    GL_UNPACK_ALIGNMENT,
    GL_PACK_ROW_LENGTH,
    GL_PACK_SKIP_ROWS,
    GL_PACK_SKIP_PIXELS,
    GL_UNPACK_ROW_LENGTH,
    GL_UNPACK_SKIP_ROWS,
    GL_UNPACK_SKIP_PIXELS,
    GL_UNPACK_IMAGE_HEIGHT,
    GL_UNPACK_SKIP_IMAGES,
    GL_PACK_REVERSE_ROW_ORDER_ANGLE,
};

void bindings_enter(struct bindings *saved) {
    saved->unit = gl_integer(GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS) - 1;
    saved->active_texture = gl_integer(GL_ACTIVE_TEXTURE);
    gl.ActiveTexture(GL_TEXTURE0 + (GLenum)saved->unit);
    for (size_t i = 0; i < TEXTURE_TARGET_COUNT; i++)
        saved->textures[i] = gl_integer(texture_targets[i].binding);
    if ((saved->sampler = gl_integer(GL_SAMPLER_BINDING)))
        gl.BindSampler((GLuint)saved->unit, 0);
    for (size_t i = 0; i < BINDINGS_BUFFER_COUNT; i++) {
        saved->buffers[i] = gl_integer(gl_buffer_binding(borrowed_targets[i]));
        if (i < 2 && saved->buffers[i])
            gl.BindBuffer(borrowed_targets[i], 0);
    }
    for (size_t i = 0; i < BINDINGS_STORE_COUNT; i++) {
        saved->pixel_store[i] = gl_integer(store_names[i]);
        if (saved->pixel_store[i] != (i < 2))
            gl.PixelStorei(store_names[i], i < 2);
    }
    saved->read_framebuffer = gl_integer(GL_READ_FRAMEBUFFER_BINDING);
    saved->draw_framebuffer = gl_integer(GL_DRAW_FRAMEBUFFER_BINDING);
    saved->renderbuffer = gl_integer(GL_RENDERBUFFER_BINDING);
    saved->vertex_array = gl_integer(GL_VERTEX_ARRAY_BINDING);
    saved->feedback = gl_integer(GL_TRANSFORM_FEEDBACK_BINDING);
    gl_take_error();
}

/* Only what changed is bound again: binding the name of a deleted object would make a new one. */
static void rebind(void (*bind)(GLenum, GLuint), GLenum target, GLenum binding, GLint name) {
    if (gl_integer(binding) != name)
        bind(target, (GLuint)name);
}

void bindings_leave(const struct bindings *saved) {
    rebind(gl.BindTransformFeedback, GL_TRANSFORM_FEEDBACK, GL_TRANSFORM_FEEDBACK_BINDING,
           saved->feedback);
    if (gl_integer(GL_VERTEX_ARRAY_BINDING) != saved->vertex_array)
        gl.BindVertexArray((GLuint)saved->vertex_array);
    rebind(gl.BindRenderbuffer, GL_RENDERBUFFER, GL_RENDERBUFFER_BINDING, saved->renderbuffer);
    rebind(gl.BindFramebuffer, GL_DRAW_FRAMEBUFFER, GL_DRAW_FRAMEBUFFER_BINDING,
           saved->draw_framebuffer);
    rebind(gl.BindFramebuffer, GL_READ_FRAMEBUFFER, GL_READ_FRAMEBUFFER_BINDING,
           saved->read_framebuffer);
    for (size_t i = 0; i < BINDINGS_STORE_COUNT; i++) {
        if (saved->pixel_store[i] != (i < 2))
            gl.PixelStorei(store_names[i], saved->pixel_store[i]);
    }
    for (size_t i = 0; i < BINDINGS_BUFFER_COUNT; i++)
        rebind(gl.BindBuffer, borrowed_targets[i], gl_buffer_binding(borrowed_targets[i]),
               saved->buffers[i]);
    gl.ActiveTexture(GL_TEXTURE0 + (GLenum)saved->unit);
    if (saved->sampler)
        gl.BindSampler((GLuint)saved->unit, (GLuint)saved->sampler);
    for (size_t i = 0; i < TEXTURE_TARGET_COUNT; i++)
        rebind(gl.BindTexture, texture_targets[i].target, texture_targets[i].binding,
               saved->textures[i]);
    gl.ActiveTexture((GLenum)saved->active_texture);
    gl_take_error();
}
