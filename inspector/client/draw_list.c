#include "inspector/client/draw_list.h"
#include <string.h>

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

const struct digest draw_list_digest = {digest_tree, free};

double draw_times_sum(const struct draw_times *times, int first, int last) {
    if (!times || first < 0 || last < first || last >= times->count)
        return 0;
    return times->draws[last].start + times->draws[last].median - times->draws[first].start;
}
