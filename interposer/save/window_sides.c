/* Replay draws to pbuffers, which have one colour buffer. So the front buffer of a window that has
 * two is recorded as a surface of its own, and is current while the program has chosen it.
 *
 * The two share their depth and stencil on the device and not in replay. Whatever one of them gets
 * there that the other's surface lacks is saved again when it is next used. */
#include "core/gl/window_buffer.h"
#include "interposer/save/objects.h"
#include "interposer/save/window.h"

#define SHARED_BUFFERS (GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT)

static bool has_sides(const struct surface *surface) {
    return surface && surface->has_two_buffers &&
           profile_is_desktop(this_thread.context->kind.profile);
}

/* True if that is a change. */
static bool choose(struct surface *surface, bool *choice, bool is_front) {
    if (is_front && !surface->has_announced_front) {
        surface->has_announced_front = true;
        window_announce(surface, true);
    }
    bool changes = *choice != is_front;
    *choice = is_front;
    return changes;
}

static unsigned followed(unsigned sides) {
    if (sides & WINDOW_OTHER)
        stream_notice(NOTICE_CONTENTS_LOST, "a right or auxiliary buffer of the window");
    return sides & ~(unsigned)WINDOW_OTHER;
}

static bool draws_front_alone(void) {
    return !gl_integer(GL_DRAW_FRAMEBUFFER_BINDING) &&
           followed(window_sides_drawn()) == WINDOW_FRONT;
}

/* Of the names that stand for both, it is the front one that is read. */
static bool reads_front(void) {
    return followed(window_sides_of((GLenum)gl_integer(GL_READ_BUFFER))) & WINDOW_FRONT;
}

bool save_follow_sides(const struct call *call) {
    struct surface *draw = this_thread.draw, *read = this_thread.read;
    bool changes = false;
    if (has_sides(draw) && window_is_drawn_by(call)) {
        unsigned sides = followed(window_sides_drawn());
        /* With neither chosen, only depth and stencil are drawn, and they stay where they are. */
        changes = sides && choose(draw, &draw->draws_front, sides == WINDOW_FRONT);
        if (draw->draws_front)
            draw->unsaved_buffers |= SHARED_BUFFERS;
        else
            draw->unsaved_front |=
                SHARED_BUFFERS | (sides & WINDOW_FRONT ? GL_COLOR_BUFFER_BIT : 0);
    }
    if (has_sides(read) && window_is_read_by(call))
        changes |= choose(read, &read->reads_front, reads_front());
    else if (has_sides(read) && read == draw)
        changes |= choose(read, &read->reads_front, draw->draws_front);
    return changes;
}

bool save_follow_shown(bool is_swap) {
    struct surface *surface = is_swap ? this_thread.draw : this_thread.read;
    if (!has_sides(surface))
        return false;
    bool is_front = !is_swap && (draws_front_alone() || reads_front());
    return choose(surface, &surface->draws_front, is_front) |
           (int)choose(surface, &surface->reads_front, is_front);
}
