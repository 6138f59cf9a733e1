#include "core/gl/bindings.h"
#include "core/gl/borrowed_unit.h"
#include "core/gl/quirks.h"
#include <stddef.h>

/* The pixel buffers come first, since entering unbinds them. */
static const GLenum borrowed_targets[BINDINGS_BUFFER_COUNT] = {
    GL_PIXEL_PACK_BUFFER,         GL_PIXEL_UNPACK_BUFFER, GL_ARRAY_BUFFER,
    GL_COPY_READ_BUFFER,          GL_COPY_WRITE_BUFFER,   GL_SHADER_STORAGE_BUFFER,
    GL_TRANSFORM_FEEDBACK_BUFFER,
};
#define ES_STORE_COUNT 11
#define PACK_INVERT_MESA 0x8758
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
    /* Without a block's size, its sides mean nothing. */
    GL_PACK_COMPRESSED_BLOCK_SIZE,
    GL_UNPACK_COMPRESSED_BLOCK_SIZE,
    GL_PACK_IMAGE_HEIGHT,
    GL_PACK_SKIP_IMAGES,
    GL_PACK_SWAP_BYTES,
    GL_UNPACK_SWAP_BYTES,
    GL_PACK_LSB_FIRST,
    GL_UNPACK_LSB_FIRST,
    PACK_INVERT_MESA,
};
#define SCALE_COUNT 5
/* The scales come first, since they change nothing at 1 and the rest at 0. */
static const GLenum transfer_names[BINDINGS_TRANSFER_COUNT] = {
    GL_RED_SCALE, GL_GREEN_SCALE, GL_BLUE_SCALE,  GL_ALPHA_SCALE,  GL_DEPTH_SCALE,
    GL_RED_BIAS,  GL_GREEN_BIAS,  GL_BLUE_BIAS,   GL_ALPHA_BIAS,   GL_DEPTH_BIAS,
    GL_MAP_COLOR, GL_MAP_STENCIL, GL_INDEX_SHIFT, GL_INDEX_OFFSET,
};

bool bindings_has_transfer(void) {
    if (!gl_is_desktop() || !gl_has_fixed_function())
        return false;
    for (size_t i = 0; i < BINDINGS_TRANSFER_COUNT; i++) {
        GLfloat plain = i < SCALE_COUNT ? 1 : 0, value = plain;
        gl.GetFloatv(transfer_names[i], &value);
        if (value != plain)
            return true;
    }
    return false;
}

static void lift_transfer(struct bindings *saved, enum gl_profile profile) {
    saved->transfer_count = profile == PROFILE_COMPATIBILITY ? BINDINGS_TRANSFER_COUNT : 0;
    for (size_t i = 0; i < saved->transfer_count; i++) {
        GLfloat plain = saved->transfer[i] = i < SCALE_COUNT ? 1 : 0;
        gl.GetFloatv(transfer_names[i], &saved->transfer[i]);
        if (saved->transfer[i] != plain)
            gl.PixelTransferf(transfer_names[i], plain);
    }
    saved->imaging = profile == PROFILE_COMPATIBILITY ? imaging_get() : (struct imaging){0};
    imaging_apply(&saved->imaging, false);
    saved->clamps_reads = profile_is_desktop(profile) && gl_integer(GL_CLAMP_READ_COLOR) == GL_TRUE;
    if (saved->clamps_reads)
        gl.ClampColor(GL_CLAMP_READ_COLOR, GL_FIXED_ONLY);
}

/* True if it is not the plain one. */
static bool restore_transfer(const struct bindings *saved) {
    bool is_set = false;
    for (size_t i = 0; i < saved->transfer_count; i++) {
        if (saved->transfer[i] == (i < SCALE_COUNT ? 1 : 0))
            continue;
        gl.PixelTransferf(transfer_names[i], saved->transfer[i]);
        is_set = true;
    }
    imaging_apply(&saved->imaging, true);
    if (saved->clamps_reads)
        gl.ClampColor(GL_CLAMP_READ_COLOR, GL_TRUE);
    return is_set;
}

void bindings_enter(struct bindings *saved) {
    enum gl_profile profile = gl_is_desktop() ? gl_context_kind().profile : PROFILE_ES;
    saved->target_count = texture_target_count();
    saved->store_count = profile_is_desktop(profile) ? BINDINGS_STORE_COUNT : ES_STORE_COUNT;
    lift_transfer(saved, profile);
    saved->unit = (GLint)borrowed_unit();
    saved->active_texture = gl_integer(GL_ACTIVE_TEXTURE);
    gl.ActiveTexture(GL_TEXTURE0 + (GLenum)saved->unit);
    for (size_t i = 0; i < saved->target_count; i++)
        saved->textures[i] = gl_integer(texture_targets[i].binding);
    if ((saved->sampler = gl_integer(GL_SAMPLER_BINDING)))
        gl.BindSampler((GLuint)saved->unit, 0);
    for (size_t i = 0; i < BINDINGS_BUFFER_COUNT; i++) {
        saved->buffers[i] = gl_integer(gl_buffer_binding(borrowed_targets[i]));
        if (i < 2 && saved->buffers[i])
            gl.BindBuffer(borrowed_targets[i], 0);
    }
    for (size_t i = 0; i < saved->store_count; i++) {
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

/* So that the latest pixel call is not one of jgfx's, under the plain transfer. Mesa 22 can crash
 * in the other kinds, in a state that the program would have left before its next draw. */
static void upload_nothing(void) {
    GLuint texture = 0;
    gl.GenTextures(1, &texture);
    gl.BindTexture(GL_TEXTURE_2D, texture);
    gl.TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 0, 0, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    gl.DeleteTextures(1, &texture);
}

void bindings_leave(const struct bindings *saved) {
    bool has_transfer = restore_transfer(saved);
    rebind(gl.BindTransformFeedback, GL_TRANSFORM_FEEDBACK, GL_TRANSFORM_FEEDBACK_BINDING,
           saved->feedback);
    if (gl_integer(GL_VERTEX_ARRAY_BINDING) != saved->vertex_array)
        gl.BindVertexArray((GLuint)saved->vertex_array);
    rebind(gl.BindRenderbuffer, GL_RENDERBUFFER, GL_RENDERBUFFER_BINDING, saved->renderbuffer);
    rebind(gl.BindFramebuffer, GL_DRAW_FRAMEBUFFER, GL_DRAW_FRAMEBUFFER_BINDING,
           saved->draw_framebuffer);
    rebind(gl.BindFramebuffer, GL_READ_FRAMEBUFFER, GL_READ_FRAMEBUFFER_BINDING,
           saved->read_framebuffer);
    for (size_t i = 0; i < saved->store_count; i++) {
        if (saved->pixel_store[i] != (i < 2))
            gl.PixelStorei(store_names[i], saved->pixel_store[i]);
    }
    for (size_t i = 0; i < BINDINGS_BUFFER_COUNT; i++)
        rebind(gl.BindBuffer, borrowed_targets[i], gl_buffer_binding(borrowed_targets[i]),
               saved->buffers[i]);
    gl.ActiveTexture(GL_TEXTURE0 + (GLenum)saved->unit);
    if (has_transfer && quirk_is_present(QUIRK_TRANSFER_LEAKS))
        upload_nothing();
    if (saved->sampler)
        gl.BindSampler((GLuint)saved->unit, (GLuint)saved->sampler);
    for (size_t i = 0; i < saved->target_count; i++)
        rebind(gl.BindTexture, texture_targets[i].target, texture_targets[i].binding,
               saved->textures[i]);
    gl.ActiveTexture((GLenum)saved->active_texture);
    gl_take_error();
}
