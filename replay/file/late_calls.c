#include "replay/file/late_calls.h"

static const char *const subjects[] = {LATE_WINDOW_SUBJECT, LATE_MAP_SUBJECT};

static bool take_picture(struct indexer *indexer, uint32_t index) {
    struct capture *capture = indexer->capture;
    struct frame *frame = (struct frame *)capture_frame_of(capture, index);
    const struct call *call = &indexer->decoded.call;
    if (!capture_decode(capture, index, 0, &indexer->decoded))
        return false;
    if (!frame || frame->present_call != index)
        return true;
    frame->has_reference = call->sizes[5] != NO_DATA;
    return frame->width == call->args[2].i && frame->height == call->args[3].i;
}

bool late_calls_take(struct indexer *indexer, uint64_t distance, uint64_t tag, struct cursor in) {
    struct capture *capture = indexer->capture;
    size_t count = ARRAY_COUNT(struct stored_call, capture->calls);
    uint32_t signature = (uint32_t)map_get(&indexer->signatures, (tag - RECORD_FIRST_CALL) / 2);
    if (!distance || distance > count || !signature)
        return false;
    uint32_t index = (uint32_t)(count - distance), first_piece = indexer->next_piece;
    struct stored_call *place = &ARRAY_OF(struct stored_call, capture->calls)[index];
    const struct call_info *info =
        ARRAY_OF(struct signature, capture->signatures)[signature - 1].info;
    indexer->next_piece = (uint32_t)ARRAY_COUNT(struct stored_piece, capture->pieces);
    bool is_picture = info == &call_table[CALL_jgfxPresent],
         is_contents = info == &call_table[CALL_jgfxRestoreImage] ||
                       info == &call_table[CALL_jgfxMappedWrite] ||
                       info == &call_table[CALL_jgfxMark];
    /* A later version may have other late calls, and what holds their place does without them. */
    if (!is_picture && !is_contents)
        return true;
    if (is_picture ? capture_signature(capture, index)->info != info
                   : !map_get(&indexer->held_places, index))
        return false;
    map_put(&indexer->held_places, index, 0);
    struct stored_call old = *place;
    place->signature = signature - 1;
    place->inputs = in.at;
    place->input_size = (uint32_t)cursor_left(&in);
    place->first_piece = first_piece;
    if (is_picture ? take_picture(indexer, index)
                   : capture_decode(capture, index, 0, &indexer->decoded))
        return true;
    *place = old;
    return false;
}

bool late_calls_hold_place(struct indexer *indexer, const struct call *notice, uint32_t index) {
    for (size_t i = 0; i < COUNT_OF(subjects); i++) {
        if (strcmp(call_text(notice, 1), subjects[i]) == 0)
            return map_put(&indexer->held_places, index, i + 1);
    }
    return false;
}

void late_calls_finish(struct indexer *indexer) {
    for (struct map_entry *entry = NULL; (entry = map_next(&indexer->held_places, entry));)
        notices_add_coded(&indexer->capture->notices, notice_code(NOTICE_CONTENTS_LOST),
                          subjects[entry->value - 1], (uint32_t)entry->key);
    map_finish(&indexer->held_places);
}
