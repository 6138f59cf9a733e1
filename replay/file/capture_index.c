#include "replay/file/capture_index.h"
#include "core/format/record.h"
#include "replay/file/late_calls.h"
#include <stdlib.h>
#include <string.h>

#define MAX_TEXT ((size_t)64 << 10)
#define MAX_GROUP_DEPTH 256

void indexer_init(struct indexer *indexer, struct capture *capture) {
    *indexer = (struct indexer){.capture = capture, .range_start = NO_CALL};
    bytes_append(&capture->groups, &(struct debug_group){0}, sizeof(struct debug_group));
}

static struct frame *last_frame(const struct indexer *indexer) {
    const struct capture *capture = indexer->capture;
    return capture->frames.size
               ? &ARRAY_OF(struct frame,
                           capture->frames)[ARRAY_COUNT(struct frame, capture->frames) - 1]
               : NULL;
}

void indexer_finish(struct indexer *indexer) {
    struct frame *frame = last_frame(indexer);
    /* A program that ends right after a swap has begun a frame with nothing in it. */
    if (frame && !frame->is_complete && !frame->program_calls &&
        indexer->capture->frames.size > sizeof *frame)
        indexer->capture->frames.size -= sizeof *frame;
    /* No more is put in it, so the capture can free it as a block. */
    if (!capture_keep(indexer->capture, indexer->capture->last_mentions.entries))
        indexer->capture->last_mentions = (struct map){0};
    if (!capture_keep(indexer->capture, indexer->capture->context_kinds.entries))
        indexer->capture->context_kinds = (struct map){0};
    map_finish(&indexer->signatures);
    map_finish(&indexer->groups);
    late_calls_finish(indexer);
    decoded_call_finish(&indexer->decoded);
}

static const char *take_text(struct cursor *in) {
    const uint8_t *end = in->failed ? NULL : memchr(in->at, 0, cursor_left(in));
    return cursor_take(in, end ? (uint64_t)(end - in->at) + 1 : UINT64_MAX);
}

static bool take_signature(struct indexer *indexer, struct cursor in) {
    struct capture *capture = indexer->capture;
    uint64_t number = cursor_varint(&in);
    struct signature signature = {.name = take_text(&in)};
    const char *types = take_text(&in);
    char own_types[CALL_MAX_ARGS + 2];
    if (!types)
        return false;
    if ((signature.info = call_find(signature.name))) {
        record_wire_types(signature.info, own_types);
        if (strcmp(types, own_types) != 0)
            signature.info = NULL;
    }
    bytes_append(&capture->signatures, &signature, sizeof signature);
    return !capture->signatures.failed &&
           map_put(&indexer->signatures, number,
                   ARRAY_COUNT(struct signature, capture->signatures));
}

static bool note_context_kind(struct capture *capture, const struct call *call) {
    const union value *args = call->args;
    if (args[1].u == PROFILE_ES || args[1].u >= PROFILE_COUNT)
        return true;
    enum_names_prefer_desktop();
    return map_put(&capture->context_kinds, args[0].u,
                   args[1].u | (args[2].u & 0xff) << 8 | (args[3].u ? 1u << 16 : 0));
}

struct context_kind capture_context_kind(const struct capture *capture, uint32_t context) {
    uint64_t packed = map_get(&capture->context_kinds, context);
    return (struct context_kind){packed & 0xff, (int)(packed >> 8 & 0xff), packed >> 16};
}

/* Added to a context's open group for each push past the greatest depth. */
#define UNLISTED_GROUP ((uint64_t)1 << 32)

static bool is_push(const struct call_info *info) {
    return info->canonical == CALL_glPushDebugGroup || info->canonical == CALL_glPushGroupMarkerEXT;
}

/* A push that GL refuses is matched by no pop. */
static bool undo_push(struct indexer *indexer, const struct stored_call *push) {
    uint64_t state = map_get(&indexer->groups, push->context);
    return map_put(&indexer->groups, push->context,
                   state >= UNLISTED_GROUP ? state - UNLISTED_GROUP : push->group);
}

static bool take_result(struct indexer *indexer, struct cursor in) {
    struct capture *capture = indexer->capture;
    size_t count = ARRAY_COUNT(struct stored_call, capture->calls);
    uint64_t distance = cursor_varint(&in), error = cursor_varint(&in);
    if (in.failed || !distance || distance > count)
        return false;
    struct stored_call *call = &ARRAY_OF(struct stored_call, capture->calls)[count - distance];
    call->error = (GLenum)error;
    call->outputs = in.at;
    call->output_size = (uint32_t)cursor_left(&in);
    const struct call_info *info = capture_signature(capture, (uint32_t)(count - distance))->info;
    return !error || !info || !is_push(info) || undo_push(indexer, call);
}

static bool take_piece(struct indexer *indexer, struct cursor in) {
    struct capture *capture = indexer->capture;
    uint64_t chunk = indexer->first_data_chunk + cursor_varint(&in), offset = cursor_varint(&in),
             size = cursor_varint(&in);
    if (in.failed || chunk >= ARRAY_COUNT(struct data_chunk, capture->data_chunks))
        return false;
    uint32_t chunk_size = ARRAY_OF(struct data_chunk, capture->data_chunks)[chunk].header.size;
    if (offset > chunk_size || size > chunk_size - offset)
        return false;
    bytes_append(&capture->pieces,
                 &(struct stored_piece){(uint32_t)chunk, (uint32_t)offset, (uint32_t)size},
                 sizeof(struct stored_piece));
    return !capture->pieces.failed;
}

static char *keep_text(struct indexer *indexer, const char *text) {
    char *copy = strdup(text);
    indexer->bytes_held += strlen(text);
    return capture_keep(indexer->capture, copy) ? copy : NULL;
}

static bool change_group(struct indexer *indexer, const struct call *call) {
    struct capture *capture = indexer->capture;
    uint64_t state = map_get(&indexer->groups, indexer->context);
    uint32_t open = (uint32_t)state;
    struct debug_group group = ARRAY_OF(struct debug_group, capture->groups)[open];
    if (!is_push(call->info))
        return map_put(&indexer->groups, indexer->context,
                       state >= UNLISTED_GROUP ? state - UNLISTED_GROUP : group.parent);
    if (group.depth >= MAX_GROUP_DEPTH)
        return map_put(&indexer->groups, indexer->context, state + UNLISTED_GROUP);
    group = (struct debug_group){keep_text(indexer, call_text(call, call->info->arg_count - 1)),
                                 open, group.depth + 1};
    bytes_append(&capture->groups, &group, sizeof group);
    return group.name && !capture->groups.failed &&
           map_put(&indexer->groups, indexer->context,
                   ARRAY_COUNT(struct debug_group, capture->groups) - 1);
}

static bool begin_frame(struct indexer *indexer, uint32_t number, uint32_t index) {
    struct capture *capture = indexer->capture;
    if (indexer->range_start == NO_CALL ||
        (last_frame(indexer) && last_frame(indexer)->number >= number))
        return false;
    struct frame frame = {
        number,  indexer->range_start,
        index,   index + 1,
        NO_CALL, .first_draw = (uint32_t)ARRAY_COUNT(struct draw, capture->draws)};
    bytes_append(&capture->frames, &frame, sizeof frame);
    return indexer->is_in_frame = !capture->frames.failed;
}

static bool mention(struct capture *capture, enum numbered kind, uint64_t number, uint32_t index) {
    return map_put(&capture->last_mentions, (uint64_t)kind << 32 | (uint32_t)number, index + 1);
}

static bool follow_pseudo_call(struct indexer *indexer, const struct call *call, uint32_t index) {
    struct capture *capture = indexer->capture;
    struct frame *frame = indexer->is_in_frame ? last_frame(indexer) : NULL;
    switch (call->info->id) {
    case CALL_jgfxRange:
        indexer->range_start = index;
        indexer->is_in_frame = false;
        map_finish(&indexer->groups);
        return true;
    case CALL_jgfxFrame:
        return begin_frame(indexer, (uint32_t)call->args[0].u, index);
    case CALL_jgfxFrameEnd:
        indexer->is_in_frame = false;
        return frame && (frame->is_complete = true);
    case CALL_jgfxPresent:
        if (frame) {
            frame->present_call = index;
            frame->width = (int)call->args[2].i;
            frame->height = (int)call->args[3].i;
            frame->has_reference = call->sizes[5] != NO_DATA;
        }
        return true;
    case CALL_jgfxCurrent:
        indexer->thread = (uint32_t)call->args[0].u;
        indexer->context = (uint32_t)call->args[1].u;
        return mention(capture, NUMBERED_CONTEXT, call->args[1].u, index) &&
               mention(capture, NUMBERED_SURFACE, call->args[2].u, index) &&
               mention(capture, NUMBERED_SURFACE, call->args[3].u, index);
    case CALL_jgfxContext:
        return mention(capture, NUMBERED_CONTEXT, call->args[0].u, index) &&
               mention(capture, NUMBERED_SHARE_GROUP, call->args[1].u, index);
    case CALL_jgfxContextKind:
        return note_context_kind(capture, call);
    case CALL_jgfxSurface:
        return mention(capture, NUMBERED_SURFACE, call->args[0].u, index);
    case CALL_jgfxNotice:
        if (!late_calls_hold_place(indexer, call, index))
            notices_add_coded(&capture->notices, call_text(call, 0), call_text(call, 1), index);
        return true;
    case CALL_jgfxObject:
        capture->saved_objects[object_kind_of((GLenum)call->args[0].u)] += call->args[1].u != 0;
        return true;
    case CALL_jgfxDevice: {
        struct fact fact = {keep_text(indexer, call_text(call, 0)),
                            keep_text(indexer, call_text(call, 1))};
        bytes_append(&capture->device, &fact, fact.key && fact.value ? sizeof fact : 0);
        return true;
    }
    default:
        return measures_take_pseudo_call(capture, call, index);
    }
}

/* Pictures and other bulk data are left on disk. */
static bool is_followed(const struct call_info *info, size_t *data_limit) {
    static const enum call_id ids[] = {CALL_jgfxRange,          CALL_jgfxFrame,
                                       CALL_jgfxFrameEnd,       CALL_jgfxPresent,
                                       CALL_jgfxCurrent,        CALL_jgfxContext,
                                       CALL_jgfxContextKind,    CALL_jgfxSurface,
                                       CALL_jgfxNotice,         CALL_jgfxObject,
                                       CALL_jgfxDevice,         CALL_jgfxThread,
                                       CALL_jgfxDrawTime,       CALL_jgfxDrawResult,
                                       CALL_jgfxModule,         CALL_jgfxStack,
                                       CALL_jgfxCallStack,      CALL_glPushDebugGroup,
                                       CALL_glPopDebugGroup,    CALL_glPushGroupMarkerEXT,
                                       CALL_glPopGroupMarkerEXT};
    *data_limit = info->id == CALL_jgfxPresent || info->id == CALL_jgfxDrawResult ||
                          info->id == CALL_jgfxStack || info->id == CALL_jgfxModule
                      ? 0
                      : MAX_TEXT;
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        if (ids[i] == info->canonical)
            return true;
    }
    return false;
}

static bool take_call(struct indexer *indexer, uint64_t tag, struct cursor in) {
    struct capture *capture = indexer->capture;
    uint32_t index = (uint32_t)ARRAY_COUNT(struct stored_call, capture->calls);
    uint32_t signature = (uint32_t)map_get(&indexer->signatures, (tag - RECORD_FIRST_CALL) / 2);
    struct stored_call stored = {.inputs = in.at,
                                 .input_size = (uint32_t)cursor_left(&in),
                                 .signature = signature - 1,
                                 .first_piece = indexer->next_piece,
                                 .thread = indexer->thread,
                                 .context = indexer->context,
                                 .group = (uint32_t)map_get(&indexer->groups, indexer->context),
                                 .is_own = tag % 2};
    if (!signature)
        return false;
    bytes_append(&capture->calls, &stored, sizeof stored);
    if (capture->calls.failed)
        return false;
    indexer->next_piece = (uint32_t)ARRAY_COUNT(struct stored_piece, capture->pieces);
    const struct call_info *info = capture_signature(capture, index)->info;
    if (!info)
        notices_add(&capture->notices, NOTICE_UNKNOWN_CALL, index, "%s",
                    capture_signature(capture, index)->name);
    if (indexer->is_in_frame) {
        struct frame *frame = last_frame(indexer);
        frame->end_call = index + 1;
        frame->program_calls += !stored.is_own;
        if (info && info->flags & CALL_ACTION && !stored.is_own) {
            bytes_append(
                &capture->draws,
                &(struct draw){.call = index,
                               .group = (uint32_t)map_get(&indexer->groups, indexer->context)},
                sizeof(struct draw));
            frame->draw_count += !capture->draws.failed;
        }
    }
    size_t data_limit;
    if (!info || !is_followed(info, &data_limit))
        return true;
    const struct call *call = &indexer->decoded.call;
    return capture_decode(capture, index, data_limit, &indexer->decoded) &&
           (info->flags & CALL_PSEUDO ? follow_pseudo_call(indexer, call, index)
                                      : change_group(indexer, call));
}

static bool take_late(struct indexer *indexer, struct cursor in) {
    uint64_t distance = cursor_varint(&in), tag = cursor_varint(&in);
    if (tag == RECORD_PIECE)
        return take_piece(indexer, in);
    return !in.failed && (tag < RECORD_FIRST_CALL || late_calls_take(indexer, distance, tag, in));
}

enum container_status indexer_take_records(struct indexer *indexer, const uint8_t *records,
                                           size_t size) {
    for (struct cursor in = {records, records + size, false}; cursor_left(&in);) {
        uint64_t length = cursor_varint(&in);
        struct cursor body = {.at = cursor_take(&in, length)};
        if (!body.at)
            return CONTAINER_DAMAGED;
        body.end = in.at;
        uint64_t tag = cursor_varint(&body);
        bool is_sound = !body.failed;
        if (ARRAY_COUNT(struct stored_call, indexer->capture->calls) >= CAPTURE_MAX_CALLS ||
            indexer->bytes_held > CAPTURE_MAX_CALL_BYTES)
            return CONTAINER_TOO_BIG;
        if (is_sound && tag >= RECORD_FIRST_CALL)
            is_sound = take_call(indexer, tag, body);
        else if (is_sound && tag == RECORD_SIGNATURE)
            is_sound = take_signature(indexer, body);
        else if (tag == RECORD_RESULT)
            is_sound = take_result(indexer, body);
        else if (tag == RECORD_PIECE)
            is_sound = take_piece(indexer, body);
        else if (tag == RECORD_LATE)
            is_sound = take_late(indexer, body);
        if (!is_sound)
            return CONTAINER_DAMAGED;
    }
    return CONTAINER_OK;
}
