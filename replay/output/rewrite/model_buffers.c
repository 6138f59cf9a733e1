/* The contents of buffers, their maps, and transform feedback. */
#include "replay/output/rewrite/model.h"

static void follow_scope(struct model *model, enum effect_verb verb, uint32_t owner) {
    uint32_t scope = verb == VERB_BEGINS ? model_new_slot(model, 0) : OBJECT(model, owner)->scope;
    model_access(model,
                 verb == VERB_BEGINS  ? ACCESS_WRITE
                 : verb == VERB_READS ? ACCESS_READ
                                      : ACCESS_FOLLOW,
                 scope);
    OBJECT(model, owner)->scope = verb == VERB_ENDS ? 0 : scope;
}

static void note_storage(struct model *model, const struct effect *effect, uint32_t owner) {
    OBJECT(model, owner)->size = effect->value.name;
    follow_scope(model, VERB_ENDS, owner);
    model_access(model, ACCESS_REPLACE, OBJECT(model, owner)->state);
}

static void note_contents(struct model *model, const struct effect *effect, uint32_t owner) {
    const struct object buffer = *OBJECT(model, owner);
    bool is_sized = effect->index != EVERY_INDEX;
    if (!is_sized && effect->verb != VERB_UPLOADS) {
        model->has_source |= buffer.name != 0;
        model_use(model, buffer.name ? owner : 0, uses_role(effect));
        return;
    }
    if (is_sized)
        model_access(model, ACCESS_READ, buffer.state);
    model_access(model, ACCESS_REPLACE,
                 is_sized && (effect->index || effect->count != buffer.size)
                     ? SLOT(model, buffer.contents, effect->index, effect->count)
                     : buffer.contents);
    model_touch(model, owner, uses_role(effect));
}

static void note_mapping(struct model *model, const struct effect *effect, uint32_t owner) {
    follow_scope(model, effect->verb, owner);
    if (effect->verb == VERB_BEGINS)
        model_access(model, ACCESS_READ, OBJECT(model, owner)->state);
    if (effect->key & GL_MAP_READ_BIT)
        model_access(model, ACCESS_READ, OBJECT(model, owner)->contents);
    if (effect->key & GL_MAP_INVALIDATE_BUFFER_BIT)
        model_access(model, ACCESS_REPLACE, OBJECT(model, owner)->contents);
}

static void note_recording(struct model *model, const struct effect *effect, uint32_t owner) {
    uint32_t program = model_bound(model, OBJECT_PROGRAM, GL_PROGRAM);
    uint32_t pipeline = model_bound(model, OBJECT_PIPELINE, GL_PROGRAM_PIPELINE);
    model_access(model, ACCESS_READ, OBJECT(model, program)->state);
    model_access(model, ACCESS_READ, OBJECT(model, pipeline)->state);
    model_access(model, ACCESS_READ, OBJECT(model, owner)->state);
    OBJECT(model, owner)->is_paused = effect->value.name;
    follow_scope(model, effect->verb, owner);
}

const model_note buffer_notes[PIECE_COUNT] = {
    [PIECE_STORAGE] = note_storage,     [PIECE_SIZE] = note_storage,
    [PIECE_CONTENTS] = note_contents,   [PIECE_MAPPING] = note_mapping,
    [PIECE_RECORDING] = note_recording,
};
