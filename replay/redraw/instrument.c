#include "replay/redraw/instrument.h"
#include "core/base/hash.h"
#include "replay/glsl/link.h"
#include <stdio.h>
#include <stdlib.h>

struct writing {
    const struct action *action;
    const struct instrument *instrument;
    struct variant *variant;
    int version;
    bool is_verbatim; /* the shaders stay as they are written, in their own version */
    struct output {
        char name[PROGRAM_NAME_MAX];
        const struct uniform_type *type; /* NULL if there is none */
    } outputs[2];                        /* the first and the second source */
};

static void find_old_outputs(struct writing *writing, const struct source *source) {
    const char *const words[][3] = {
        {"gl_FragColor", "gl_FragData", RESPELLED_OUTPUT},
        {"gl_SecondaryFragColorEXT", "gl_SecondaryFragDataEXT", RESPELLED_SECOND}};
    for (int i = 0; i < 2; i++) {
        bool is_array = source_find(source, words[i][1]);
        if (!is_array && !source_find(source, words[i][0]))
            continue;
        writing->outputs[i].type = uniform_type_find(GL_FLOAT_VEC4);
        snprintf(writing->outputs[i].name, PROGRAM_NAME_MAX, "%s[%d]", words[i][2],
                 is_array ? writing->instrument->output : 0);
    }
}

static void find_outputs(struct writing *writing) {
    static const GLenum wanted[] = {GL_LOCATION, GL_ARRAY_SIZE, GL_TYPE};
    GLuint program = program_for_stage(GL_FRAGMENT_SHADER);
    GLint count = 0, location = writing->instrument->output;
    gl.GetProgramInterfaceiv(program, GL_PROGRAM_OUTPUT, GL_ACTIVE_RESOURCES, &count);
    for (GLuint i = 0; i < (GLuint)count; i++) {
        GLint values[COUNT_OF(wanted)] = {-1}, source = 0;
        gl.GetProgramResourceiv(program, GL_PROGRAM_OUTPUT, i, COUNT_OF(wanted), wanted,
                                COUNT_OF(wanted), NULL, values);
        gl.GetProgramResourceiv(program, GL_PROGRAM_OUTPUT, i, 1, &(GLenum){GL_LOCATION_INDEX_EXT},
                                1, NULL, &source);
        if (values[0] < 0 || location < values[0] || location - values[0] >= values[1])
            continue;
        struct output *output = &writing->outputs[source > 0];
        struct bytes name = {0};
        gl.GetProgramResourceName(program, GL_PROGRAM_OUTPUT, i, sizeof output->name, NULL,
                                  output->name);
        char *subscript = strchr(output->name, '[');
        if (subscript)
            *subscript = '\0';
        repair_rename(&writing->action->shaders->renaming, output->name, &name);
        if (subscript)
            text_append(&name, "[%d]", location - values[0]);
        snprintf(output->name, sizeof output->name, "%s", text_of(&name));
        output->type = uniform_type_find((GLenum)values[2]);
        bytes_finish(&name);
    }
    gl_take_error();
}

static void write_outputs(const struct writing *writing, struct bytes *code) {
    static const char *const paddings[] = {"", ", 0, 0, 1", ", 0, 1", ", 1", ""};
    for (int i = 0; i < 2; i++) {
        const struct output *output = &writing->outputs[i];
        enum value_type base = output->type ? output->type->base : VALUE_UINT;
        const char *vector = base == VALUE_FLOAT ? "vec4" : base == VALUE_INT ? "ivec4" : "uvec4";
        text_append(code, "uvec4 jgfx_%soutput() { %s jgfx_v = %s(%s%s); return %s(jgfx_v); }\n",
                    i ? "second_" : "", vector, vector, output->type ? output->name : "0",
                    paddings[output->type ? output->type->components : 0],
                    base == VALUE_FLOAT ? "floatBitsToUint" : "uvec4");
    }
    const struct output *first = writing->outputs;
    text_append(code, "void jgfx_set_output(uvec4 jgfx_v) {\n");
    if (first->type && writing->action->traits.fetches)
        text_append(code, "%s = %s(%s(jgfx_v));\n", first->name, first->type->glsl,
                    first->type->base == VALUE_FLOAT ? "uintBitsToFloat" : "");
    text_append(code, "}\n");
}

/* What the vertex shader hands to the fragment shader's code, as jgfx_ids.x and y. */
static bool passes_ids(const struct writing *writing) {
    const struct instrument *instrument = writing->instrument;
    const struct shader_traits *traits = &writing->action->traits;
    return instrument->code && instrument->stage == GL_FRAGMENT_SHADER &&
           (instrument->tells_instance || traits->has_views) && !traits_have_middle_stages(traits);
}

/* `source` is NULL for a fragment shader of jgfx's own. */
static void write_fragment_functions(const struct writing *writing, const struct source *source,
                                     struct bytes *code) {
    const struct instrument *instrument = writing->instrument;
    const struct shader_traits *traits = &writing->action->traits;
    bool outlines = instrument->ending == ENDING_OUTLINES,
         is_latest = writing->version >= 320 && !outlines;
    const char *const functions[][2] = {
        {"float jgfx_depth(float jgfx_z)",
         source && traits->writes_depth ? "gl_FragDepth" : "jgfx_z"},
        {"bool jgfx_is_front()", outlines ? "jgfx_front != 0" : "gl_FrontFacing"},
        {"int jgfx_instance()",
         passes_ids(writing) && instrument->tells_instance ? "jgfx_ids.x" : "-1"},
        {"int jgfx_primitive()", is_latest && traits->numbers_primitives ? "gl_PrimitiveID" : "-1"},
        {"int jgfx_layer()", traits->has_views                      ? "jgfx_ids.y"
                             : is_latest && instrument->tells_layer ? "gl_Layer"
                                                                    : "-1"},
        {"int jgfx_viewport()", traits->picks_viewport ? "gl_ViewportIndex" : "-1"},
        {"int jgfx_samples()", is_latest ? "gl_SampleMaskIn[0]" : "-1"},
        {"int jgfx_sample_mask()",
         source && source_find(source, "gl_SampleMask") ? "gl_SampleMask[0]" : "-1"},
    };
    text_append(code, "%s%s%s", instrument->tests_early ? "layout(early_fragment_tests) in;\n" : "",
                passes_ids(writing) ? "flat in ivec2 jgfx_ids;\n" : "",
                outlines ? "flat in int jgfx_front;\n" : "");
    write_outputs(writing, code);
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        text_append(code, "%s { return %s; }\n", functions[i][0], functions[i][1]);
}

static void write_opening(const struct writing *writing, GLenum stage, struct bytes *text) {
    const struct instrument *instrument = writing->instrument;
    const struct shader_traits *traits = &writing->action->traits;
    if (stage == GL_VERTEX_SHADER && traits->has_views && passes_ids(writing))
        text_append(text, "#extension GL_OVR_multiview2 : enable\n");
    if (!instrument->code || stage != instrument->stage)
        return;
    if (stage == GL_FRAGMENT_SHADER && traits->picks_viewport)
        text_append(text, "#extension GL_OES_viewport_array : enable\n");
    text_append(text, "void jgfx_leave(bool);\n%s",
                instrument->declarations ? instrument->declarations : "");
}

static void write_main(const struct writing *writing, GLenum stage, const struct source *source,
                       struct bytes *text) {
    bool is_chosen = writing->instrument->code && stage == writing->instrument->stage;
    if (is_chosen) {
        text_append(text,
                    "precision highp float;\nprecision highp int;\nuniform ivec4 jgfx_ask[%d];\n"
                    "#define JGFX_STORAGE layout(std430, binding = %u) coherent buffer\n",
                    REDRAW_ASK_VECTORS, writing->variant->binding);
        if (stage == GL_FRAGMENT_SHADER)
            write_fragment_functions(writing, source, text);
        text_append(text, "%s", writing->instrument->code);
    }
    if (stage == GL_VERTEX_SHADER && passes_ids(writing))
        text_append(text,
                    "flat out highp ivec2 jgfx_ids;\n"
                    "void main() {\njgfx_ids = ivec2(gl_InstanceID, %s);\n",
                    writing->action->traits.has_views ? "gl_ViewID_OVR" : "0");
    else
        text_append(text, "void main() {\n%s", is_chosen ? "jgfx_enter();\n" : "");
    /* In version 1.00, what was fetched stays when the output is written. */
    if (source && source_find(source, "gl_LastFragData"))
        text_append(text, source_find(source, "gl_FragData")
                              ? RESPELLED_FETCH " = " RESPELLED_OUTPUT ";\n"
                              : RESPELLED_FETCH "[0] = " RESPELLED_OUTPUT "[0];\n");
    text_append(text, "%s%s}\n", source ? "jgfx_main();\n" : "",
                is_chosen ? "jgfx_leave(false);\n" : "");
}

/* `index` is -1 for a fragment shader of jgfx's own. */
static void write_stage(const struct writing *writing, int index, struct program_text *made) {
    const struct shaders *shaders = writing->action->shaders;
    const struct instrument *instrument = writing->instrument;
    const struct source *source = index < 0 ? NULL : &shaders->sources[index];
    struct stage_text *stage = &made->stages[made->count++];
    struct bytes opening = {0};
    stage->stage = source ? source->stage : GL_FRAGMENT_SHADER;
    if (source && writing->is_verbatim) {
        bytes_append(&stage->text, source->text.data, source->text.size);
        return;
    }
    bool is_chosen = instrument->code && stage->stage == instrument->stage;
    write_opening(writing, stage->stage, &opening);
    if (source)
        respell(source, &shaders->syntaxes[index],
                &(struct respelling){
                    writing->version, &shaders->renaming, shaders->owners[index], text_of(&opening),
                    "jgfx_main", is_chosen ? "{ jgfx_leave(true); discard; }" : NULL,
                    instrument->insertions, is_chosen ? instrument->insertion_count : 0,
                    instrument->ending == ENDING_VERTICES},
                &stage->text);
    else
        text_append(&stage->text, "#version %d%s\n%s", writing->version,
                    writing->version > 100 ? " es" : "", text_of(&opening));
    write_main(writing, stage->stage, source, &stage->text);
    bytes_finish(&opening);
}

/* Lines have no face, so the stage tells that of their triangle. */
static void write_outlining(const struct action *action, struct program_text *made) {
    struct stage_text *stage = &made->stages[made->count++];
    unsigned distances = action->traits.writes_clip_distance ? action->rules.clip_distances : 0;
    stage->stage = GL_GEOMETRY_SHADER;
    text_append(&stage->text,
                "#version 320 es\n%s"
                "layout(triangles) in;\n"
                "layout(line_strip, max_vertices = 4) out;\n"
                "flat out int jgfx_front;\n"
                "void main() {\n"
                "    float area = determinant(mat3(gl_in[0].gl_Position.xyw,\n"
                "        gl_in[1].gl_Position.xyw, gl_in[2].gl_Position.xyw));\n"
                "    for (int i = 0; i < 4; i++) {\n"
                "        gl_Position = gl_in[i %% 3].gl_Position;\n"
                "        jgfx_front = int(area %c 0.0);\n",
                distances ? "#extension GL_EXT_clip_cull_distance : enable\n" : "",
                action->rules.front_face == GL_CCW ? '>' : '<');
    for (int i = 0; distances >> i; i++)
        text_append(&stage->text, "gl_ClipDistance[%d] = gl_in[i %% 3].gl_ClipDistance[%d];\n", i,
                    i);
    text_append(&stage->text, "        EmitVertex();\n    }\n}\n");
}

static bool write_stages(const struct writing *writing, struct program_text *made) {
    const struct shaders *shaders = writing->action->shaders;
    enum ending ending = writing->instrument->ending;
    bool is_whole = true;
    for (int i = 0; i < shaders->text.count; i++) {
        GLenum stage = shaders->text.stages[i].stage;
        if (ending == ENDING_VERTICES ? stage == GL_VERTEX_SHADER
                                      : ending == ENDING_OWN || stage != GL_FRAGMENT_SHADER)
            write_stage(writing, i, made);
    }
    if (ending == ENDING_OUTLINES && made->count < REPAIR_MAX_STAGES)
        write_outlining(writing->action, made);
    if (writing->action->call->info->flags & CALL_DRAW && made->count < REPAIR_MAX_STAGES &&
        (ending != ENDING_OWN || !shaders->traits.has_fragment_stage))
        write_stage(writing, -1, made);
    for (int i = 0; i < made->count; i++)
        is_whole &= !made->stages[i].text.failed;
    return is_whole;
}

static uint64_t hash_text(const char *text, uint64_t seed) {
    return hash_bytes(text ? text : "", text ? strlen(text) : 0, seed);
}

static uint64_t hash_writing(const struct writing *writing) {
    const struct instrument *instrument = writing->instrument;
    const struct rules *rules = &writing->action->rules;
    const uint64_t options[] = {
        instrument->ending,        instrument->stage,          (uint64_t)instrument->output,
        instrument->tests_early,   instrument->tells_instance, instrument->tells_layer,
        writing->variant->binding, rules->clip_distances,      rules->front_face};
    uint64_t hash = hash_text(instrument->code, hash_bytes(options, sizeof options, 0));
    for (size_t i = 0; i < instrument->insertion_count; i++)
        hash = hash_text(instrument->insertions[i].code,
                         hash + (uintptr_t)instrument->insertions[i].before);
    for (int i = 0; i < instrument->varying_count; i++)
        hash = hash_text(instrument->varyings[i], hash);
    return hash_text(instrument->declarations, hash);
}

static struct instrumented *find_text(const struct writing *writing) {
    struct map *known = &writing->action->shaders->instrumented;
    uint64_t key = hash_writing(writing);
    struct instrumented *made = map_get_pointer(known, key);
    if (made || !(made = calloc(1, sizeof *made)) ||
        (write_stages(writing, &made->text) && map_put_pointer(known, key, made)))
        return made;
    program_text_finish(&made->text);
    free(made);
    return NULL;
}

/* The highest storage binding that holds no buffer, or else the highest. */
static GLuint find_free_binding(void) {
    GLuint count = (GLuint)gl_integer(GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS);
    for (GLuint binding = count; binding--;) {
        if (!gl_indexed_integer(GL_SHADER_STORAGE_BUFFER_BINDING, binding))
            return binding;
    }
    return count - 1;
}

bool instrument_link(const struct action *action, const struct instrument *instrument,
                     struct variant *variant, struct error *error) {
    struct shaders *shaders = action->shaders;
    struct error failure = {0};
    if (!shaders || !shaders_parse(shaders))
        return error_set(error, shaders ? "the capture has no source for its shaders that jgfx can "
                                          "read"
                                        : "no program is in use");
    bool is_verbatim =
        !instrument->code && shaders->program_count == 1 && !shaders->traits.has_views;
    struct writing writing = {action, instrument, variant,
                              is_verbatim ? shaders->sources[0].version
                                          : link_host(NULL, NULL).version,
                              .is_verbatim = is_verbatim};
    int fragment = shaders_stage(shaders, GL_FRAGMENT_SHADER);
    *variant = (struct variant){.binding = instrument->code ? find_free_binding() : 0};
    if (instrument->stage == GL_FRAGMENT_SHADER && instrument->ending == ENDING_OWN &&
        instrument->output >= 0 && fragment >= 0) {
        if (shaders->sources[fragment].version == 100)
            find_old_outputs(&writing, &shaders->sources[fragment]);
        else
            find_outputs(&writing);
    }
    if (writing.outputs[0].type) {
        variant->output_type = writing.outputs[0].type->base;
        variant->output_components = writing.outputs[0].type->components;
    }
    struct instrumented *made = find_text(&writing);
    if (!made || *made->failure)
        return error_set(error, "%s", made ? made->failure : "out of memory");
    variant->program = variant_link(
        action,
        &(struct variant_source){&made->text, instrument->varyings, instrument->varying_count,
                                 is_verbatim ? NULL : &shaders->renaming},
        &failure);
    snprintf(made->failure, sizeof made->failure, "%.500s", failure.text);
    return variant->program || error_set(error, "%s", failure.text);
}
