#include "replay/player/state/formats.h"

struct surface_format formats_of_surface(const struct call *call) {
    const union value *args = call->args;
    return (struct surface_format){(EGLint)args[3].i, (EGLint)args[4].i, (EGLint)args[5].i,
                                   (EGLint)args[6].i, (EGLint)args[7].i, (EGLint)args[8].i,
                                   (EGLint)args[9].i, args[10].u,        args[11].u};
}

static bool decode_if(struct capture *capture, uint32_t index, enum call_id id,
                      struct decoded_call *decoded) {
    return capture_signature(capture, index)->info == &call_table[id] &&
           capture_decode(capture, index, 0, decoded);
}

struct surface_format formats_for_context(struct player *player, uint32_t context_id) {
    struct capture *capture = player->capture;
    struct surface_format format = {8, 8, 8, .alpha = 8};
    struct decoded_call decoded = {0};
    const union value *args = decoded.call.args;
    uint32_t index = player->position;
    uint64_t surface = 0;
    while (!surface && ++index < ARRAY_COUNT(struct stored_call, capture->calls)) {
        if (decode_if(capture, index, CALL_jgfxCurrent, &decoded) && args[1].u == context_id)
            surface = args[2].u;
    }
    while (surface && index--) {
        if (decode_if(capture, index, CALL_jgfxSurface, &decoded) && args[0].u == surface) {
            format = formats_of_surface(&decoded.call);
            break;
        }
    }
    decoded_call_finish(&decoded);
    return format;
}
