/* Stands in for a window's accumulation buffer. */
#include "core/gl/accumulation.h"
#include "core/gl/picture.h"
#include "core/gl/window_buffer.h"
#include "replay/player/rewind/rewind.h"
#include "replay/player/run/fixed_calls.h"
#include <stdlib.h>
#include <string.h>

/* Where accumulation_begin leaves the buffer, past glAccum's own arguments. */
#define BUFFER_ARGUMENT 2

struct accumulation {
    int width, height;
    bool is_srgb;
    int16_t values[]; /* RGBA, bottom row first */
};

static size_t value_count(const struct accumulation *buffer) {
    return (size_t)buffer->width * (size_t)buffer->height * 4;
}

/* That of the draw surface, for a call that changes it. No checkpoint keeps a copy. */
static struct accumulation *buffer_to_change(struct player *player) {
    const struct player_surface *surface = player->draw;
    if (!surface)
        return NULL;
    rewind_barrier(player);
    uint32_t window = surface->id % FRONT_SURFACE_BASE;
    struct accumulation *buffer = map_get_pointer(&player->accumulations, window);
    if (buffer && buffer->width == surface->width && buffer->height == surface->height)
        return buffer;
    free(buffer);
    struct accumulation shape = {surface->width, surface->height, false};
    if ((buffer = calloc(1, sizeof shape + value_count(&shape) * sizeof(int16_t))))
        *buffer = shape;
    if (map_put_pointer(&player->accumulations, window, buffer))
        return buffer;
    free(buffer);
    return NULL;
}

void accumulation_forget(struct player *player) {
    for (struct map_entry *entry = NULL; (entry = map_next(&player->accumulations, entry));)
        free((void *)(uintptr_t)entry->value);
    map_finish(&player->accumulations);
}

/* Many programs clear a buffer that they never use. */
static bool is_used(const struct capture *capture) {
    EACH_OF (const struct signature, signature, capture->signatures) {
        if (signature->info && signature->info->id == CALL_glAccum)
            return true;
    }
    return false;
}

bool accumulation_restore(struct player *player, const struct call *call) {
    if (!is_used(player->capture))
        return true;
    struct accumulation *buffer = buffer_to_change(player);
    if (!buffer || buffer->width != call->args[0].i || buffer->height != call->args[1].i)
        return false;
    buffer->is_srgb = call->args[2].u;
    if (call->sizes[4] != value_count(buffer) * sizeof(int16_t) || !call->args[4].p)
        return call->sizes[4] == NO_DATA;
    memcpy(buffer->values, call->args[4].p, call->sizes[4]);
    return true;
}

/* What does not fit is undefined, and wraps around. */
static int16_t to_short(float number) {
    return number > -0x1p31f && number < 0x1p31f ? (int16_t)(int32_t)number : 0;
}

/* With GL_NONE, it clears to `value`. */
static int16_t operate(GLenum operation, float value, int16_t held, float fraction) {
    float scale = value * ACCUMULATION_ONE;
    switch (operation) {
    case GL_LOAD:
        return to_short(fraction * scale);
    case GL_ACCUM:
        return (int16_t)(held + to_short(fraction * scale));
    case GL_ADD:
        return (int16_t)(held + to_short(scale));
    case GL_MULT:
        return to_short((float)held * value);
    default:
        return (int16_t)(((int32_t)(UINT16_MAX * value) - 1) / 2);
    }
}

static bool read_colors(const struct accumulation *buffer, struct bytes *colors) {
    struct bindings bindings;
    bindings_enter(&bindings);
    bool was_read = picture_read(false, buffer->width, buffer->height, colors);
    bindings_leave(&bindings);
    return was_read;
}

static bool change(struct accumulation *buffer, GLenum operation, const GLfloat values[4]) {
    struct bytes colors = {0};
    GLint box[4] = {0, 0, buffer->width, buffer->height};
    if (gl.IsEnabled(GL_SCISSOR_TEST))
        gl.GetIntegerv(GL_SCISSOR_BOX, box);
    bool has_colors =
        (operation != GL_LOAD && operation != GL_ACCUM) || read_colors(buffer, &colors);
    for (int64_t y = box[1] > 0 ? box[1] : 0;
         has_colors && y < buffer->height && y - box[1] < box[3]; y++) {
        for (int64_t x = box[0] > 0 ? box[0] : 0; x < buffer->width && x - box[0] < box[2]; x++) {
            size_t at = (size_t)(y * buffer->width + x) * 4;
            for (int channel = 0; channel < 4; channel++, at++)
                buffer->values[at] =
                    operate(operation, values[channel], buffer->values[at],
                            colors.data ? accumulation_from_byte(colors.data[at],
                                                                 buffer->is_srgb && channel < 3)
                                        : 0);
        }
    }
    bytes_finish(&colors);
    return has_colors;
}

bool accumulation_begin(struct player *player, struct call *call) {
    bool is_accum = call->info->id == CALL_glAccum;
    if (!is_accum && !(call->info->id == CALL_glClear && call->args[0].u & GL_ACCUM_BUFFER_BIT &&
                       !gl_integer(GL_DRAW_FRAMEBUFFER_BINDING) && is_used(player->capture)))
        return false;
    GLenum operation = is_accum ? (GLenum)call->args[0].u : GL_NONE;
    GLfloat value = is_accum ? call->args[1].f : 0, values[4] = {value, value, value, value};
    if (!is_accum)
        gl.GetFloatv(GL_ACCUM_CLEAR_VALUE, values);
    bool is_valid = !is_accum || (operation >= GL_ACCUM && operation <= GL_ADD);
    struct accumulation *buffer = is_valid ? buffer_to_change(player) : NULL;
    if (!buffer || (operation != GL_RETURN && !gl.IsEnabled(GL_RASTERIZER_DISCARD) &&
                    !change(buffer, operation, values)))
        player_notice(player, NOTICE_NOT_RESTORED, "the accumulation buffer");
    call->args[BUFFER_ARGUMENT].p = operation == GL_RETURN ? buffer : NULL;
    return is_accum;
}

/* A blit heeds the scissor test and the draw buffers, and nothing else, as GL_RETURN does. */
static void write_colors(const struct accumulation *buffer, const struct bytes *colors) {
    struct bindings bindings;
    GLuint texture, framebuffer;
    bool converts = gl.IsEnabled(GL_FRAMEBUFFER_SRGB);
    bindings_enter(&bindings);
    gl.GenTextures(1, &texture);
    gl.BindTexture(GL_TEXTURE_2D, texture);
    gl.TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, buffer->width, buffer->height, 0, GL_RGBA,
                  GL_UNSIGNED_BYTE, colors->data);
    gl.GenFramebuffers(1, &framebuffer);
    gl.BindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    gl.FramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    gl.Disable(GL_FRAMEBUFFER_SRGB);
    gl.BlitFramebuffer(0, 0, buffer->width, buffer->height, 0, 0, buffer->width, buffer->height,
                       GL_COLOR_BUFFER_BIT, GL_NEAREST);
    gl_set_enabled(GL_FRAMEBUFFER_SRGB, converts);
    bindings_leave(&bindings);
    gl.DeleteFramebuffers(1, &framebuffer);
    gl.DeleteTextures(1, &texture);
}

void accumulation_return(struct call *call) {
    const struct accumulation *buffer = call->args[BUFFER_ARGUMENT].p;
    struct bytes colors = {0};
    GLboolean is_written[4] = {0};
    gl.GetBooleanv(GL_COLOR_WRITEMASK, is_written);
    if (buffer && !gl.IsEnabled(GL_RASTERIZER_DISCARD) && read_colors(buffer, &colors)) {
        for (size_t at = 0; at < value_count(buffer); at++) {
            if (is_written[at % 4])
                colors.data[at] = accumulation_to_byte(buffer->values[at], call->args[1].f,
                                                       buffer->is_srgb && at % 4 < 3);
        }
        write_colors(buffer, &colors);
    }
    bytes_finish(&colors);
}
