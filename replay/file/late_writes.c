#include "replay/file/late_writes.h"

/* As a place for buffer 0, which stands for nothing. */
static void make_idle(struct stored_call *call) {
    static const uint8_t zeros[6];
    call->inputs = zeros;
    call->input_size = sizeof zeros;
}

bool late_writes_take(struct indexer *indexer, const struct call *call, uint32_t index) {
    struct capture *capture = indexer->capture;
    uint64_t distance = call->args[0].u;
    if (!distance)
        return map_put(&indexer->late_places, index, call->args[1].u);
    if (distance > index || !map_get(&indexer->late_places, index - distance))
        return false;
    map_put(&indexer->late_places, index - distance, 0);
    struct stored_call *late = &ARRAY_OF(struct stored_call, capture->calls)[index],
                       *place = late - distance;
    make_idle(place);
    if (call->args[3].i > 0) {
        const struct call_info *info = &call_table[CALL_jgfxMappedWrite];
        struct cursor inputs = {late->inputs, late->inputs + late->input_size, false};
        if (!indexer->write_signature) {
            indexer->write_signature = (uint32_t)ARRAY_COUNT(struct signature, capture->signatures);
            bytes_append(&capture->signatures, &(struct signature){info->name, info},
                         sizeof(struct signature));
        }
        if (capture->signatures.failed)
            return false;
        cursor_varint(&inputs);
        place->signature = indexer->write_signature;
        place->inputs = inputs.at;
        place->input_size = (uint32_t)cursor_left(&inputs);
        place->first_piece = late->first_piece;
    }
    make_idle(late);
    return true;
}

void late_writes_finish(struct indexer *indexer) {
    for (struct map_entry *entry = NULL; (entry = map_next(&indexer->late_places, entry));)
        notices_add(&indexer->capture->notices, NOTICE_CONTENTS_LOST, (uint32_t)entry->key,
                    "what the program last wrote to buffer %u", (unsigned)entry->value);
    map_finish(&indexer->late_places);
}
