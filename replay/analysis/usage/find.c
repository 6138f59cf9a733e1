/* "find": the next or the previous call of some kind. */
#include "replay/query/describe.h"
#include "replay/analysis/usage/search.h"
#include "replay/analysis/usage/usage.h"
#include <strings.h>

struct hunt {
    struct workspace *workspace;
    const struct capture *capture;
    uint32_t resource, role;
};

static bool is_any_call(struct hunt *hunt, uint32_t call) {
    return !capture_call(hunt->capture, call)->is_own;
}

static bool is_draw(struct hunt *hunt, uint32_t call) {
    return capture_draw_of(hunt->capture, call);
}

static bool is_error(struct hunt *hunt, uint32_t index) {
    const struct stored_call *call = capture_call(hunt->capture, index);
    return !call->is_own && (capture_gl_error(hunt->capture, index) || !call->outputs);
}

static bool ends_pass(struct hunt *hunt, uint32_t call) {
    const struct usage *usage = usage_known(hunt->workspace);
    const struct draw *draw = capture_draw_of(hunt->capture, call);
    size_t index = draw ? (size_t)(draw - ARRAY_OF(struct draw, hunt->capture->draws)) : 0;
    return draw && usage_pass(usage, usage_draw(usage, index)->pass)->last_draw == index;
}

/* Each range of frames saves an object afresh. */
static bool is_same_object(const struct resource *a, const struct resource *b) {
    return a == b || (a->range_start != b->range_start && a->kind == b->kind &&
                      a->name == b->name && a->group == b->group);
}

static bool has_use(struct hunt *hunt, uint32_t call, bool (*is_wanted)(int role)) {
    const struct usage *usage = usage_known(hunt->workspace);
    for (const struct resource_use *end, *use = usage_uses_of(usage, call, &end); use < end;
         use++) {
        hunt->role = use->role;
        if (is_same_object(usage_resource(usage, use->resource),
                           usage_resource(usage, hunt->resource)) &&
            (!is_wanted || is_wanted(use->role)))
            return true;
    }
    return false;
}

static bool is_use(struct hunt *hunt, uint32_t call) {
    return has_use(hunt, call, NULL);
}

static bool is_read(struct hunt *hunt, uint32_t call) {
    return has_use(hunt, call, usage_role_reads);
}

static bool is_write(struct hunt *hunt, uint32_t call) {
    return has_use(hunt, call, usage_role_writes);
}

static const struct goal {
    const char *name;
    bool (*is_met)(struct hunt *hunt, uint32_t call);
    bool needs_usage, needs_resource;
} goals[] = {
    {"call", is_any_call, false, false}, {"draw", is_draw, false, false},
    {"pass", ends_pass, true, false},    {"error", is_error, false, false},
    {"use", is_use, true, true},         {"read", is_read, true, true},
    {"write", is_write, true, true},
};

static const struct goal *choose_goal(struct workspace *workspace) {
    const char *name = query_text(workspace, "to");
    for (size_t i = 0; name && i < COUNT_OF(goals); i++) {
        if (strcasecmp(name, goals[i].name) == 0)
            return &goals[i];
    }
    query_fail(workspace, "say what to find: call, draw, pass, error, use, read or write.");
    return NULL;
}

/* Without a draw or a call, the whole of the frame lies ahead. */
static uint32_t find_start(struct workspace *workspace, bool is_backward) {
    const struct capture *capture = workspace->capture;
    const struct frame *frame = query_frame(workspace);
    if (!frame)
        return NO_CALL;
    if (query_has(workspace, "draw") || query_has(workspace, "call"))
        return query_last_call(workspace, frame);
    if (is_backward && !query_has(workspace, "frame"))
        frame += ARRAY_COUNT(struct frame, capture->frames) - 1;
    return is_backward ? frame->end_call : frame->first_call;
}

json_t *query_find(struct workspace *workspace) {
    const struct capture *capture = workspace->capture;
    const struct goal *goal = choose_goal(workspace);
    struct hunt hunt = {workspace, capture, .resource = NO_RESOURCE};
    bool is_backward = query_is_true(workspace, "backward"),
         wraps = query_is_true(workspace, "wrap");
    uint32_t start = goal ? find_start(workspace, is_backward) : NO_CALL, found = NO_CALL, role = 0;
    int64_t total = (int64_t)ARRAY_COUNT(struct stored_call, capture->calls),
            wanted = query_number(workspace, "count", 1), count = 0;
    if (start == NO_CALL || !search_begin(workspace) ||
        (goal->needs_usage && !usage_get(workspace)))
        return NULL;
    uint32_t near = start - (start && is_backward && !query_has(workspace, "draw") &&
                             !query_has(workspace, "call"));
    if (goal->needs_resource && (hunt.resource = usage_requested(workspace, near)) == NO_RESOURCE)
        return NULL;
    for (int64_t step = 1; step <= total && count < wanted; step++) {
        int64_t call = start + (is_backward ? -step : step);
        if (!wraps && (call < 0 || call >= total))
            break;
        uint32_t index = (uint32_t)((call + total) % total);
        if (goal->is_met(&hunt, index) && capture_frame_of(capture, index) &&
            search_matches(workspace, index)) {
            found = index;
            role = hunt.role;
            count++;
        }
    }
    json_t *call = found == NO_CALL ? json_null() : query_describe_located(workspace, found);
    if (found != NO_CALL && goal->needs_resource)
        json_object_update_new(call, json_pack("{s:s,s:b}", "role", usage_role_name((int)role),
                                               "across_gap",
                                               capture_frame_of(capture, found)->range_start !=
                                                   capture_frame_of(capture, near)->range_start));
    return json_pack("{s:o,s:I,s:o}", "found", call, "count", (json_int_t)count, "object",
                     usage_describe(usage_known(workspace), hunt.resource));
}
