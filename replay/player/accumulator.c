#include "replay/player/accumulator.h"
#include "core/gl/accumulation.h"
#include "core/gl/bindings.h"
#include "core/gl/picture.h"
#include <stdlib.h>

size_t accumulator_size(const struct accumulator *buffer) {
    return (size_t)buffer->width * (size_t)buffer->height * 4 * sizeof *buffer->values;
}

struct accumulator *accumulator_fit(struct accumulator *old, int width, int height) {
    const struct accumulator shape = {width, height, false};
    if (old && old->width == width && old->height == height)
        return old;
    free(old);
    struct accumulator *buffer = calloc(1, sizeof shape + accumulator_size(&shape));
    if (buffer)
        *buffer = shape;
    return buffer;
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

static bool read_colors(const struct accumulator *buffer, struct bytes *colors) {
    struct bindings bindings;
    bindings_enter(&bindings);
    bool was_read = picture_read(false, buffer->width, buffer->height, colors);
    bindings_leave(&bindings);
    return was_read;
}

bool accumulator_change(struct accumulator *buffer, GLenum operation, GLfloat value) {
    struct bytes colors = {0};
    GLint box[4] = {0, 0, buffer->width, buffer->height};
    GLfloat values[4] = {value, value, value, value};
    if (gl.IsEnabled(GL_RASTERIZER_DISCARD))
        return true;
    if (!operation)
        gl.GetFloatv(GL_ACCUM_CLEAR_VALUE, values);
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

/* A blit heeds the scissor test and the draw buffers, and nothing else, as GL_RETURN does. */
static void write_colors(const struct accumulator *buffer, const struct bytes *colors) {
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

void accumulator_return(const struct accumulator *buffer, GLfloat value) {
    struct bytes colors = {0};
    GLboolean is_written[4] = {0};
    gl.GetBooleanv(GL_COLOR_WRITEMASK, is_written);
    if (!gl.IsEnabled(GL_RASTERIZER_DISCARD) && read_colors(buffer, &colors)) {
        for (size_t at = 0; at < accumulator_size(buffer) / sizeof *buffer->values; at++) {
            if (is_written[at % 4])
                colors.data[at] =
                    accumulation_to_byte(buffer->values[at], value, buffer->is_srgb && at % 4 < 3);
        }
        write_colors(buffer, &colors);
    }
    bytes_finish(&colors);
}
