#include "replay/redraw/shaders.h"
#include "core/base/hash.h"
#include "replay/glsl/includes.h"
#include "replay/glsl/main_function.h"
#include "replay/player/names.h"
#include "replay/player/replacements.h"
#include "replay/redraw/respell.h"
#include <stdlib.h>

/* Each takes a compilation. Shaders that ask about everything there is stay below it. */
#define MAX_MACROS 512

static const char storing_words[] =
    "atomic_uint imageStore imageAtomicAdd imageAtomicMin imageAtomicMax imageAtomicAnd "
    "imageAtomicOr imageAtomicXor imageAtomicExchange imageAtomicCompSwap";

static const char fetching_words[] =
    "gl_LastFragData gl_LastFragColorARM gl_LastFragDepthARM gl_LastFragStencilARM";

static bool read_stages(struct shaders *shaders, struct player *player, int owner) {
    GLuint program = shaders->programs[owner];
    const struct linked_program *linked = names_linked_program(player, program);
    struct program_text *text = &shaders->text;
    bool is_whole = linked && linked->running.count;
    for (int i = 0; is_whole && i < linked->running.count; i++) {
        GLenum stage = linked->running.stages[i].stage;
        if (program_for_stage(stage) != program)
            continue;
        if ((shaders->are_too_many = text->count == REPAIR_MAX_STAGES))
            return false;
        shaders->owners[text->count] = owner;
        struct stage_text *copy = &text->stages[text->count++];
        copy->stage = stage;
        if (linked->repair)
            bytes_append(&copy->text, linked->repair->fixed.stages[i].text.data,
                         linked->repair->fixed.stages[i].text.size);
        else
            is_whole =
                relink_append_source(player, linked->running.stages[i].source_call, &copy->text);
        is_whole &= !copy->text.failed;
    }
    return is_whole;
}

static bool driver_defines(const struct source *source, const char *macro) {
    struct bytes text = {0};
    GLuint shader = gl.CreateShader(source->stage);
    const struct directive *version = &source->version_directive;
    if (version->name) {
        text_append(&text, "#");
        source_spell(&text, version->name, version->end);
    }
    text_append(&text, "\n#ifndef %s\n#error\n#endif\nvoid main() {}\n", macro);
    gl.ShaderSource(shader, 1, &(const char *){text_of(&text)}, NULL);
    gl.CompileShader(shader);
    bool is_defined = gl_shader_parameter(shader, GL_COMPILE_STATUS);
    gl.DeleteShader(shader);
    bytes_finish(&text);
    return is_defined;
}

/* Which extensions have a macro depends on the stage and the version, so the compiler is asked. */
static bool read_source(struct source *source, const struct stage_text *stage) {
    struct bytes asked = {0}, defined = {0};
    *source = (struct source){stage->stage, stage->text, .is_for_desktop = gl_is_desktop()};
    bool is_read = source_read(source, "");
    for (uint32_t i = 1, count = 0; i < source->tokens.count && count < MAX_MACROS; i++) {
        const struct token *at = &source->tokens.at[i];
        if (strncmp(at->text, "GL_", 3) != 0 || token_is(at - 1, "extension") ||
            token_is(at, "GL_ES") || word_is_among(at->text, text_of(&asked)))
            continue;
        count++;
        text_append(&asked, "%s ", at->text);
        if (driver_defines(source, at->text))
            text_append(&defined, "%s ", at->text);
    }
    if (defined.size) {
        source_forget(source);
        is_read = source_read(source, text_of(&defined));
    }
    bytes_finish(&asked);
    bytes_finish(&defined);
    return is_read;
}

/* Whether a global declaration has the one qualifier, and not the other. */
static bool declares(const struct source *source, const char *qualifier, const char *unless) {
    bool has_qualifier = false, is_excused = false;
    int depth = 0;
    for (const struct token *at = source->code; at->kind != TOKEN_END; at++) {
        depth += token_is(at, "(") - token_is(at, ")");
        has_qualifier |= !depth && token_is(at, qualifier);
        is_excused |= unless && token_is(at, unless);
        if (!token_is_among(at, "; {"))
            continue;
        if (has_qualifier && !is_excused)
            return true;
        has_qualifier = is_excused = false;
    }
    return false;
}

static void study_stage(struct shader_traits *traits, const struct source *source) {
    /* What is included is not seen, and may store. */
    bool stores = (source->version >= 310 || !source_is_es(source)) &&
                  (source_find(source, storing_words) || declares(source, "buffer", "readonly") ||
                   source_has_includes(source));
    traits->stores |= stores;
    if (source->stage == GL_FRAGMENT_SHADER) {
        traits->has_fragment_stage = true;
        traits->may_drop_fragments |= source_find(source, "discard gl_SampleMask") != NULL;
        traits->tests_early |= source_find(source, "early_fragment_tests") != NULL;
        traits->writes_depth =
            !traits->tests_early &&
            (traits->writes_depth || source_find(source, "gl_FragDepth gl_FragDepthEXT"));
        traits->fetches |= source_find(source, fetching_words) || declares(source, "inout", NULL);
        return;
    }
    traits->stores_per_vertex |= stores;
    traits->picks_viewport |= source_find(source, "gl_ViewportIndex") != NULL;
    traits->has_views |= source_find(source, "num_views") != NULL;
    traits->writes_clip_distance |= source_find(source, "gl_ClipDistance") != NULL;
    traits->writes_cull_distance |= source_find(source, "gl_CullDistance") != NULL;
    traits->has_tessellation |= source->stage == GL_TESS_EVALUATION_SHADER;
    if (source->stage == GL_GEOMETRY_SHADER) {
        traits->has_geometry_stage = true;
        traits->numbers_primitives = source_find(source, "gl_PrimitiveID");
    }
}

static void study(struct shaders *shaders, struct player *player) {
    struct shader_traits *traits = &shaders->traits;
    traits->has_source = traits->numbers_primitives = true;
    for (int i = 0; traits->has_source && i < shaders->program_count; i++)
        traits->has_source = read_stages(shaders, player, i);
    for (int i = 0; traits->has_source && i < shaders->text.count; i++) {
        struct source source;
        if ((traits->has_source = read_source(&source, &shaders->text.stages[i])))
            study_stage(traits, &source);
        source_forget(&source);
    }
    if (!traits->has_source)
        *traits = (struct shader_traits){
            .has_fragment_stage = true, .stores_per_vertex = true, .stores = true};
    gl_take_error();
}

struct shaders *shaders_find(struct shader_notes *notes, struct player *player, bool is_dispatch) {
    static const GLenum stages[] = {GL_VERTEX_SHADER, GL_TESS_CONTROL_SHADER,
                                    GL_TESS_EVALUATION_SHADER, GL_GEOMETRY_SHADER,
                                    GL_FRAGMENT_SHADER};
    GLuint programs[PROGRAM_MAX_STAGES];
    int count = programs_running(is_dispatch, programs);
    uint64_t key = hash_bytes(programs, (size_t)count * sizeof *programs, player_group_id(player));
    for (int i = 0; i < count; i++) {
        const struct linked_program *linked = names_linked_program(player, programs[i]);
        if (linked)
            key = hash_bytes(linked->running.stages,
                             (size_t)linked->running.count * sizeof *linked->running.stages, key);
    }
    /* A pipeline can take other stages from the same programs. */
    for (size_t i = 0; i < COUNT_OF(stages) && !gl_integer(GL_CURRENT_PROGRAM); i++)
        key = hash_bytes(&(GLuint){program_for_stage(stages[i])}, sizeof(GLuint), key);
    bool can_run = count || (!is_dispatch && gl_has_fixed_function());
    struct shaders *shaders = can_run ? map_get_pointer(&notes->shaders, key) : NULL;
    if (shaders || !can_run || !(shaders = calloc(1, sizeof *shaders)))
        return shaders;
    if (!map_put_pointer(&notes->shaders, key, shaders)) {
        free(shaders);
        return NULL;
    }
    memcpy(shaders->programs, programs, (size_t)count * sizeof *programs);
    shaders->program_count = count;
    study(shaders, player);
    return shaders;
}

static void forget_parse(struct shaders *shaders) {
    for (int i = 0; i < shaders->text.count; i++) {
        syntax_finish(&shaders->syntaxes[i]);
        source_forget(&shaders->sources[i]);
        shaders->syntaxes[i] = (struct syntax){0};
    }
}

bool shaders_parse(struct shaders *shaders) {
    if (shaders->is_parsed || !shaders->traits.has_source)
        return shaders->is_parsed;
    for (int i = 0; i < shaders->text.count; i++) {
        if (!read_source(&shaders->sources[i], &shaders->text.stages[i]) ||
            !syntax_read(&shaders->syntaxes[i], &shaders->sources[i])) {
            forget_parse(shaders);
            return false;
        }
        respell_find_names(&shaders->syntaxes[i], &shaders->renaming);
    }
    return shaders->is_parsed = true;
}

const char *shaders_why_unread(const struct shaders *shaders) {
    _Static_assert(REPAIR_MAX_STAGES == 6, "as the text says");
    if (shaders->are_too_many)
        return "the program has more than 6 shaders, which is the most that jgfx reads";
    return shaders->text.count && shaders->text.stages[shaders->text.count - 1].text.size
               ? "the shaders are too large or too deeply nested for jgfx to read"
               : "the capture has no source for the shaders";
}

int shaders_stage(const struct shaders *shaders, GLenum stage) {
    for (int i = 0; i < shaders->text.count; i++) {
        if (shaders->text.stages[i].stage == stage)
            return i;
    }
    return -1;
}

int shaders_main(const struct shaders *shaders, GLenum stage) {
    for (int i = 0; i < shaders->text.count; i++) {
        if (shaders->sources[i].stage == stage && main_body(&shaders->syntaxes[i]))
            return i;
    }
    return shaders_stage(shaders, stage);
}

void shader_notes_finish(struct shader_notes *notes) {
    for (struct map_entry *entry = NULL; (entry = map_next(&notes->shaders, entry));) {
        struct shaders *shaders = (void *)(uintptr_t)entry->value;
        for (struct map_entry *each = NULL; (each = map_next(&shaders->instrumented, each));) {
            struct instrumented *made = (void *)(uintptr_t)each->value;
            program_text_finish(&made->text);
            free(made);
        }
        map_finish(&shaders->instrumented);
        forget_parse(shaders);
        repair_finish(&shaders->renaming);
        program_text_finish(&shaders->text);
        free(shaders);
    }
    map_finish(&notes->shaders);
}
