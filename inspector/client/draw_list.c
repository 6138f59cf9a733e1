#include "inspector/client/draw_list.h"
#include <malloc.h>
#include <string.h>

/* Deeper groups are not listed. */
#define MAX_DEPTH 64

/* As JSON, 100,000 draws take hundreds of megabytes, which malloc would keep. */
static void discard_draws(struct reply *reply) {
    json_object_del(reply->result, "draws");
    malloc_trim(0);
}

static size_t group_depth(const json_t *draw) {
    size_t depth = json_array_size(json_object_get(draw, "groups"));
    return depth < MAX_DEPTH ? depth : MAX_DEPTH;
}

/* How many groups, from the outermost, a draw shares with the one before it. */
static size_t shared_depth(const json_t *draws, size_t index) {
    const json_t *draw = json_array_get(draws, index), *groups = json_object_get(draw, "groups"),
                 *before =
                     index ? json_object_get(json_array_get(draws, index - 1), "groups") : NULL;
    size_t depth = 0;
    while (depth < group_depth(draw) &&
           json_equal(json_array_get(groups, depth), json_array_get(before, depth)))
        depth++;
    return depth;
}

static void describe_amount(struct draw_row *row, const json_t *arguments) {
    const json_t *count = json_object_get(arguments, "count"),
                 *instances = json_object_get(arguments, "instancecount");
    if (json_is_integer(count) && json_is_integer(instances))
        snprintf(row->amount, sizeof row->amount, "%d × %d", (int)json_integer_value(count),
                 (int)json_integer_value(instances));
    else if (json_is_integer(count))
        snprintf(row->amount, sizeof row->amount, "%d", (int)json_integer_value(count));
}

static struct draw_row *add_row(struct reply *reply, const char *text, size_t draw, size_t depth) {
    struct draw_list *list = reply->data;
    struct draw_row *row = &list->rows[list->row_count++];
    row->text = strdup(text ? text : "");
    row->draw = row->last_draw = (int)draw;
    row->depth = (int)depth;
    reply->cost += sizeof *row + (row->text ? strlen(row->text) : 0);
    return row->text ? row : NULL;
}

static bool digest_draws(struct reply *reply) {
    const json_t *draws = json_object_get(reply->result, "draws");
    size_t count = json_array_size(draws), rows = count;
    struct draw_row *open_groups[MAX_DEPTH];
    for (size_t i = 0; i < count; i++)
        rows += group_depth(json_array_get(draws, i)) - shared_depth(draws, i);
    struct draw_list *list = reply->data = calloc(1, sizeof *list);
    if (!list)
        return false;
    list->rows = calloc(rows + 1, sizeof *list->rows);
    list->row_of_draw = calloc(count + 1, sizeof *list->row_of_draw);
    if (!list->rows || !list->row_of_draw)
        return false;
    reply->cost = 0;
    for (size_t i = 0, open_count = 0; i < count; i++) {
        const json_t *draw = json_array_get(draws, i), *groups = json_object_get(draw, "groups");
        size_t shared = shared_depth(draws, i), depth = group_depth(draw);
        for (open_count = shared < open_count ? shared : open_count; open_count < depth;) {
            struct draw_row *group = add_row(
                reply, json_string_value(json_array_get(groups, open_count)), i, open_count);
            if (!group)
                return false;
            group->is_group = true;
            open_groups[open_count++] = group;
        }
        for (size_t level = 0; level < open_count; level++)
            open_groups[level]->last_draw = (int)i;
        list->row_of_draw[list->draw_count++] = list->row_count;
        struct draw_row *row = add_row(reply, field_text(draw, "text"), i, depth);
        if (!row)
            return false;
        row->has_error = *field_text(draw, "error");
        describe_amount(row, json_object_get(draw, "arguments"));
    }
    discard_draws(reply);
    return true;
}

static void destroy_draws(void *data) {
    struct draw_list *list = data;
    for (int i = 0; i < list->row_count; i++)
        free(list->rows[i].text);
    free(list->rows);
    free(list->row_of_draw);
    free(list);
}

static bool digest_times(struct reply *reply) {
    const json_t *draws = json_object_get(reply->result, "draws");
    size_t count = json_array_size(draws);
    reply->cost = sizeof(struct draw_times) + count * sizeof(struct draw_time);
    struct draw_times *times = reply->data = calloc(1, reply->cost);
    if (!times)
        return false;
    double start = 0;
    for (size_t i = 0; i < count; i++) {
        const json_t *draw = json_array_get(draws, i);
        float median = (float)json_number_value(json_object_get(draw, "median_us")),
              spread = (float)json_number_value(json_object_get(draw, "spread_us"));
        times->draws[times->count++] = (struct draw_time){start, median, spread};
        times->longest = median > times->longest ? median : times->longest;
        start += median;
    }
    discard_draws(reply);
    return true;
}

const struct digest draw_list_digest = {digest_draws, destroy_draws};
const struct digest draw_times_digest = {digest_times, free};

double draw_times_sum(const struct draw_times *times, int first, int last) {
    if (!times || first < 0 || last < first || last >= times->count)
        return 0;
    return times->draws[last].start + times->draws[last].median - times->draws[first].start;
}
