/* Shaders, programs and pipelines. A program's contents are its uniforms. */
#include "replay/output/rewrite/model.h"
#include <stdlib.h>
#include <string.h>

/* More than a program has shaders. */
#define ATTACHED_PLACES 64

/* The units of layout(binding = N). An array takes those that follow too. */
static uint64_t bound_units(const char *text, size_t size) {
    static const char word[] = "binding";
    const char *end = text + size;
    uint64_t units = 0;
    for (const char *at = text; (at = memmem(at, (size_t)(end - at), word, strlen(word)));) {
        at += strlen(word);
        at += strspn(at, " \t\r\n");
        if (*at != '=')
            continue;
        char *after;
        uint64_t unit = strtoul(at + 1, &after, 0);
        size_t rest = strcspn(after, ";");
        if (after == at + 1 || !strchr(",)", after[strspn(after, " \t\r\n")]) ||
            memchr(after, '[', rest))
            return UINT64_MAX;
        units |= (uint64_t)1 << unit % 64;
        at = after + rest < end ? after + rest : end;
    }
    return units;
}

/* Looks for words, without parsing: one in a comment only makes the shader seem to reach more. */
static void read_source(struct object *object, const struct call *call) {
    static const struct {
        const char *word;
        uint32_t trait;
    } words[] = {{"sampler", TRAIT_SAMPLERS}, {"image", TRAIT_IMAGES}, {"buffer", TRAIT_STORAGE},
                 {"atomic", TRAIT_STORAGE},   {"##", UINT32_MAX},      {"include", UINT32_MAX}};
    const char *text = call->args[2].p;
    if (call->sizes[2] == NO_DATA || !text)
        return;
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (memmem(text, call->sizes[2], words[i].word, strlen(words[i].word)))
            object->traits |= words[i].trait;
    }
    if (object->traits & TRAIT_SAMPLERS)
        object->sampled_units |= 1 | bound_units(text, call->sizes[2]);
}

/* Each step of building a shader or a program needs those before it. */
static void build(struct model *model, const struct effect *effect, uint32_t owner) {
    struct object *object = OBJECT(model, owner);
    model_access(model, ACCESS_READ, object->state);
    model_access(model, ACCESS_WRITE, object->state);
    if (effect->piece == PIECE_SOURCE)
        read_source(object, effect->call);
    /* SPIR-V does not tell what it reaches. */
    if (effect->call->info->canonical == CALL_glSpecializeShader) {
        object->traits = UINT32_MAX;
        object->sampled_units = UINT64_MAX;
    }
}

static void note_shaders(struct model *model, const struct effect *effect, uint32_t owner) {
    uint32_t shader = model_meant(model, effect->value);
    bool attaches = effect->verb == VERB_BEGINS;
    build(model, effect, owner);
    for (uint64_t place = 0; place < ATTACHED_PLACES; place++) {
        uint32_t slot = SLOT(model, OBJECT(model, owner)->state, place);
        if (SLOT_AT(model, slot)->value == (attaches ? 0 : shader)) {
            SLOT_AT(model, slot)->value = attaches ? shader : 0;
            return;
        }
    }
}

static void note_executable(struct model *model, const struct effect *effect, uint32_t owner) {
    struct object *program = OBJECT(model, owner);
    build(model, effect, owner);
    /* A binary does not tell what it reaches. */
    if (effect->verb == VERB_UPLOADS) {
        program->traits = UINT32_MAX;
        program->sampled_units = UINT64_MAX;
    }
    FOR_EACH_SLOT (slot, model, program->state) {
        const struct object *shader = OBJECT(model, SLOT_AT(model, slot)->value);
        program->traits |= shader->traits;
        program->sampled_units |= shader->sampled_units;
        model_access(model, ACCESS_READ, shader->whole);
    }
}

/* A pipeline's state holds a program for each stage's bit, and at 0 the active one. */
static void note_pipeline(struct model *model, const struct effect *effect, uint32_t owner) {
    uint32_t program = model_meant(model, effect->value);
    for (uint64_t stage = 1; stage <= GL_COMPUTE_SHADER_BIT; stage <<= 1) {
        if (effect->key & stage)
            model_set(model, SLOT(model, OBJECT(model, owner)->state, stage), program);
    }
    if (effect->piece == PIECE_ACTIVE_PROGRAM)
        model_set(model, SLOT(model, OBJECT(model, owner)->state, 0), program);
    model_access(model, ACCESS_READ, OBJECT(model, program)->state);
}

static void note_units(struct model *model, const struct effect *effect, uint32_t owner) {
    const struct call *call = effect->call;
    int last = call->info->arg_count - 1;
    const GLint *values = call->args[last].p;
    uint64_t *units = &OBJECT(model, owner)->sampled_units;
    if (call->info->args[last].shape == SHAPE_SCALAR)
        *units |= (uint64_t)1 << call->args[last].u % 64;
    else if (call->sizes[last] != NO_DATA && !values)
        *units = UINT64_MAX;
    else
        for (size_t i = 0; call->sizes[last] != NO_DATA && i < call->sizes[last] / sizeof *values;
             i++)
            *units |= (uint64_t)1 << (GLuint)values[i] % 64;
}

static void note_uniform(struct model *model, const struct effect *effect, uint32_t owner) {
    model_access(model, ACCESS_READ, OBJECT(model, owner)->state);
    model_access(model, ACCESS_REPLACE,
                 SLOT(model, OBJECT(model, owner)->contents, effect->index, effect->piece,
                      effect->count, effect->key));
}

const model_note program_notes[PIECE_COUNT] = {
    [PIECE_SOURCE] = build,
    [PIECE_BUILD] = build,
    [PIECE_SHADERS] = note_shaders,
    [PIECE_EXECUTABLE] = note_executable,
    [PIECE_UNIFORM] = note_uniform,
    [PIECE_BLOCK_BINDING] = note_uniform,
    [PIECE_SAMPLER_UNITS] = note_units,
    [PIECE_STAGES] = note_pipeline,
    [PIECE_ACTIVE_PROGRAM] = note_pipeline,
};
