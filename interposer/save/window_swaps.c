/* A swap brings another buffer on most drivers, while replay keeps drawing to the same one. So a
 * frame that does not clear the window has it saved, unless it holds the frame before. */
#include "core/base/hash.h"
#include "core/format/record.h"
#include "core/gl/picture.h"
#include "interposer/save/objects.h"
#include "interposer/save/readback.h"
#include "interposer/save/window.h"

void save_window_swapped(bool has_picture) {
    struct surface *surface = this_thread.draw;
    if (surface)
        surface->unsaved_front |= GL_COLOR_BUFFER_BIT;
    if (!surface || (!surface->tells_age && (surface->ignores_swaps || !has_picture)))
        return;
    surface->unsaved_buffers |= GL_COLOR_BUFFER_BIT;
    surface->was_swapped = true;
}

void save_note_swapped_picture(struct native native, const uint8_t *pixels, size_t size) {
    struct surface *surface = tracker_find_surface(native.system, native.handle);
    if (surface)
        surface->swapped_hash = pixels && (surface->tells_age || !surface->ignores_swaps)
                                    ? hash_bytes(pixels, size, 0)
                                    : 0;
}

static bool is_swapped_picture(const struct surface *surface, const uint8_t *pixels, size_t size) {
    return surface && surface->swapped_hash && hash_bytes(pixels, size, 0) == surface->swapped_hash;
}

static bool holds_swapped_frame(const struct surface *surface) {
    struct bindings bindings;
    struct bytes picture = {0};
    readbacks_collect(0, NULL);
    if (!surface->swapped_hash)
        return false;
    bindings_enter(&bindings);
    bool is_same = picture_read(true, surface->width, surface->height, &picture) &&
                   is_swapped_picture(surface, picture.data, picture.size);
    bindings_leave(&bindings);
    bytes_finish(&picture);
    return is_same;
}

enum {
    SIZE_ARG = 10,
    DATA_ARG
};

/* If nothing comes of it, the notice that holds its place stands. */
static void take_contents(const struct readback *readback, const uint8_t *pixels) {
    size_t count = (size_t)readback->width * (size_t)readback->height;
    struct call restore = readback->call;
    if (!pixels)
        return;
    if (is_swapped_picture(tracker_find_surface(readback->surface.system, readback->surface.handle),
                           pixels, count * 4)) {
        stream_emit_late(readback->place,
                         &(struct call){&call_table[CALL_jgfxMark], .args = {{0}}});
        return;
    }
    restore.args[SIZE_ARG].u = count * 4;
    restore.args[DATA_ARG].p = (void *)pixels;
    stream_emit_late(readback->place, &restore);
}

static bool save_later(const struct surface *surface) {
    struct bindings bindings;
    struct image image;
    bindings_enter(&bindings);
    bool is_plain = surface->samples <= 1 &&
                    image_describe_window(&image, GL_BACK, surface->width, surface->height) &&
                    image.type == GL_UNSIGNED_BYTE && image.format == GL_RGBA;
    struct readback *readback =
        is_plain ? readback_start(true, false, surface->width, surface->height, NULL) : NULL;
    bindings_leave(&bindings);
    if (!readback)
        return false;
    readback->call =
        (struct call){&call_table[CALL_jgfxRestoreImage], .args = {{image.target},
                                                                   {surface_number(surface, false)},
                                                                   {0},
                                                                   {0},
                                                                   {0},
                                                                   {image.internal_format},
                                                                   {.i = image.width},
                                                                   {.i = image.height},
                                                                   {image.format},
                                                                   {image.type}}};
    emit_jgfxObject(object_identifier(OBJECT_FRAMEBUFFER), 0);
    emit_jgfxNotice(notice_code(NOTICE_CONTENTS_LOST), LATE_WINDOW_SUBJECT);
    readback->place = stream_latest_call();
    emit_jgfxObjectEnd();
    readback->surface = surface->native;
    readback->take = take_contents;
    readbacks_collect(SIZE_MAX, NULL);
    return true;
}

bool window_settle_swapped(const struct surface *surface) {
    return surface->was_swapped && (save_later(surface) || holds_swapped_frame(surface));
}
