#include "inspector/client/times.h"
#include <string.h>

/* A later server's rows may be longer. */
static bool narrow_rows(struct reply *reply, const char *stride_field, size_t size) {
    size_t stride = (size_t)field_integer(reply->result, stride_field);
    if (stride < size)
        return false;
    size_t count = reply->payload_size / stride;
    for (size_t i = 0; stride > size && i < count; i++)
        memmove(reply->payload + i * size, reply->payload + i * stride, size);
    reply->payload_size = count * size;
    return true;
}

static int count_rows_before(const struct reply *profile, int kind) {
    const struct profile_row *rows = (const void *)profile->payload;
    int low = 0, high = (int)(profile->payload_size / sizeof *rows);
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (rows[middle].kind < kind)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const struct profile_row *profile_rows(const struct reply *profile, enum row_kind kind,
                                       int *count) {
    int first = count_rows_before(profile, (int)kind);
    *count = count_rows_before(profile, (int)kind + 1) - first;
    return *count ? (const struct profile_row *)profile->payload + first : NULL;
}

const char *times_text(const struct reply *reply, int32_t index) {
    const char *text =
        json_string_value(json_array_get(json_object_get(reply->result, "texts"), (size_t)index));
    return text ? text : "";
}

static bool digest_times(struct reply *reply) {
    int count;
    if (!narrow_rows(reply, "row_bytes", sizeof(struct profile_row)))
        return false;
    const struct profile_row *rows = profile_rows(reply, ROW_DRAW, &count);
    size_t size = sizeof(struct draw_times) + (size_t)count * sizeof(struct draw_time);
    struct draw_times *times = reply->data = calloc(1, size);
    if (!times)
        return false;
    reply->cost += size;
    double start = 0;
    for (int i = 0; i < count; i++) {
        times->draws[times->count++] = (struct draw_time){start, rows[i].median, rows[i].spread};
        times->longest = rows[i].median > times->longest ? rows[i].median : times->longest;
        start += rows[i].median;
    }
    return true;
}

static bool digest_timeline(struct reply *reply) {
    const json_t *track;
    size_t index;
    if (!narrow_rows(reply, "span_bytes", sizeof(struct span)))
        return false;
    size_t left = reply->payload_size / sizeof(struct span);
    json_array_foreach(json_object_get(reply->result, "tracks"), index, track) {
        if ((size_t)field_integer(track, "spans") > left)
            return false;
        left -= (size_t)field_integer(track, "spans");
    }
    return true;
}

const struct digest draw_times_digest = {digest_times, free};
const struct digest timeline_digest = {digest_timeline, free};
