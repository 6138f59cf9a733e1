/* Shaders, programs and pipelines. A program's contents are its uniforms. */
#include "replay/output/rewrite/model.h"
#include <stdlib.h>
#include <string.h>

/* More than a program has stages. */
#define ATTACHED_PLACES 8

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
    } words[] = {{"sampler", TRAIT_SAMPLERS},
                 {"image", TRAIT_IMAGES},
                 {"buffer", TRAIT_STORAGE},
                 {"atomic", TRAIT_STORAGE},
                 {"##", UINT32_MAX}};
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
static uint32_t build(struct model *model, const struct call *call) {
    uint32_t object = model_named(model, call, 0);
    model_effect(model, EFFECT_READ, OBJECT(model, object)->state);
    model_effect(model, EFFECT_WRITE, OBJECT(model, object)->state);
    return object;
}

static void note_step(struct model *model, const struct call *call) {
    uint32_t number = build(model, call);
    struct object *object = OBJECT(model, number);
    if (call->info->canonical == CALL_glShaderSource)
        read_source(object, call);
    if (call->info->canonical == CALL_glProgramBinary) {
        object->traits = UINT32_MAX;
        object->sampled_units = UINT64_MAX;
    }
}

static void create_from_source(struct model *model, const struct call *call) {
    uint32_t slot = model_name_slot(model, OBJECT_PROGRAM, call->result.u);
    uint32_t program = model_new_object(model, OBJECT_PROGRAM, (GLuint)call->result.u);
    SLOT_AT(model, slot)->value = program;
    read_source(OBJECT(model, program), call);
    model_effect(model, EFFECT_WRITE, OBJECT(model, program)->existence);
}

static void note_attachment(struct model *model, const struct call *call) {
    uint32_t program = build(model, call), shader = model_named(model, call, 1);
    bool attaches = call->info->canonical == CALL_glAttachShader;
    for (uint64_t place = 0; place < ATTACHED_PLACES; place++) {
        uint32_t slot = SLOT(model, OBJECT(model, program)->state, place);
        if (SLOT_AT(model, slot)->value == (attaches ? 0 : shader)) {
            SLOT_AT(model, slot)->value = attaches ? shader : 0;
            return;
        }
    }
}

static void note_link(struct model *model, const struct call *call) {
    uint32_t number = build(model, call);
    struct object *program = OBJECT(model, number);
    FOR_EACH_SLOT (slot, model, program->state) {
        const struct object *shader = OBJECT(model, SLOT_AT(model, slot)->value);
        program->traits |= shader->traits;
        program->sampled_units |= shader->sampled_units;
        model_effect(model, EFFECT_READ, shader->whole);
    }
}

/* A pipeline's state holds a program for each stage's bit, and at 0 the active one. */
static void note_pipeline(struct model *model, const struct call *call) {
    bool is_active = call->info->canonical == CALL_glActiveShaderProgram;
    uint32_t pipeline = model_named(model, call, 0);
    uint32_t program = model_named(model, call, is_active ? 1 : 2);
    for (uint64_t stage = 1; !is_active && stage <= GL_COMPUTE_SHADER_BIT; stage <<= 1) {
        if (call->args[1].u & stage)
            model_set(model, SLOT(model, OBJECT(model, pipeline)->state, stage), program);
    }
    if (is_active)
        model_set(model, SLOT(model, OBJECT(model, pipeline)->state, 0), program);
    model_effect(model, EFFECT_READ, OBJECT(model, program)->state);
}

static uint32_t program_of_uniform(struct model *model, const struct call *call) {
    if (call_object_kind(call, 0) == OBJECT_PROGRAM)
        return model_named(model, call, 0);
    uint32_t program = model_bound(model, OBJECT_PROGRAM, GL_PROGRAM);
    if (OBJECT(model, program)->name)
        return program;
    uint32_t pipeline = model_bound(model, OBJECT_PIPELINE, GL_PROGRAM_PIPELINE);
    uint32_t active = model_get(model, SLOT(model, OBJECT(model, pipeline)->state, 0));
    return active ? active : program;
}

/* Any single integer may be a sampler's unit. */
static uint64_t units_in(const struct call *call) {
    enum call_id id = call->info->canonical;
    int last = call->info->arg_count - 1;
    const GLint *values = call->args[last].p;
    uint64_t units = 0;
    if (id == CALL_glUniform1i || id == CALL_glProgramUniform1i)
        return (uint64_t)1 << call->args[last].u % 64;
    if ((id != CALL_glUniform1iv && id != CALL_glProgramUniform1iv) || call->sizes[last] == NO_DATA)
        return 0;
    for (size_t i = 0; values && i < call->sizes[last] / sizeof *values; i++)
        units |= (uint64_t)1 << (GLuint)values[i] % 64;
    return values ? units : UINT64_MAX;
}

static void note_uniform(struct model *model, const struct call *call) {
    uint32_t program = program_of_uniform(model, call);
    uint64_t location = call->args[call_object_kind(call, 0) == OBJECT_PROGRAM].u;
    bool is_block = call->info->canonical == CALL_glUniformBlockBinding;
    OBJECT(model, program)->sampled_units |= units_in(call);
    model_effect(model, EFFECT_READ, OBJECT(model, program)->state);
    model_effect(model, EFFECT_REPLACE,
                 SLOT(model, OBJECT(model, program)->contents, location, is_block,
                      (uint64_t)call_named_integer(call, "count", 1)));
}

const struct model_rule program_rules[] = {
    {"gl@(UniformBlockBinding|?(Program)Uniform?(Matrix)[1-4]*)", note_uniform},
    {"gl@(ShaderSource|CompileShader|Program@(Binary|Parameteri)|BindAttribLocation|"
     "BindFragDataLocation*|TransformFeedbackVaryings)|jgfx@(Linked|Interface|BlockMember)",
     note_step},
    {"glCreateShaderProgramv", create_from_source},
    {"gl@(Attach|Detach)Shader", note_attachment},
    {"glLinkProgram", note_link},
    {"glUseProgramStages|glActiveShaderProgram", note_pipeline},
    {0},
};
