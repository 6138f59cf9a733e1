#include "interposer/record/reference.h"
#include "core/gl/picture.h"
#include "emit.h"
#include "interposer/common/session.h"
#include "interposer/measure/call_times.h"
#include "interposer/save/save.h"

static void read_now(struct reference_picture *picture, const struct surface *surface) {
    readbacks_collect(0, call_times_wait_in);
    call_times_await_gpu();
    if (!(surface ? picture_read_window(surface->reads_front, picture->width, picture->height,
                                        &picture->pixels)
                  : picture_read(false, picture->width, picture->height, &picture->pixels)))
        bytes_finish(&picture->pixels);
}

bool reference_read(struct reference_picture *picture, const struct surface *surface,
                    bool may_come_late) {
    if (picture->width <= 0 || picture->height <= 0 || session.settings.no_reference)
        return false;
    if (!(surface && surface->is_gone) &&
        (!picture->is_swap || save_read_from_draw_surface(true))) {
        if (may_come_late)
            picture->readback = readback_start(surface, surface && surface->reads_front,
                                               picture->width, picture->height, call_times_wait_in);
        if (!picture->readback)
            read_now(picture, surface);
        if (picture->is_swap)
            save_read_from_draw_surface(false);
    }
    if (picture->is_swap && surface && picture->readback)
        picture->readback->surface = surface->native;
    else if (picture->is_swap && surface)
        save_note_swapped_picture(surface->native, picture->pixels.data, picture->pixels.size);
    return picture->readback || picture->pixels.size;
}

static void take_picture(const struct readback *readback, const uint8_t *pixels) {
    size_t size = (size_t)readback->width * (size_t)readback->height * 4;
    struct call present = readback->call;
    present.args[4].u = size;
    present.args[5].p = (void *)pixels;
    save_note_swapped_picture(readback->surface, pixels, size);
    if (pixels)
        stream_emit_late(readback->place, &present);
}

void reference_emit(const struct reference_picture *picture) {
    struct readback *readback = picture->readback;
    if (picture->width <= 0 || picture->height <= 0)
        return;
    struct call present = {&call_table[CALL_jgfxPresent], .args = {{picture->is_swap},
                                                                   {picture->is_window},
                                                                   {.i = picture->width},
                                                                   {.i = picture->height},
                                                                   {picture->pixels.size},
                                                                   {.p = picture->pixels.data}}};
    emit_call(&present);
    if (!readback)
        return;
    readback->call = present;
    readback->place = stream_latest_call();
    readback->take = take_picture;
    readbacks_collect(SIZE_MAX, NULL);
}
