#include "inspector/client/draw_list.h"
#include <malloc.h>
#include <string.h>

/* As JSON, 100,000 draws take hundreds of megabytes, which malloc would keep. */
static void discard_draws(struct reply *reply) {
    json_object_del(reply->result, "draws");
    malloc_trim(0);
}

const char *draw_list_text(const struct draw_list *list, int32_t index) {
    const char *text = json_string_value(json_array_get(list->texts, (size_t)index));
    return text ? text : "";
}

/* A later server's rows may be longer. */
static bool digest_tree(struct reply *reply) {
    size_t stride = (size_t)field_integer(reply->result, "row_bytes");
    struct draw_list *list =
        stride < sizeof(struct draw_row) ? NULL : (reply->data = malloc(sizeof *list));
    if (!list)
        return false;
    *list = (struct draw_list){
        (struct draw_row *)reply->payload, (int)(reply->payload_size / stride),
        (int)field_integer(reply->result, "draws"), json_object_get(reply->result, "texts")};
    for (int i = 0; i < list->row_count; i++)
        memmove(&list->rows[i], reply->payload + (size_t)i * stride, sizeof *list->rows);
    return true;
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

const struct digest draw_list_digest = {digest_tree, free};
const struct digest draw_times_digest = {digest_times, free};

double draw_times_sum(const struct draw_times *times, int first, int last) {
    if (!times || first < 0 || last < first || last >= times->count)
        return 0;
    return times->draws[last].start + times->draws[last].median - times->draws[first].start;
}
