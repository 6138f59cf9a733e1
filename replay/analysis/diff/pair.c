#include "replay/analysis/diff/pair.h"
#include "replay/analysis/diff/settings.h"
#include "replay/query/describe.h"

#define MAX_INPUTS 200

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

static void compare_outputs(struct diff *diff, struct row row, struct bytes *outputs) {
    struct bytes lists[SIDE_COUNT] = {0};
    list_both(diff, row, false, lists);
    EACH_OF (const struct content, a, lists[SIDE_A]) {
        const struct content *b = contents_find(&lists[SIDE_B], a);
        struct difference difference;
        if (b && (a->is_written || b->is_written) && contents_compare(diff, a, b, &difference))
            bytes_append(outputs, &difference, sizeof difference);
    }
    finish_both(lists);
}

/* What one draw changes, in the first piece of each output. */
static void compare_with_before(struct diff *diff, struct row row, struct bytes *outputs) {
    struct side *side = &diff->sides[row_side(row)];
    int32_t draw = row.items[row_side(row)];
    struct bytes list = {0};
    struct difference difference;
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
            if (was_read && is_after && content->is_written &&
                pieces_compare(diff, content, pieces[i], NULL, &difference))
                bytes_append(outputs, &difference, sizeof difference);
        }
    }
    diff->unread += !was_read;
    for (size_t i = 0; pieces && i < 2 * count; i++)
        bytes_finish(&pieces[i / 2][i % 2].data);
    free(pieces);
    bytes_finish(&list);
}

bool pair_outputs_differ(struct diff *diff, struct row row) {
    struct bytes outputs = {0};
    (row_is_pair(row) ? compare_outputs : compare_with_before)(diff, row, &outputs);
    bool differs = outputs.size;
    diff->has_failed |= outputs.failed;
    differences_finish(&outputs);
    return differs;
}

bool pair_attachment_differs(struct diff *diff, struct row row, const char *attachment) {
    struct bytes lists[SIDE_COUNT] = {0};
    struct content like = {CONTENT_TARGET, .levels = 0};
    snprintf(like.name, sizeof like.name, "%s", attachment);
    list_both(diff, row, false, lists);
    const struct content *a = contents_find(&lists[SIDE_A], &like),
                         *b = contents_find(&lists[SIDE_B], &like);
    bool differs = a && b && contents_compare(diff, a, b, &(struct difference){0});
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

/* A uniform block is left to the settings, which have its members by name. */
static void compare_inputs(struct diff *diff, struct row row, struct bytes *inputs) {
    struct bytes lists[SIDE_COUNT] = {0};
    list_both(diff, row, true, lists);
    EACH_OF (const struct content, a, lists[SIDE_A]) {
        const struct content *b = contents_find(&lists[SIDE_B], a), *both[SIDE_COUNT] = {a, b};
        struct difference difference;
        if (!b || (!a->is_read && !b->is_read) || a->kind == CONTENT_BLOCK ||
            !contents_compare(diff, a, b, &difference))
            continue;
        difference.has_contents = true;
        for (int i = 0; i < SIDE_COUNT; i++) {
            struct side *side = &diff->sides[i];
            difference.resources[i] =
                content_resource(side, both[i], side_call(side, row.items[i]));
            difference.writers[i] =
                find_writer(side, row.items[i], both[i], difference.resources[i]);
        }
        bytes_append(inputs, &difference, sizeof difference);
    }
    finish_both(lists);
}

static bool has_kind(const struct bytes *list, const char *kind) {
    EACH_OF (const struct difference, difference, *list) {
        if (difference_is_of(difference, kind))
            return true;
    }
    return false;
}

static void compare_both(struct diff *diff, struct pair *pair) {
    struct settings settings[SIDE_COUNT] = {0};
    struct bytes contents = {0}, *inputs = &pair->inputs;
    compare_inputs(diff, pair->row, &contents);
    compare_outputs(diff, pair->row, &pair->outputs);
    for (int i = 0; i < SIDE_COUNT; i++)
        settings_read(&diff->sides[i], pair->row.items[i], &settings[i]);
    settings_compare(diff, settings, false, inputs);
    if (has_kind(&contents, "vertices") || (pair->outputs.size && !inputs->size && !contents.size))
        settings_compare(diff, settings, true, inputs);
    for (; ARRAY_COUNT(struct difference, *inputs) > MAX_INPUTS; pair->omitted_inputs++) {
        inputs->size -= sizeof(struct difference);
        bytes_finish(&((struct difference *)(inputs->data + inputs->size))->lines);
    }
    bytes_append(inputs, contents.data, contents.size);
    EACH_OF (struct difference, input, *inputs) {
        input->is_input = true;
        for (int i = 0; i < SIDE_COUNT; i++)
            input->setters[i] = settings_setter(&settings[i], input);
    }
    diff->has_failed |= contents.failed;
    bytes_finish(&contents);
    for (int i = 0; i < SIDE_COUNT; i++)
        settings_finish(&settings[i]);
}

struct pair pair_compare(struct diff *diff, const struct row *rows, size_t index) {
    if (!side_usage(&diff->sides[SIDE_A]) || !side_usage(&diff->sides[SIDE_B]))
        return (struct pair){0};
    struct pair pair = {{diff->sides[SIDE_A].frame, diff->sides[SIDE_B].frame}, .row = rows[index]};
    if (row_is_pair(pair.row)) {
        compare_both(diff, &pair);
    } else {
        int other = !row_side(pair.row);
        compare_with_before(diff, pair.row, &pair.outputs);
        while (index && rows[index].items[other] == NO_PARTNER)
            index--;
        pair.follows = rows[index].items[other];
    }
    diff->has_failed |= pair.outputs.failed || pair.inputs.failed;
    return pair;
}

json_t *pair_describe(const struct diff *diff, const struct pair *pair) {
    if (!pair_exists(pair))
        return json_null();
    json_t *answer = json_object();
    for (int i = 0; i < SIDE_COUNT; i++)
        json_object_set_new(answer, side_field(i),
                            pair->row.items[i] == NO_PARTNER
                                ? json_null()
                                : describe_draw(diff->sides[i].capture, pair->frames[i],
                                                (uint32_t)pair->row.items[i]));
    json_object_update_new(
        answer,
        json_pack("{s:o,s:o,s:I,s:o*}", "outputs", differences_describe(diff, &pair->outputs),
                  "inputs", differences_describe(diff, &pair->inputs), "omitted_inputs",
                  (json_int_t)pair->omitted_inputs, "follows",
                  row_is_pair(pair->row)
                      ? NULL
                      : side_place(pair->frames[!row_side(pair->row)], pair->follows)));
    return answer;
}

void pair_finish(struct pair *pair) {
    differences_finish(&pair->outputs);
    differences_finish(&pair->inputs);
    *pair = (struct pair){0};
}
