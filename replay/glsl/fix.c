/* Runs the fixes, each on what the one before it left. */
#include "replay/glsl/fix.h"
#include "core/base/hash.h"
#include <stdarg.h>
#include <stdio.h>

static const struct fix fixes[] = {
    {.run = fix_byte_order_mark},
    {.run = fix_unknown_version},
    {.run = fix_low_version},
    {.run = fix_text_after_directives},
    {.run = fix_undefined_macros},
    {.run = fix_token_pasting},
    {.run = fix_external_samplers, .spans_stages = true},
    {.run = fix_required_extensions},
    {.run = fix_reserved_names, .spans_stages = true},
    {.run = fix_legacy_words},
    {.run = fix_legacy_outputs},
    {.run = fix_qualifier_order},
    {.run = fix_implicit_conversions},
    {.run = fix_uniform_initializers},
    {.run = fix_variable_initializers},
    {.run = fix_sampler_indices, .repeats = 3},
    {.run = fix_default_precision},
    {.run = fix_uniform_precision},
    {.run = fix_interpolation},
    {.run = fix_centroid},
    {.run = fix_invariance, .spans_stages = true},
    /* Last, because it adds lines. */
    {.run = fix_late_extensions},
};

uint64_t fix_hash(const char *name) {
    return hash_bytes(name, strlen(name), 0);
}

void fix_remember(struct fixing *fixing, struct map *set, const char *name) {
    fixing->repair->changes.failed |= !map_put(set, fix_hash(name), true);
}

void fix_remember_uniform(struct fixing *fixing, struct map *set, const char *name) {
    size_t length = strlen(RENAMED_PREFIX);
    fix_remember(fixing, set, strncmp(name, RENAMED_PREFIX, length) == 0 ? name + length : name);
}

void fix_insert_at_top(struct fixing *fixing, const char *format, ...) {
    char text[128];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    source_insert_before(fixing->source, fixing->source->code, text);
}

bool fix_wanted(struct fixing *fixing, const char *subject, const struct token *place,
                const char *format, ...) {
    struct bytes *changes = &fixing->repair->changes;
    int stage = (int)(fixing->stage - fixing->stages);
    uint64_t seed = (uint64_t)(fixing->fix - fixes) << 8 | (fixing->fix->spans_stages ? 0 : stage);
    uint64_t key = hash_bytes(subject, strlen(subject), seed);
    if (map_get(&fixing->selection->switched_off, key) || fixing->source->edits.texts.failed)
        return false;
    if (fixing->is_rehearsal)
        return true;
    uint64_t number = map_get(&fixing->change_numbers, key + (uint64_t)stage);
    if (number) {
        ((struct change *)changes->data)[number - 1].places++;
        return true;
    }
    uint32_t added = fixing->stage->lines_added;
    struct change change = {key, stage, place->line > added ? place->line - added : 1, 1, ""};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(change.what, sizeof change.what, format, arguments);
    va_end(arguments);
    bytes_append(changes, &change, sizeof change);
    map_put(&fixing->change_numbers, key + (uint64_t)stage, changes->size / sizeof change);
    return true;
}

static bool read_text(struct stage *stage, const char *extensions) {
    return source_read(&stage->source, extensions) && syntax_read(&stage->syntax, &stage->source);
}

bool stage_read(struct stage *stage, const struct stage_text *text, const char *extensions) {
    *stage = (struct stage){.source.stage = text->stage};
    bytes_extend(&stage->source.text, 0);
    bytes_append(&stage->source.text, text->text.data, text->text.size);
    return !stage->source.text.failed && read_text(stage, extensions);
}

void stage_finish(struct stage *stage) {
    syntax_finish(&stage->syntax);
    source_forget(&stage->source);
    bytes_finish(&stage->source.text);
}

static void run_on_stage(struct fixing *fixing, struct stage *stage, bool is_rehearsal) {
    fixing->stage = stage;
    fixing->source = &stage->source;
    fixing->syntax = &stage->syntax;
    fixing->is_rehearsal = is_rehearsal;
    fixing->fix->run(fixing);
}

static bool apply_edits(struct stage *stage, const char *extensions) {
    syntax_finish(&stage->syntax);
    return source_apply_edits(&stage->source) && read_text(stage, extensions);
}

/* Edits wait until every stage has been looked at, so that a fix compares stages as they were. */
static bool run_fix(struct fixing *fixing) {
    const char *extensions = fixing->host->extensions;
    struct stage *end = fixing->stages + fixing->stage_count;
    for (struct stage *stage = fixing->stages; stage < end; stage++) {
        run_on_stage(fixing, stage, true);
        if (stage->source.expansions.list.size && !apply_edits(stage, extensions))
            return false;
        edits_finish(&stage->source.edits);
        run_on_stage(fixing, stage, false);
    }
    for (struct stage *stage = fixing->stages; stage < end; stage++) {
        if (stage->source.expansions.list.size || stage->source.edits.texts.failed ||
            (stage->source.edits.list.size && !apply_edits(stage, extensions)))
            return false;
    }
    return true;
}

bool fixes_apply(struct repair *repair, const struct program_text *program,
                 const struct repair_host *host, const struct selection *selection) {
    struct fixing fixing = {host, repair, .stage_count = program->count, .selection = selection};
    bool is_done = true;
    *repair = (struct repair){.fixed.count = program->count};
    for (int i = 0; i < program->count && is_done; i++)
        is_done = stage_read(&fixing.stages[i], &program->stages[i], host->extensions);
    for (fixing.fix = fixes; is_done && fixing.fix < fixes + COUNT_OF(fixes); fixing.fix++) {
        for (int run = 0; is_done && run <= fixing.fix->repeats; run++)
            is_done = run_fix(&fixing);
    }
    for (int i = 0; i < program->count; i++) {
        struct source *source = &fixing.stages[i].source;
        repair->fixed.stages[i] = (struct stage_text){source->stage, source->text};
        source->text = (struct bytes){0};
        stage_finish(&fixing.stages[i]);
    }
    map_finish(&fixing.change_numbers);
    return is_done && !repair->changes.failed;
}
