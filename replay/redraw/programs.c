#include "replay/redraw/programs.h"
#include "core/base/hash.h"
#include "core/gl/program_interface.h"
#include "replay/player/names.h"
#include "replay/glsl/link.h"
#include "replay/glsl/source.h"
#include "replay/redraw/reporting.h"
#include <stdio.h>
#include <stdlib.h>

static const char storing_words[] =
    "buffer atomic_uint imageStore imageAtomicAdd imageAtomicMin imageAtomicMax imageAtomicAnd "
    "imageAtomicOr imageAtomicXor imageAtomicExchange imageAtomicCompSwap";

struct known_program {
    uint64_t key;
    struct program_traits traits;
    struct program_text text, blank;
};

/* The same while the programs' shaders are. 0 if no program is in use. */
static uint64_t running_key(struct player *player) {
    GLuint programs[PROGRAM_MAX_STAGES];
    int count = programs_running(false, programs);
    uint64_t key = hash_bytes(programs, (size_t)count * sizeof *programs, player_group_id(player));
    for (int i = 0; i < count; i++) {
        const struct linked_program *linked = names_linked_program(player, programs[i]);
        if (linked)
            key = hash_bytes(linked->running.stages,
                             (size_t)linked->running.count * sizeof *linked->running.stages, key);
    }
    /* A pipeline can take other stages from the same programs. */
    GLuint ends[] = {program_for_stage(GL_VERTEX_SHADER), program_for_stage(GL_FRAGMENT_SHADER)};
    return count ? hash_bytes(ends, sizeof ends, key) | 1 : 0;
}

static void study_stage(struct known_program *program, const struct source *source) {
    struct program_traits *traits = &program->traits;
    struct stage_text *blank = &program->blank.stages[program->blank.count++];
    bool stores = source_find(source, storing_words);
    traits->stores |= stores;
    blank->stage = source->stage;
    if (source->stage == GL_FRAGMENT_SHADER) {
        traits->has_fragment_stage = true;
        traits->may_drop_fragments = source_find(source, "discard gl_SampleMask");
        traits->tests_early = source_find(source, "early_fragment_tests");
        traits->writes_depth =
            !traits->tests_early && source_find(source, "gl_FragDepth gl_FragDepthEXT");
        text_append(&blank->text, "#version %d%s\nvoid main() {}\n", source->version,
                    source->version > 100 ? " es" : "");
        return;
    }
    bytes_append(&blank->text, source->text.data, source->text.size);
    traits->stores_per_vertex |= stores;
    traits->has_middle_stages |= source->stage != GL_VERTEX_SHADER;
    if (source->stage == GL_GEOMETRY_SHADER) {
        traits->has_geometry_stage = true;
        traits->numbers_primitives = source_find(source, "gl_PrimitiveID");
    }
}

static void study(struct known_program *program, struct player *player) {
    struct program_traits *traits = &program->traits;
    traits->has_source = variant_read(player, false, &program->text);
    traits->numbers_primitives = true;
    for (int i = 0; traits->has_source && i < program->text.count; i++) {
        struct source source = {program->text.stages[i].stage,
                                .text = program->text.stages[i].text};
        if ((traits->has_source = source_read(&source, link_host(NULL, NULL).extensions)))
            study_stage(program, &source);
        source_forget(&source);
    }
    if (!traits->has_source)
        *traits = (struct program_traits){
            .has_fragment_stage = true, .stores_per_vertex = true, .stores = true};
}

static struct known_program *find_program(struct program_notes *notes, struct player *player) {
    uint64_t key = running_key(player);
    struct known_program *program = map_get_pointer(&notes->programs, key);
    if (program || !key || !(program = calloc(1, sizeof *program)))
        return program;
    if (!map_put_pointer(&notes->programs, key, program)) {
        free(program);
        return NULL;
    }
    program->key = key;
    study(program, player);
    return program;
}

const struct program_traits *programs_traits(struct program_notes *notes, struct player *player) {
    struct known_program *program = find_program(notes, player);
    return program ? &program->traits : NULL;
}

static const struct known_program *find_source(struct program_notes *notes, struct player *player,
                                               struct variant *variant) {
    const struct known_program *program = find_program(notes, player);
    snprintf(variant->log, sizeof variant->log, "%s",
             program ? "the capture has no source for its shaders that jgfx can read"
                     : "no program is in use");
    return program && program->traits.has_source ? program : NULL;
}

bool programs_begin_blank(struct program_notes *notes, struct player *player,
                          struct variant *variant) {
    const struct known_program *program = find_source(notes, player, variant);
    variant->text = program ? &program->blank : NULL;
    return program && variant_begin(player, variant);
}

bool programs_begin_reporting(struct program_notes *notes, struct player *player,
                              struct reporting *reporting) {
    const struct known_program *program = find_source(notes, player, &reporting->variant);
    if (!program)
        return false;
    const uint64_t options[] = {(uintptr_t)reporting->code, (uint64_t)reporting->output,
                                reporting->tests_early,     reporting->tells_instance,
                                reporting->tells_layer,     reporting->binding,
                                reporting->outlines};
    uint64_t key = hash_bytes(options, sizeof options, program->key);
    struct reporting_text *text = map_get_pointer(&notes->texts, key);
    if (!text) {
        text = calloc(1, sizeof *text);
        if (!text ||
            !(reporting->outlines ? reporting_write_outlines : reporting_write)(
                &program->text, &program->traits, reporting, text) ||
            !map_put_pointer(&notes->texts, key, text)) {
            if (text)
                repair_finish(&text->repair);
            free(text);
            return false;
        }
    }
    reporting->output_type = text->output_type;
    reporting->variant.text = &text->repair.fixed;
    reporting->variant.renaming = &text->repair;
    if (!*text->failure && variant_begin(player, &reporting->variant))
        return true;
    if (!*text->failure)
        snprintf(text->failure, sizeof text->failure, "%.*s",
                 (int)strcspn(reporting->variant.log, "\n"), reporting->variant.log);
    memcpy(reporting->variant.log, text->failure, sizeof text->failure);
    return false;
}

void programs_set_ask(const struct reporting *reporting, const GLint ask[8]) {
    gl.Uniform4iv(gl.GetUniformLocation(reporting->variant.program, "jgfx_ask"), 2, ask);
}

void program_notes_finish(struct program_notes *notes) {
    for (struct map_entry *entry = NULL; (entry = map_next(&notes->programs, entry));) {
        struct known_program *program = (void *)(uintptr_t)entry->value;
        program_text_finish(&program->text);
        program_text_finish(&program->blank);
        free(program);
    }
    for (struct map_entry *entry = NULL; (entry = map_next(&notes->texts, entry));) {
        struct reporting_text *text = (void *)(uintptr_t)entry->value;
        repair_finish(&text->repair);
        free(text);
    }
    map_finish(&notes->programs);
    map_finish(&notes->texts);
}
