#include "inspector/client/draw_list.h"
#include <string.h>

const char *rows_text(const struct reply *reply, int32_t index) {
    const char *text =
        json_string_value(json_array_get(json_object_get(reply->result, "texts"), (size_t)index));
    return text ? text : "";
}

bool rows_narrow(struct reply *reply, const char *stride_field, size_t size) {
    size_t stride = (size_t)field_integer(reply->result, stride_field);
    if (stride < size)
        return false;
    size_t count = reply->payload_size / stride;
    for (size_t i = 0; stride > size && i < count; i++)
        memmove(reply->payload + i * size, reply->payload + i * stride, size);
    reply->payload_size = count * size;
    return true;
}

static bool digest_tree(struct reply *reply) {
    struct draw_list *list = reply->data = malloc(sizeof *list);
    if (!list || !rows_narrow(reply, "row_bytes", sizeof(struct draw_row)))
        return false;
    *list = (struct draw_list){(struct draw_row *)reply->payload,
                               (int)(reply->payload_size / sizeof(struct draw_row)),
                               (int)field_integer(reply->result, "draws"), reply};
    return true;
}

const struct digest draw_list_digest = {digest_tree, free};

double draw_times_sum(const struct draw_times *times, int first, int last) {
    if (!times || first < 0 || last < first || last >= times->count)
        return 0;
    return times->draws[last].start + times->draws[last].median - times->draws[first].start;
}
