#include "inspector/client/times.h"
#include "inspector/client/bisect.h"

static double kind_at(const void *rows, int index) {
    return ((const struct profile_row *)rows)[index].kind;
}

const struct profile_row *profile_rows(const struct reply *profile, enum row_kind kind,
                                       int *count) {
    int end = (int)(profile->payload_size / sizeof(struct profile_row)),
        first = bisect(kind_at, profile->payload, 0, end, kind);
    *count = bisect(kind_at, profile->payload, first, end, kind + 1) - first;
    return *count ? (const struct profile_row *)profile->payload + first : NULL;
}

static bool digest_times(struct reply *reply) {
    int count;
    if (!rows_narrow(reply, "row_bytes", sizeof(struct profile_row)))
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
    if (!rows_narrow(reply, "span_bytes", sizeof(struct span)))
        return false;
    size_t left = reply->payload_size / sizeof(struct span);
    FOR_EACH (track, reply->result, "tracks") {
        if ((size_t)field_integer(track, "spans") > left)
            return false;
        left -= (size_t)field_integer(track, "spans");
    }
    return true;
}

const struct digest draw_times_digest = {digest_times, free};
const struct digest timeline_digest = {digest_timeline, free};
