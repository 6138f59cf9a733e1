/* An accumulation buffer can be read only by returning it to the window, which has half the bits.
 * Each return under another scale narrows down what each channel can hold, and changes nothing. */
#include "core/gl/accumulation.h"
#include "core/gl/picture.h"
#include "core/gl/quirks.h"
#include "core/gl/window_buffer.h"
#include "interposer/save/fixed.h"
#include "interposer/save/objects.h"

/* The scale doubles until one step of the window is one of the buffer. */
#define OCTAVES 8
/* Exact values take up to 1,000 returns, which for more pixels would hold the program too long. */
#define MAX_EXACT_PIXELS (1280 * 800)

struct range {
    int16_t low, high;
};

struct probe {
    const struct surface *surface;
    struct bytes ranges, colors;
    bool is_srgb, is_exact;
};

/* What each byte can have come from. */
static void find_ranges(struct range ranges[UINT8_MAX + 1], float scale, bool is_srgb) {
    for (int byte = 0; byte <= UINT8_MAX; byte++)
        ranges[byte] = (struct range){INT16_MAX, INT16_MIN};
    for (int held = INT16_MIN; held <= INT16_MAX; held++) {
        struct range *range = &ranges[accumulation_to_byte((int16_t)held, scale, is_srgb)];
        *range = (struct range){held < range->low ? (int16_t)held : range->low, (int16_t)held};
    }
}

/* False if the window cannot be read. */
static bool narrow(struct probe *probe, float scale) {
    struct range colors[UINT8_MAX + 1], alphas[UINT8_MAX + 1];
    find_ranges(colors, scale, probe->is_srgb);
    find_ranges(alphas, scale, false);
    gl.Accum(GL_RETURN, scale);
    if (gl_take_error() ||
        !picture_read(false, probe->surface->width, probe->surface->height, &probe->colors))
        return false;
    for (size_t at = 0; at < probe->colors.size; at++) {
        struct range *range = &ARRAY_OF(struct range, probe->ranges)[at];
        struct range shown = (at % 4 < 3 ? colors : alphas)[probe->colors.data[at]];
        if (shown.low > range->high || shown.high < range->low)
            continue;
        range->low = shown.low > range->low ? shown.low : range->low;
        range->high = shown.high < range->high ? shown.high : range->high;
    }
    return true;
}

/* Whether a value whose size is in this octave is still in doubt. The last has all the rest. */
static bool has_doubt(const struct probe *probe, int sign, int octave) {
    int most = ACCUMULATION_ONE >> octave, below = octave + 1 < OCTAVES ? most / 2 : 0;
    EACH_OF (const struct range, range, probe->ranges) {
        int low = sign > 0 ? range->low : -range->high, high = sign > 0 ? range->high : -range->low;
        if (low < high && low <= most && high > below)
            return true;
    }
    return false;
}

static bool read_buffer(struct probe *probe) {
    EACH_OF (struct range, range, probe->ranges)
        *range = (struct range){INT16_MIN, INT16_MAX};
    bool is_read = true;
    for (int turn = 0; turn < 2 * OCTAVES && is_read; turn++)
        is_read = narrow(probe, (float)(turn % 2 ? -1 : 1) * (float)(1 << turn / 2));
    /* A window with no alpha shows nothing of the buffer's, now or later. */
    for (size_t at = 3; !probe->surface->alpha && at < probe->colors.size; at += 4)
        ARRAY_OF(struct range, probe->ranges)[at] = (struct range){0, 0};
    for (int turn = 0; turn < 2 * OCTAVES && is_read && probe->is_exact; turn++) {
        int sign = turn % 2 ? -1 : 1, octave = turn / 2;
        /* No step may pass over a value, and together they must move half the size by a byte. */
        float step = 0.9f * (float)(1 << octave) / ACCUMULATION_ONE;
        for (int i = 1; is_read && i <= 2 + (500 >> octave) && has_doubt(probe, sign, octave); i++)
            is_read = narrow(probe, (float)(sign * (1 << octave)) * (1 - (float)i * step));
    }
    return is_read;
}

static void emit_buffer(struct probe *probe) {
    size_t count = ARRAY_COUNT(struct range, probe->ranges);
    int16_t *values = ARRAY_OF(int16_t, probe->ranges);
    for (size_t at = 0; at < count; at++) {
        struct range range = ARRAY_OF(struct range, probe->ranges)[at];
        probe->is_exact &= range.low == range.high;
        values[at] = (int16_t)((range.low + range.high) / 2);
    }
    emit_jgfxRestoreAccumulation(probe->surface->width, probe->surface->height, probe->is_srgb,
                                 (GLsizeiptr)(count * sizeof *values), values);
}

static bool copy_colors(const struct surface *surface, GLuint from, GLuint to) {
    gl.BindFramebuffer(GL_READ_FRAMEBUFFER, from);
    gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
    gl.BlitFramebuffer(0, 0, surface->width, surface->height, 0, 0, surface->width, surface->height,
                       GL_COLOR_BUFFER_BIT, GL_NEAREST);
    gl.BindFramebuffer(GL_FRAMEBUFFER, 0);
    return !gl_take_error();
}

/* The window's colours wait in a renderbuffer meanwhile. */
static bool borrow_window(struct probe *probe) {
    const struct surface *surface = probe->surface;
    GLenum buffer = window_color_buffer(GL_DRAW_FRAMEBUFFER);
    GLuint renderbuffer, framebuffer;
    gl.PushAttrib(GL_COLOR_BUFFER_BIT | GL_SCISSOR_BIT | GL_PIXEL_MODE_BIT);
    if (gl_take_error())
        return false;
    gl.DrawBuffer(buffer);
    gl.ReadBuffer(buffer);
    gl.ColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    gl.Disable(GL_SCISSOR_TEST);
    gl.Disable(GL_DITHER);
    gl.Disable(GL_FRAMEBUFFER_SRGB);
    gl.GenRenderbuffers(1, &renderbuffer);
    gl.BindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    gl.RenderbufferStorageMultisample(GL_RENDERBUFFER, surface->samples,
                                      surface->red > 8 ? GL_RGBA16 : GL_RGBA8, surface->width,
                                      surface->height);
    gl.GenFramebuffers(1, &framebuffer);
    gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    gl.FramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                               renderbuffer);
    bool is_kept = copy_colors(surface, 0, framebuffer), is_read = is_kept && read_buffer(probe);
    if (is_kept)
        copy_colors(surface, framebuffer, 0);
    gl.DeleteFramebuffers(1, &framebuffer);
    gl.DeleteRenderbuffers(1, &renderbuffer);
    gl.PopAttrib();
    return is_read;
}

static void save_contents(const struct surface *surface, bool is_srgb) {
    size_t pixels = (size_t)surface->width * (size_t)surface->height;
    struct probe probe = {surface, .is_srgb = is_srgb,
                          .is_exact = pixels <= MAX_EXACT_PIXELS &&
                                      quirk_is_present(QUIRK_ACCUMULATES_IN_SHORTS)};
    struct bindings bindings;
    bindings_enter(&bindings);
    bool is_read =
        bytes_resize(&probe.ranges, pixels * 4 * sizeof(struct range)) && borrow_window(&probe);
    bindings_leave(&bindings);
    if (is_read)
        emit_buffer(&probe);
    if (!is_read || !probe.is_exact)
        stream_notice(is_read ? NOTICE_STATE_LOST : NOTICE_CONTENTS_LOST,
                      "the accumulation buffer");
    bytes_finish(&probe.ranges);
    bytes_finish(&probe.colors);
}

static bool is_scissored(const struct surface *surface) {
    GLint box[4];
    gl.GetIntegerv(GL_SCISSOR_BOX, box);
    return gl.IsEnabled(GL_SCISSOR_TEST) &&
           (box[0] > 0 || box[1] > 0 || (int64_t)box[0] + box[2] < surface->width ||
            (int64_t)box[1] + box[3] < surface->height);
}

void save_accumulation(const struct call *call) {
    const struct surface *surface = this_thread.draw;
    bool is_accum = call->info->id == CALL_glAccum;
    if ((!is_accum && !(call->info->id == CALL_glClear && call->args[0].u & GL_ACCUM_BUFFER_BIT)) ||
        !surface || this_thread.context->kind.profile != PROFILE_COMPATIBILITY ||
        !gl_integer(GL_ACCUM_RED_BITS))
        return;
    if (is_accum && !quirk_is_present(QUIRK_ACCUMULATES_IN_SHORTS))
        stream_notice(NOTICE_EMULATED, "the accumulation buffer");
    /* The share group's `saved` map holds the size that the buffer had when it was saved. */
    struct map *saved = &this_thread.context->group->saved;
    uint64_t key = object_key(OBJECT_FRAMEBUFFER, (uint64_t)surface->id << 32),
             size = (uint64_t)surface->width << 32 | (uint32_t)surface->height;
    /* A clear of a part can wait, since reading the buffer afterwards gives the same. */
    if (map_get(saved, key) == size || (!is_accum && is_scissored(surface)))
        return;
    tracker_put(saved, key, size);
    quiet_begin();
    bool is_srgb =
        quirk_is_present(QUIRK_ACCUMULATES_IN_SHORTS) &&
        gl_attachment_parameter(GL_DRAW_FRAMEBUFFER, window_color_buffer(GL_DRAW_FRAMEBUFFER),
                                GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) == GL_SRGB;
    if (is_accum && (call->args[0].u != GL_LOAD || is_scissored(surface)))
        save_contents(surface, is_srgb);
    else
        emit_jgfxRestoreAccumulation(surface->width, surface->height, is_srgb, 0, NULL);
    quiet_end();
}
