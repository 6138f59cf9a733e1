#include "replay/file/list_runs.h"
#include "core/gl/list_calls.h"
#include <stdlib.h>

/* Calls that replay leaves out part nothing, unless they stand for lists or their bounds. */
static bool joins(const struct call_info *info, int *pushed) {
    if (!info || info->id == CALL_glNewList || info->id == CALL_glEndList ||
        info->canonical == CALL_glPushGroupMarkerEXT || info->canonical == CALL_glPopGroupMarkerEXT)
        return false;
    if (info->flags & CALL_NOT_REPLAYED)
        return !(info->flags & (CALL_MULTI_DRAW | CALL_WINDOW_SYSTEM));
    return list_calls_may_join(info, pushed);
}

static bool is_listed(struct capture *capture, uint32_t block, struct decoded_call *decoded) {
    return capture_decode(capture, block, 0, decoded) && decoded->call.args[4].u;
}

static bool has_blocks(const struct capture *capture) {
    EACH_OF (const struct signature, signature, capture->signatures) {
        if (signature->info == &call_table[CALL_glBeginEnd])
            return true;
    }
    return false;
}

void list_runs_find(struct capture *capture, struct bytes *runs) {
    uint32_t count = (uint32_t)ARRAY_COUNT(struct stored_call, capture->calls);
    const struct stored_call *opener = NULL;
    struct list_run run = {.last_block = NO_CALL};
    struct decoded_call decoded = {0};
    int pushed = 0;
    if (!has_blocks(capture))
        return;
    for (; run.end <= count; run.end++) {
        const struct stored_call *stored = capture_call(capture, run.end);
        const struct call_info *info =
            run.end < count ? capture_signature(capture, run.end)->info : NULL;
        if (info && info->id == CALL_glBeginEnd && is_listed(capture, run.end, &decoded)) {
            run.last_block = run.end;
            run.is_executed =
                opener && opener->context == stored->context && opener->group == stored->group;
        } else if (!joins(info, &pushed)) {
            if (run.last_block != NO_CALL)
                bytes_append(runs, &run, sizeof run);
            run = (struct list_run){run.end + 1, run.end, .last_block = NO_CALL};
            pushed = 0;
        }
        if (info && (info->id == CALL_glNewList || info->id == CALL_glEndList) && !stored->error)
            opener = info->id == CALL_glNewList ? stored : NULL;
    }
    decoded_call_finish(&decoded);
}

static int compare_with_run(const void *key, const void *item) {
    uint32_t call = *(const uint32_t *)key;
    const struct list_run *run = item;
    return call < run->first ? -1 : call >= run->end;
}

const struct list_run *list_runs_at(const struct bytes *runs, uint32_t call) {
    return runs->size ? bsearch(&call, runs->data, ARRAY_COUNT(struct list_run, *runs),
                                sizeof(struct list_run), compare_with_run)
                      : NULL;
}
