#include "core/base/hash.h"
#include "replay/glsl/includes.h"
#include "replay/redraw/writing.h"
#include <stdio.h>
#include <stdlib.h>

static void write_opening(const struct writing *writing, GLenum stage, struct bytes *text) {
    const struct instrument *instrument = writing->instrument;
    const struct shader_traits *traits = &writing->action->traits;
    bool is_chosen = instrument->code && stage == instrument->stage;
    if (stage == GL_VERTEX_SHADER && traits->has_views && writing_passes_ids(writing))
        text_append(text, "#extension GL_OVR_multiview2 : enable\n");
    if (is_chosen && stage == GL_FRAGMENT_SHADER && traits->picks_viewport &&
        writing->dialect.profile == PROFILE_ES)
        text_append(text, "#extension GL_OES_viewport_array : enable\n");
    text_append(text, "void jgfx_start();\n%s%s", is_chosen ? "void jgfx_leave(bool);\n" : "",
                is_chosen && instrument->declarations ? instrument->declarations : "");
}

/* For QUIRK_UNREAD_BUILT_INS_DROPPED. */
static void read_built_in_varyings(const struct instrument *instrument, struct bytes *text) {
    const char *sign = "=";
    for (int i = 0; i < instrument->varying_count; i++) {
        const char *name = instrument->varyings[i];
        if (strncmp(name, "gl_", 3) != 0 || word_is_among(name, "gl_Position gl_PointSize"))
            continue;
        text_append(text, "gl_FragColor %s vec4(%s);\n", sign,
                    strstr(name, "SecondaryColor") ? "gl_SecondaryColor"
                    : strstr(name, "Color")        ? "gl_Color"
                                                   : name);
        sign = "+=";
    }
}

static void write_ending(const struct writing *writing, GLenum stage, const struct source *source,
                         struct bytes *text) {
    bool is_chosen = writing->instrument->code && stage == writing->instrument->stage;
    struct bytes start = {0};
    writing_pass_instance(writing, stage, text, &start);
    if (is_chosen) {
        text_append(text,
                    "precision highp float;\nprecision highp int;\nuniform ivec4 jgfx_ask[%d];\n"
                    "#define JGFX_STORAGE layout(std430, binding = %u) coherent buffer\n",
                    REDRAW_ASK_VECTORS, writing->variant->binding);
        if (stage == GL_FRAGMENT_SHADER)
            writing_add_fragment_functions(writing, source, text);
        text_append(text, "%s", writing->instrument->code);
    }
    text_append(text, "void jgfx_start() {\n%s%s", text_of(&start),
                is_chosen ? "jgfx_enter();\n" : "");
    bytes_finish(&start);
    /* In version 1.00, what was fetched stays when the output is written. */
    if (source && source_find(source, "gl_LastFragData"))
        text_append(text, source_find(source, "gl_FragData")
                              ? RESPELLED_FETCH " = " RESPELLED_OUTPUT ";\n"
                              : RESPELLED_FETCH "[0] = " RESPELLED_OUTPUT "[0];\n");
    text_append(text, "}\n");
    if (source)
        return;
    text_append(text, "void main() { jgfx_start(); %s\n", is_chosen ? "jgfx_leave(false);" : "");
    read_built_in_varyings(writing->instrument, text);
    text_append(text, "}\n");
}

/* Of a stage that is made of several shaders, the one that gets jgfx's code. */
static const struct source *find_home(const struct writing *writing, GLenum stage) {
    const struct shaders *shaders = writing->action->shaders;
    if (stage == GL_FRAGMENT_SHADER && writing->outputs[0].source)
        return writing->outputs[0].source;
    return &shaders->sources[shaders_main(shaders, stage)];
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
                    writing->dialect, &shaders->renaming, shaders->owners[index], text_of(&opening),
                    "jgfx_start();", is_chosen ? "jgfx_leave(false);" : "",
                    is_chosen ? "{ jgfx_leave(true); discard; }" : NULL, instrument->insertions,
                    is_chosen ? instrument->insertion_count : 0,
                    instrument->ending == ENDING_VERTICES},
                &stage->text);
    if (!source) {
        dialect_append(writing->dialect, &stage->text);
        text_append(&stage->text, "%s", text_of(&opening));
    }
    if (!source || source == find_home(writing, stage->stage))
        write_ending(writing, stage->stage, source, &stage->text);
    bytes_finish(&opening);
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
    if (ending == ENDING_OUTLINES && made->count < REPAIR_MAX_STAGES) {
        made->stages[made->count].stage = GL_GEOMETRY_SHADER;
        writing_add_outlining(writing, &made->stages[made->count++].text);
    }
    /* The desktop links a program with no fragment shader, and may have a fixed stage for it. */
    bool needs_fragments =
        !shaders->traits.has_fragment_stage && (writing->dialect.profile == PROFILE_ES ||
                                                writing->instrument->stage == GL_FRAGMENT_SHADER);
    if (writing->action->call->info->flags & CALL_RASTERIZES && made->count < REPAIR_MAX_STAGES &&
        (ending != ENDING_OWN || needs_fragments))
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

/* The driver's latest GLSL ES; or for desktop GLSL, the first with storage buffers. */
static struct dialect choose_dialect(const struct shaders *shaders, bool is_verbatim) {
    struct context_kind kind = gl_context_kind();
    struct dialect dialect = {shaders->sources[0].version,
                              shaders->text.count && source_is_es(shaders->sources) ? PROFILE_ES
                                                                                    : kind.profile};
    if (is_verbatim)
        return dialect;
    if (dialect.profile == PROFILE_ES)
        dialect.version = kind.profile == PROFILE_ES                       ? 10 * kind.version
                          : gl_has_extension("GL_ARB_ES3_2_compatibility") ? 320
                                                                           : 310;
    else
        dialect.version = 430;
    for (int i = 0; dialect.profile != PROFILE_ES && i < shaders->text.count; i++) {
        if (shaders->sources[i].version > dialect.version)
            dialect.version = shaders->sources[i].version;
    }
    return dialect;
}

static bool has_includes(const struct shaders *shaders) {
    for (int i = 0; i < shaders->text.count; i++) {
        if (source_has_includes(&shaders->sources[i]))
            return true;
    }
    return false;
}

bool instrument_link(const struct action *action, const struct instrument *instrument,
                     struct variant *variant, struct error *error) {
    struct shaders *shaders = action->shaders;
    struct error failure = {0};
    if (!shaders || !shaders_parse(shaders))
        return error_set(error, "%s",
                         shaders ? shaders_why_unread(shaders) : "no program is in use");
    bool is_verbatim =
        !instrument->code && shaders->program_count == 1 && !shaders->traits.has_views;
    if (!is_verbatim && has_includes(shaders))
        return error_set(error, "jgfx cannot add code to a program that uses #include");
    struct writing writing = {action, instrument, variant, choose_dialect(shaders, is_verbatim),
                              .is_verbatim = is_verbatim};
    *variant = (struct variant){.binding = instrument->code ? find_free_binding() : 0};
    if (instrument->stage == GL_FRAGMENT_SHADER && instrument->ending == ENDING_OWN &&
        instrument->output >= 0 && shaders->traits.has_fragment_stage)
        writing_find_outputs(&writing);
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
