#include "replay/file/list_runs.h"
#include "core/format/groups.h"
#include "core/gl/list_calls.h"
#include <stdlib.h>
#include <string.h>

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

static bool has_call(const struct capture *capture, enum call_id id) {
    EACH_OF (const struct signature, signature, capture->signatures) {
        if (signature->info == &call_table[id])
            return true;
    }
    return false;
}

/* `opener` is the glNewList of the open list, or NULL. */
static void follow_opener(const struct stored_call **opener, const struct stored_call *stored,
                          const struct call_info *info) {
    if (info && (info->id == CALL_glNewList || info->id == CALL_glEndList) && !stored->error)
        *opener = info->id == CALL_glNewList ? stored : NULL;
}

static bool is_executed(const struct stored_call *opener, const struct stored_call *stored) {
    return opener && opener->context == stored->context && opener->group == stored->group;
}

void list_runs_find(struct capture *capture, struct bytes *runs) {
    uint32_t count = (uint32_t)ARRAY_COUNT(struct stored_call, capture->calls);
    const struct stored_call *opener = NULL;
    struct list_run run = {.last_block = NO_CALL};
    struct decoded_call decoded = {0};
    int pushed = 0;
    if (!has_call(capture, CALL_glBeginEnd))
        return;
    for (; run.end <= count; run.end++) {
        const struct stored_call *stored = capture_call(capture, run.end);
        const struct call_info *info =
            run.end < count ? capture_signature(capture, run.end)->info : NULL;
        if (info && info->id == CALL_glBeginEnd && is_listed(capture, run.end, &decoded)) {
            run.last_block = run.end;
            run.is_executed = is_executed(opener, stored);
        } else if (!joins(info, &pushed)) {
            if (run.last_block != NO_CALL)
                bytes_append(runs, &run, sizeof run);
            run = (struct list_run){run.end + 1, run.end, .last_block = NO_CALL};
            pushed = 0;
        }
        follow_opener(&opener, stored, info);
    }
    decoded_call_finish(&decoded);
}

void list_runs_find_bitmaps(const struct capture *capture, struct bytes *runs) {
    const struct stored_call *opener = NULL;
    if (!has_call(capture, CALL_glBitmap))
        return;
    for (uint32_t call = 0; call < ARRAY_COUNT(struct stored_call, capture->calls); call++) {
        const struct stored_call *stored = capture_call(capture, call);
        const struct call_info *info = capture_signature(capture, call)->info;
        follow_opener(&opener, stored, info);
        if (info != &call_table[CALL_glBitmap])
            continue;
        const char *group =
            stored->group ? ARRAY_OF(struct debug_group, capture->groups)[stored->group].name : "";
        struct list_run run = {call, call + 1, call, is_executed(opener, stored)};
        if (run.is_executed || strncmp(group, GROUP_OF_LIST, strlen(GROUP_OF_LIST)) == 0)
            bytes_append(runs, &run, sizeof run);
    }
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
