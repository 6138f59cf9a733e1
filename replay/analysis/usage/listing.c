/* "survey", a page of draws with all that is known of them, and "search", the calls that match. */
#include "replay/player/activity.h"
#include "replay/query/describe.h"
#include "replay/analysis/usage/search.h"
#include "replay/analysis/usage/usage.h"

#define DEFAULT_PAGE 1000

static json_t *describe_uses(const struct usage *usage, uint32_t call, bool (*is_listed)(int)) {
    json_t *list = json_array();
    for (const struct resource_use *end, *use = usage_uses_of(usage, call, &end); use < end;
         use++) {
        if (use->role == USE_PROGRAM || !is_listed(use->role))
            continue;
        json_t *object = usage_describe(usage, use->resource);
        json_object_set_new(object, "role", json_string(usage_role_name(use->role)));
        json_array_append_new(list, object);
    }
    return list;
}

static json_t *describe_usage_of(struct workspace *workspace, const struct frame *frame,
                                 uint32_t number, uint32_t call) {
    const struct usage *usage = usage_known(workspace);
    const struct draw_usage *draw = usage_draw(usage, frame->first_draw + number);
    json_t *answer = describe_draw(workspace->capture, frame, number);
    json_object_update_new(answer,
                           json_pack("{s:I,s:O?,s:o,s:o,s:o,s:o,s:o}", "pass",
                                     (json_int_t)usage_pass(usage, draw->pass)->number, "label",
                                     draw->label, "program", usage_describe(usage, draw->program),
                                     "vertices", describe_count(draw->vertices), "instances",
                                     describe_count(draw->instances), "reads",
                                     describe_uses(usage, call, usage_role_reads), "writes",
                                     describe_uses(usage, call, usage_role_writes)));
    return answer;
}

json_t *query_survey(struct workspace *workspace) {
    const struct frame *frame = query_frame(workspace);
    const struct usage *usage = frame && search_begin(workspace) ? usage_get(workspace) : NULL;
    int64_t number = query_number(workspace, "first", 0),
            room = query_number(workspace, "count", DEFAULT_PAGE), listed_pass = -1;
    if (!usage)
        return NULL;
    json_t *draws = json_array(), *passes = json_array();
    for (; number < frame->draw_count; number++) {
        size_t index = frame->first_draw + (size_t)number;
        uint32_t call = ARRAY_OF(struct draw, workspace->capture->draws)[index].call,
                 pass = usage_draw(usage, index)->pass;
        if (!search_matches(workspace, call))
            continue;
        if (!room--)
            break;
        if (pass != listed_pass)
            json_array_append_new(passes, usage_describe_pass(usage, frame, pass));
        listed_pass = pass;
        json_array_append_new(draws, describe_usage_of(workspace, frame, (uint32_t)number, call));
    }
    return json_pack("{s:o,s:o,s:o}", "draws", draws, "passes", passes, "next",
                     number < frame->draw_count ? json_integer(number) : json_null());
}

json_t *query_search(struct workspace *workspace) {
    const struct frame *frame = query_frame(workspace);
    if (!frame || !search_begin(workspace))
        return NULL;
    for (uint32_t call = frame->first_call; call < frame->end_call; call++) {
        activity_note_done(call - frame->first_call, frame->end_call - frame->first_call);
        if (!capture_call(workspace->capture, call)->is_own && search_matches(workspace, call))
            bytes_append(&workspace->payload, &call, sizeof call);
    }
    return workspace->payload.failed
               ? NULL
               : json_pack("{s:I,s:I}", "frame", (json_int_t)frame->number, "matches",
                           (json_int_t)ARRAY_COUNT(uint32_t, workspace->payload));
}
