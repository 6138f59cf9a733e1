#include "replay/output/rewrite/outputs.h"
#include "core/base/hash.h"
#include "core/gl/uses.h"

#include "replay/player/names.h"
#include "replay/output/rewrite/rewrite.h"

/* Reading every draw's target costs too much past this, so only the ends of passes are read. */
#define FEW_DRAWS 32

/* Takes the request. What cannot be read counts as empty. */
static uint64_t hash_answer(struct workspace *workspace, const char *query, json_t *request,
                            uint64_t hash) {
    json_t *answer = query_run(workspace, query, request);
    hash = hash_bytes(workspace->payload.data, answer ? workspace->payload.size : 0, hash);
    json_decref(answer);
    json_decref(request);
    return hash;
}

static uint64_t hash_written(struct workspace *workspace, uint32_t index, const struct use *use,
                             uint64_t hash) {
    json_t *request = json_pack("{s:I}", "call", (json_int_t)index);
    if (use->role == USE_DRAWN && use->unit >= GL_DEPTH_ATTACHMENT)
        json_object_set_new(request, "attachment",
                            json_string(use->unit == GL_DEPTH_ATTACHMENT ? "depth" : "stencil"));
    else if (use->role == USE_DRAWN)
        json_object_set_new(request, "attachment",
                            json_sprintf("color%u", use->unit - GL_COLOR_ATTACHMENT0));
    else
        json_object_set_new(
            request, object_kind_name(use->kind),
            json_integer(names_in_capture(workspace->player, use->kind, use->name)));
    return hash_answer(workspace, use->kind == OBJECT_BUFFER ? "buffer" : "image", request, hash);
}

static uint64_t hash_draw(struct workspace *workspace, uint32_t index, uint64_t hash) {
    struct decoded_call decoded = {0};
    struct bytes uses = {0};
    player_seek(workspace->player, index + 1);
    if (player_has_context(workspace->player) &&
        capture_decode(workspace->capture, index, 0, &decoded)) {
        uses_collect(&decoded.call, &uses);
        if (!(decoded.call.info->flags & CALL_DISPATCH) &&
            !gl_integer(GL_DRAW_FRAMEBUFFER_BINDING) &&
            (decoded.call.info->canonical != CALL_glClear ||
             decoded.call.args[0].u & GL_COLOR_BUFFER_BIT))
            bytes_append(&uses, &(struct use){.role = USE_DRAWN, .unit = GL_COLOR_ATTACHMENT0},
                         sizeof(struct use));
    }
    for (size_t i = 0; i < ARRAY_COUNT(struct use, uses); i++) {
        const struct use *use = &ARRAY_OF(struct use, uses)[i];
        if (use->role >= USE_IMAGE)
            hash = hash_written(workspace, index, use, hash);
    }
    decoded_call_finish(&decoded);
    bytes_finish(&uses);
    return hash;
}

static uint64_t hash_read(struct player *player, uint32_t index, uint64_t hash) {
    return hash_bytes(&hash, sizeof hash, player_hash_read(player, index));
}

static bool parts_passes(const struct capture *capture, uint32_t draw, uint32_t next) {
    for (uint32_t index = draw; index <= next; index++) {
        const struct call_info *info = capture_signature(capture, index)->info;
        if (!info || capture_call(capture, index)->is_own)
            continue;
        if (info->flags & CALL_ACTION
                ? info->flags & CALL_DISPATCH
                : call_changes_kind(info, KIND_BIT(FRAMEBUFFER) | KIND_BIT(FEEDBACK)))
            return true;
    }
    return capture_call(capture, draw)->context != capture_call(capture, next)->context;
}

static uint64_t hash_picture(struct workspace *workspace, const struct frame *frame,
                             uint64_t hash) {
    return hash_answer(workspace, "picture", json_pack("{s:I}", "frame", (json_int_t)frame->number),
                       hash);
}

uint64_t outputs_hash_frame(struct workspace *workspace, const struct frame *frame, uint64_t seed) {
    uint64_t hash = seed;
    const struct capture *capture = workspace->capture;
    const struct draw *draws = ARRAY_OF(struct draw, capture->draws);
    uint32_t first = frame->first_draw, end = first + frame->draw_count, draw = first;
    for (uint32_t index = frame->first_call; index < frame->end_call; index++) {
        enum call_id id = capture_call_id(capture, index);
        if (index == frame->present_call) {
            hash = hash_picture(workspace, frame, hash);
        } else if ((id == CALL_glReadPixels || id == CALL_glReadnPixels) &&
                   !capture_call(capture, index)->is_own) {
            hash = hash_read(workspace->player, index, hash);
        } else if (draw < end && index == draws[draw].call) {
            if (frame->draw_count <= FEW_DRAWS || draw == first || draw + 1 == end ||
                parts_passes(capture, draws[draw - 1].call, index) ||
                parts_passes(capture, index, draws[draw + 1].call))
                hash = hash_draw(workspace, index, hash);
            draw++;
        }
    }
    player_seek(workspace->player, frame->end_call);
    return hash;
}
