#include "replay/analysis/diff/pair.h"
#include "replay/analysis/diff/words.h"
#include "replay/query/describe.h"
#include "replay/analysis/state/state.h"

#define MAX_INPUTS 200

static void append(json_t *list, json_t *entry) {
    if (entry)
        json_array_append_new(list, entry);
}

static void list_both(struct diff *diff, struct row row, bool is_before, struct bytes *lists) {
    for (int i = 0; i < SIDE_COUNT; i++) {
        if (is_before)
            contents_before(&diff->sides[i], row.items[i], &lists[i]);
        else
            contents_after(&diff->sides[i], row.items[i], &lists[i]);
    }
}

static void finish_both(struct bytes *lists) {
    bytes_finish(&lists[SIDE_A]);
    bytes_finish(&lists[SIDE_B]);
}

static json_t *compare_outputs(struct diff *diff, struct row row) {
    struct bytes lists[SIDE_COUNT] = {0};
    json_t *outputs = json_array();
    list_both(diff, row, false, lists);
    CONTENTS_EACH (a, lists[SIDE_A]) {
        const struct content *b = contents_find(&lists[SIDE_B], a);
        if (b && (a->is_written || b->is_written))
            append(outputs, contents_compare(diff, a, b));
    }
    finish_both(lists);
    return outputs;
}

/* What one draw changes, in the first piece of each output. */
static json_t *compare_with_before(struct diff *diff, struct row row) {
    struct side *side = &diff->sides[row_side(row)];
    int32_t draw = row.items[row_side(row)];
    struct bytes list = {0};
    json_t *outputs = json_array();
    contents_before(side, draw, &list);
    size_t count = ARRAY_COUNT(struct content, list);
    struct piece(*pieces)[2] = calloc(count + 1, sizeof *pieces);
    bool was_read = true;
    diff->has_failed |= !pieces;
    for (int is_after = 0; pieces && is_after < 2; is_after++) {
        if (is_after)
            was_read &= side_seek_after(side, draw);
        for (size_t i = 0; i < count && was_read; i++) {
            const struct content *content = &ARRAY_OF(struct content, list)[i];
            was_read = !content->is_written || content_read(side, content, &pieces[i][is_after]);
            if (was_read && is_after && content->is_written)
                append(outputs, pieces_compare(diff, content, pieces[i], NULL));
        }
    }
    diff->unread += !was_read;
    for (size_t i = 0; pieces && i < 2 * count; i++)
        bytes_finish(&pieces[i / 2][i % 2].data);
    free(pieces);
    bytes_finish(&list);
    return outputs;
}

bool pair_outputs_differ(struct diff *diff, struct row row) {
    json_t *outputs = (row_is_pair(row) ? compare_outputs : compare_with_before)(diff, row);
    bool differs = json_array_size(outputs);
    json_decref(outputs);
    return differs;
}

bool pair_attachment_differs(struct diff *diff, struct row row, const char *attachment) {
    struct bytes lists[SIDE_COUNT] = {0};
    struct content like = {CONTENT_TARGET, .levels = 0};
    snprintf(like.name, sizeof like.name, "%s", attachment);
    list_both(diff, row, false, lists);
    const struct content *a = contents_find(&lists[SIDE_A], &like),
                         *b = contents_find(&lists[SIDE_B], &like);
    json_t *entry = a && b ? contents_compare(diff, a, b) : NULL;
    bool differs = entry;
    json_decref(entry);
    finish_both(lists);
    return differs;
}

/* The last call of the range to write it before the draw, or NO_CALL. */
static uint32_t find_writer(struct side *side, int32_t draw, const struct content *content,
                            uint32_t resource) {
    const struct usage *usage = usage_known(side->workspace);
    const struct resource_use *first = ARRAY_OF(struct resource_use, usage->uses), *end,
                              *use = usage_uses_of(usage, side_call(side, draw), &end);
    while (resource != NO_RESOURCE && usage->uses.size && use > first) {
        if ((--use)->resource == resource && usage_role_writes(use->role))
            return use->call;
    }
    /* The window is none of the usage's resources. */
    uint32_t index = side->frame->first_draw + (uint32_t)draw,
             target = usage_pass(usage, usage_draw(usage, index)->pass)->target;
    while (!content->object && content->kind == CONTENT_TARGET && index--) {
        uint32_t call = ARRAY_OF(struct draw, side->capture->draws)[index].call;
        if (call >= side->frame->range_start &&
            usage_pass(usage, usage_draw(usage, index)->pass)->target == target)
            return call;
    }
    return NO_CALL;
}

static void add_origins(struct diff *diff, struct row row, const struct content *const *contents,
                        json_t *entry) {
    json_t *objects = json_object(), *writers = json_object();
    for (int i = 0; i < SIDE_COUNT; i++) {
        struct side *side = &diff->sides[i];
        uint32_t resource = content_resource(side, contents[i], side_call(side, row.items[i]));
        json_object_set_new(objects, side_field(i),
                            resource == NO_RESOURCE
                                ? json_null()
                                : usage_describe(usage_known(side->workspace), resource));
        json_object_set_new(
            writers, side_field(i),
            side_describe_call(side, find_writer(side, row.items[i], contents[i], resource)));
    }
    json_object_update_new(entry, json_pack("{s:o,s:o}", "object", objects, "written_by", writers));
}

/* A uniform block is left to the settings, which have its members by name. */
static json_t *compare_inputs(struct diff *diff, struct row row) {
    struct bytes lists[SIDE_COUNT] = {0};
    json_t *inputs = json_array();
    list_both(diff, row, true, lists);
    CONTENTS_EACH (a, lists[SIDE_A]) {
        const struct content *b = contents_find(&lists[SIDE_B], a);
        json_t *entry = b && (a->is_read || b->is_read) && a->kind != CONTENT_BLOCK
                            ? contents_compare(diff, a, b)
                            : NULL;
        if (!entry)
            continue;
        if (a->kind == CONTENT_TARGET)
            words_append(entry, ", before the draw");
        add_origins(diff, row, (const struct content *[]){a, b}, entry);
        json_array_append_new(inputs, entry);
    }
    finish_both(lists);
    return inputs;
}

static bool has_kind(const json_t *list, const char *kind) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        if (strcmp(state_text(json_array_get(list, i), "kind"), kind) == 0)
            return true;
    }
    return false;
}

static void describe_both(struct diff *diff, struct row row, json_t *pair) {
    json_t *contents = compare_inputs(diff, row), *outputs = compare_outputs(diff, row),
           *inputs = json_array(), *entry;
    json_t *const settings[SIDE_COUNT] = {settings_get(&diff->sides[SIDE_A], row.items[SIDE_A]),
                                          settings_get(&diff->sides[SIDE_B], row.items[SIDE_B])};
    size_t index, omitted = 0;
    settings_compare(settings, false, inputs);
    if (has_kind(contents, "vertices") ||
        (json_array_size(outputs) && !json_array_size(inputs) && !json_array_size(contents)))
        settings_compare(settings, true, inputs);
    for (; json_array_size(inputs) > MAX_INPUTS; omitted++)
        json_array_remove(inputs, json_array_size(inputs) - 1);
    json_array_extend(inputs, contents);
    json_array_foreach(inputs, index, entry) {
        settings_add_setters(diff, settings, entry);
    }
    json_object_update_new(pair, json_pack("{s:o,s:o,s:I}", "outputs", outputs, "inputs", inputs,
                                           "omitted_inputs", (json_int_t)omitted));
    json_decref(contents);
    json_decref(settings[SIDE_A]);
    json_decref(settings[SIDE_B]);
}

json_t *pair_describe(struct diff *diff, struct row row) {
    if (!side_survey(&diff->sides[SIDE_A]) || !side_survey(&diff->sides[SIDE_B]))
        return NULL;
    json_t *pair = json_object();
    for (int i = 0; i < SIDE_COUNT; i++) {
        const struct side *side = &diff->sides[i];
        json_object_set_new(pair, side_field(i),
                            row.items[i] == NO_PARTNER ? json_null()
                                                       : describe_draw(side->capture, side->frame,
                                                                       (uint32_t)row.items[i]));
    }
    if (row_is_pair(row))
        describe_both(diff, row, pair);
    else
        json_object_update_new(pair, json_pack("{s:o,s:[],s:i}", "outputs",
                                               compare_with_before(diff, row), "inputs",
                                               "omitted_inputs", 0));
    return pair;
}

json_t *pair_describe_row(struct diff *diff, const struct bytes *rows, size_t index) {
    const struct row *all = ARRAY_OF(struct row, *rows);
    json_t *pair = pair_describe(diff, all[index]);
    if (row_is_pair(all[index]))
        return pair;
    int other = !row_side(all[index]);
    while (index && all[index].items[other] == NO_PARTNER)
        index--;
    json_object_set_new(pair, "follows", side_place(&diff->sides[other], all[index].items[other]));
    return pair;
}
