/* Keeps an accumulator for each window. */
#include "core/gl/window_buffer.h"
#include "replay/player/accumulator.h"
#include "replay/player/call_forms.h"
#include "replay/player/rewind/rewind.h"
#include "replay/player/run/fixed_calls.h"
#include <stdlib.h>
#include <string.h>

/* Where accumulation_begin leaves the buffer, past glAccum's own arguments. */
#define BUFFER_ARGUMENT 2

/* That of the draw surface, for a call that changes it. No checkpoint keeps a copy. */
static struct accumulator *buffer_to_change(struct player *player) {
    const struct player_surface *surface = player->draw;
    if (!surface)
        return NULL;
    rewind_barrier(player);
    uint32_t window = surface->id % FRONT_SURFACE_BASE;
    struct accumulator *buffer = accumulator_fit(map_get_pointer(&player->accumulations, window),
                                                 surface->width, surface->height);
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

bool accumulation_restore(struct player *player, const struct call *call) {
    if (!call_forms_accumulates(player->capture))
        return true;
    struct accumulator *buffer = buffer_to_change(player);
    if (!buffer || buffer->width != call->args[0].i || buffer->height != call->args[1].i)
        return false;
    buffer->is_srgb = call->args[2].u;
    if (call->sizes[4] != accumulator_size(buffer) || !call->args[4].p)
        return call->sizes[4] == NO_DATA;
    memcpy(buffer->values, call->args[4].p, call->sizes[4]);
    return true;
}

bool accumulation_begin(struct player *player, struct call *call) {
    bool is_accum = call->info->id == CALL_glAccum;
    if (!is_accum &&
        !(call->info->id == CALL_glClear && call->args[0].u & GL_ACCUM_BUFFER_BIT &&
          !gl_integer(GL_DRAW_FRAMEBUFFER_BINDING) && call_forms_accumulates(player->capture)))
        return false;
    GLenum operation = is_accum ? (GLenum)call->args[0].u : GL_NONE;
    bool is_valid = !is_accum || (operation >= GL_ACCUM && operation <= GL_ADD);
    struct accumulator *buffer = is_valid ? buffer_to_change(player) : NULL;
    if (!buffer || (operation != GL_RETURN &&
                    !accumulator_change(buffer, operation, is_accum ? call->args[1].f : 0)))
        player_notice(player, NOTICE_NOT_RESTORED, "the accumulation buffer");
    call->args[BUFFER_ARGUMENT].p = operation == GL_RETURN ? buffer : NULL;
    return is_accum;
}

void accumulation_return(struct call *call) {
    if (call->args[BUFFER_ARGUMENT].p)
        accumulator_return(call->args[BUFFER_ARGUMENT].p, call->args[1].f);
}
