/* Saves surfaces: their format, their size, and contents that a frame does not clear. */
#include "core/api/named_calls.h"
#include "core/gl/uses.h"
#include "core/gl/window_buffer.h"
#include "interposer/save/objects.h"
#include "interposer/save/window.h"
#include "interposer/window_system/window_system.h"

#define ALL_BUFFERS (GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT)

static void query_size(struct surface *surface) {
    surface->native.system->query_size(surface);
    /* Replay needs some surface for the calls that follow. */
    if (surface->is_gone && !surface->queried_width)
        surface->queried_width = surface->queried_height = 1;
}

static bool uses_window(const struct call *call) {
    if (named_calls[call->info->id].is_named)
        return call_table[named_calls[call->info->id].twin].flags & CALL_USES_FRAMEBUFFER;
    return call->info->flags & CALL_SWAP ||
           (call->info->flags & CALL_USES_FRAMEBUFFER && !gl_integer(GL_DRAW_FRAMEBUFFER_BINDING));
}

static bool needs_size(const struct surface *surface, const struct call *call) {
    if (!surface || surface->announced_epoch != session.epoch)
        return surface;
    /* A program may destroy its window first, and then there is no last picture to read. */
    if (call->info->flags & CALL_LETS_GO && session.settings.frame_end == FRAME_END_EXIT)
        return true;
    return surface->measured_frame != session.frame && uses_window(call);
}

void save_query_surfaces(const struct call *call) {
    struct surface *draw = this_thread.draw;
    if (draw && draw->native.system->before_window_use && !draw->is_gone && uses_window(call))
        draw->native.system->before_window_use();
    if (needs_size(draw, call))
        query_size(draw);
    if (this_thread.read != draw && needs_size(this_thread.read, call))
        query_size(this_thread.read);
}

/* A plain X window has no config to ask, and whether one that can hold sRGB does so for an ES
 * context is the driver's choice, as is much else for a desktop one. A read surface has the samples
 * of the draw surface. */
static void ask_format(struct surface *surface) {
    GLenum target = surface == this_thread.draw ? GL_DRAW_FRAMEBUFFER : GL_READ_FRAMEBUFFER;
    struct bindings bindings;
    quiet_begin();
    bindings_enter(&bindings);
    gl.BindFramebuffer(GL_FRAMEBUFFER, 0);
    GLenum color = window_color_buffer(target);
#define ASK(attachment, name)                                                                      \
    gl_attachment_parameter(target, attachment, GL_FRAMEBUFFER_ATTACHMENT_##name)
    surface->red = ASK(color, RED_SIZE);
    surface->green = ASK(color, GREEN_SIZE);
    surface->blue = ASK(color, BLUE_SIZE);
    surface->alpha = ASK(color, ALPHA_SIZE);
    surface->depth = ASK(GL_DEPTH, DEPTH_SIZE);
    surface->stencil = ASK(GL_STENCIL, STENCIL_SIZE);
    surface->is_srgb = ASK(color, COLOR_ENCODING) == GL_SRGB;
    surface->is_floating = ASK(color, COMPONENT_TYPE) == GL_FLOAT;
#undef ASK
    surface->samples = gl_integer(GL_SAMPLES);
    if (gl_is_desktop()) {
        surface->has_two_buffers = gl_integer(GL_DOUBLEBUFFER);
        surface->is_srgb |= gl_integer(GL_FRAMEBUFFER_SRGB_CAPABLE_EXT) != 0;
    }
    bindings_leave(&bindings);
    quiet_end();
}

static GLbitfield *unsaved_of(struct surface *surface, bool is_front) {
    return is_front ? &surface->unsaved_front : &surface->unsaved_buffers;
}

void window_announce(struct surface *surface, bool is_front) {
    *unsaved_of(surface, is_front) = ALL_BUFFERS;
    emit_jgfxSurface(surface_number(surface, is_front), surface->width, surface->height,
                     surface->red, surface->green, surface->blue, surface->alpha, surface->depth,
                     surface->stencil, surface->samples, surface->is_srgb, surface->is_floating);
}

/* Announces the surface if it is new to the range, or has changed size. */
static void measure(struct surface *surface) {
    /* The range began after this thread last looked. */
    if (!surface->queried_width)
        query_size(surface);
    if (surface->announced_epoch == session.epoch && surface->queried_width == surface->width &&
        surface->queried_height == surface->height)
        return;
    if (!surface->native.system->tells_formats ||
        profile_is_desktop(this_thread.context->kind.profile))
        ask_format(surface);
    surface->announced_epoch = session.epoch;
    surface->width = surface->queried_width;
    surface->height = surface->queried_height;
    surface->was_swapped = false;
    window_announce(surface, false);
    if (surface->has_announced_front)
        window_announce(surface, true);
}

void save_announce_surface(struct surface *surface) {
    if (surface && surface->announced_epoch != session.epoch) {
        surface->measured_frame = UINT32_MAX;
        surface->has_announced_front = surface->draws_front = surface->reads_front = false;
        measure(surface);
    }
}

bool save_read_from_draw_surface(bool from_draw) {
    const struct thread *thread = &this_thread;
    if (thread->draw == thread->read || !thread->draw || !thread->read ||
        thread->system->read_from(from_draw ? thread->draw : thread->read))
        return true;
    stream_notice(NOTICE_CONTENTS_LOST, "a window that is not also the surface for reading");
    return false;
}

static bool scissor_covers(const struct surface *surface) {
    GLint box[4];
    gl.GetIntegerv(GL_SCISSOR_BOX, box);
    return !gl.IsEnabled(GL_SCISSOR_TEST) ||
           (box[0] <= 0 && box[1] <= 0 && (int64_t)box[0] + box[2] >= surface->width &&
            (int64_t)box[1] + box[3] >= surface->height);
}

static GLbitfield wholly_cleared(const struct call *call, const struct surface *surface) {
    if (!call || call->info->id != CALL_glClear || call->args[0].u & ~(uint64_t)ALL_BUFFERS ||
        gl_integer(GL_DRAW_FRAMEBUFFER_BINDING) || gl.IsEnabled(GL_RASTERIZER_DISCARD) ||
        !scissor_covers(surface) || this_thread.context->condition.discards)
        return 0;
    /* Selection and feedback leave the window be. */
    if (this_thread.context->kind.profile == PROFILE_COMPATIBILITY &&
        gl_integer(GL_RENDER_MODE) != GL_RENDER)
        return 0;
    GLboolean color[4];
    gl.GetBooleanv(GL_COLOR_WRITEMASK, color);
    bool writes_color =
        color[0] && color[1] && color[2] && color[3] && gl_integer(GL_DRAW_BUFFER0) != GL_NONE;
    return (GLbitfield)call->args[0].u &
           ((writes_color ? GL_COLOR_BUFFER_BIT : 0) |
            (gl_integer(GL_DEPTH_WRITEMASK) ? GL_DEPTH_BUFFER_BIT : 0) |
            ((gl_integer(GL_STENCIL_WRITEMASK) & 0xff) == 0xff ? GL_STENCIL_BUFFER_BIT : 0));
}

/* The buffers whose earlier contents can show through the call. NULL is the frame's picture. */
static GLbitfield touched_by(const struct call *call) {
    if (!call)
        return GL_COLOR_BUFFER_BIT;
    GLbitfield buffers = 0;
    EACH_EFFECT (effect, call)
        buffers |= effect.piece == PIECE_IMAGES ? uses_buffers(&effect) : 0;
    return buffers;
}

static bool save_samples(struct image_reader *reader, struct image image, int count) {
    bool was_saved = image_describe_window_samples(&image, count);
    for (; was_saved && image.sample < count; image.sample++)
        was_saved = save_image(reader, &image, &image);
    return was_saved;
}

/* Reads from the surface that is current for reading. */
static void save_contents(struct surface *surface, bool is_front, GLbitfield buffers) {
    struct bindings bindings;
    struct image_reader reader = {0};
    struct image image;
    save_begin(&bindings, OBJECT_FRAMEBUFFER, 0);
    for (int is_depth = 0; is_depth < 2; is_depth++) {
        GLbitfield part =
            is_depth ? GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT : GL_COLOR_BUFFER_BIT;
        if (!(buffers & part))
            continue;
        *unsaved_of(surface, is_front) &= ~part;
        if (!image_describe_window(&image, is_depth ? GL_DEPTH : GL_BACK, surface->width,
                                   surface->height))
            continue;
        image.name = surface_number(surface, is_front);
        image.is_front = is_front;
        if (save_samples(&reader, image, surface->samples))
            continue;
        if (!save_image(&reader, &image, &image))
            stream_notice(NOTICE_CONTENTS_LOST,
                          is_depth ? "the window's depth and stencil" : "the window");
        else if (surface->samples > 1)
            stream_notice(NOTICE_STATE_LOST, "the samples of a window that is not cleared");
    }
    image_reader_finish(&reader);
    save_end(&bindings);
}

static void save_surface(struct surface *surface, const struct call *call, bool is_drawn) {
    if (surface->measured_frame != session.frame) {
        surface->measured_frame = session.frame;
        measure(surface);
    }
    if (surface->is_gone && call)
        stream_notice(NOTICE_CONTENTS_LOST, "a window whose size the X server would not tell");
    bool is_front = is_drawn ? surface->draws_front : surface->reads_front;
    GLbitfield *unsaved = unsaved_of(surface, is_front);
    if (surface->is_gone || !*unsaved || !(*unsaved & touched_by(call)))
        return;
    quiet_begin();
    if (is_drawn)
        *unsaved &= ~wholly_cleared(call, surface);
    GLbitfield buffers = *unsaved & touched_by(call);
    if (buffers && is_drawn && !save_read_from_draw_surface(true)) {
        *unsaved &= ~buffers;
    } else if (buffers) {
        if (buffers & GL_COLOR_BUFFER_BIT && !is_front && window_settle_swapped(surface))
            *unsaved &= ~GL_COLOR_BUFFER_BIT;
        if (buffers & *unsaved)
            save_contents(surface, is_front, buffers & *unsaved);
        if (is_drawn)
            save_read_from_draw_surface(false);
    }
    quiet_end();
}

bool window_is_drawn_by(const struct call *call) {
    return call->info->flags & (CALL_ACTION | CALL_MULTI_DRAW) &&
           !gl_integer(GL_DRAW_FRAMEBUFFER_BINDING);
}

bool window_is_read_by(const struct call *call) {
    if (call->info->flags & (CALL_DRAW | CALL_MULTI_DRAW))
        return false;
    EACH_EFFECT (effect, call) {
        if (effect.piece == PIECE_IMAGES && effect.verb == VERB_READS)
            return !gl_integer(GL_READ_FRAMEBUFFER_BINDING);
    }
    return false;
}

/* See QUIRK_CLEAR_BUFFER_MISSES_BACK. */
static bool may_miss_window(const struct call *call) {
    return call && call->info->canonical == CALL_glClearBufferfv && call->args[0].u == GL_COLOR &&
           gl_is_desktop() && !this_thread.draw->has_two_buffers && window_is_drawn_by(call) &&
           gl_integer(GL_DRAW_BUFFER0) == GL_BACK;
}

void save_window(const struct call *call) {
    if (this_thread.draw && (!call || window_is_drawn_by(call)))
        save_surface(this_thread.draw, call, true);
    if (this_thread.read && (!call || window_is_read_by(call)))
        save_surface(this_thread.read, call, false);
    /* What comes of it is saved at the window's next use. */
    if (this_thread.draw && may_miss_window(call)) {
        this_thread.draw->unsaved_buffers |= GL_COLOR_BUFFER_BIT;
        this_thread.draw->was_swapped = false;
    }
}
