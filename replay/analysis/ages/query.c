/* "ages": how old the contents of each sampled texture are when the frame is shown. */
#include "core/base/duration.h"
#include "core/base/text.h"
#include "replay/analysis/ages/fills.h"
#include "replay/query/describe.h"

/* Of a longer chain, the steps before its origin are left out. */
#define MAX_STEPS 8

static const char *const kind_names[FILL_KIND_COUNT] = {"earlier", "upload", "copy",   "draw",
                                                        "store",   "map",    "outside"};

struct asking {
    struct workspace *workspace;
    const struct fills *fills;
    const struct frame *frame;
};

static json_t *describe_age(const struct asking *asking, const struct fill *fill) {
    const struct timed_frame *shown =
        frame_times_find(&asking->fills->times, asking->frame->number);
    return shown && asking->frame->is_complete && fill->time
               ? json_real(microseconds_of(shown->end) - microseconds_of(fill->time))
               : json_null();
}

/* Null where no call of the program's did it. */
static json_t *describe_maker(const struct asking *asking, const struct fill *fill) {
    return fill->kind == FILL_EARLIER ||
                   capture_call(asking->workspace->capture, fill->call)->is_own
               ? json_null()
               : query_describe_located(asking->workspace, fill->call);
}

static json_t *describe_step(const struct asking *asking, const struct fill *fill) {
    const json_t *facts = usage_resource(asking->fills->usage, fill->resource)->description;
    return json_pack("{s:s,s:o,s:o,s:O?,s:I,s:o,s:b}", "how", kind_names[fill->kind], "object",
                     usage_describe(asking->fills->usage, fill->resource), "by",
                     describe_maker(asking, fill), "writer",
                     fill->kind == FILL_OUTSIDE ? json_object_get(facts, "origin") : NULL, "frame",
                     (json_int_t)fill->frame, "before_swap_us", describe_age(asking, fill), "exact",
                     fill->is_exact);
}

static json_t *describe_steps(const struct asking *asking, uint32_t number) {
    json_t *steps = json_array();
    for (int count = 1; number; count++) {
        const struct fill *fill = fill_at(asking->fills, number);
        json_array_append_new(steps, describe_step(asking, fill));
        number = fill->source && count == MAX_STEPS - 1 ? fill->origin : fill->source;
    }
    return steps;
}

static void put_step(struct bytes *text, const json_t *step) {
    const json_t *by = json_object_get(step, "by");
    const char *what = field_is_true(by, "is_draw") ? "draw" : "call";
    if (field_is(step, "how", "earlier")) {
        text_append(text, "before the captured frames");
        return;
    }
    if (json_is_object(by))
        text_append(text, "%sby %s %lld, %s,",
                    field_is(step, "how", "store") ? "at the latest " : "", what,
                    (long long)field_integer(by, what), field_or_empty(by, "name"));
    else if (field_is(step, "how", "map"))
        text_append(text, "through a persistent map");
    else if (field_text(step, "writer"))
        text_append(text, "from outside GL (%s)", field_text(step, "writer"));
    else
        text_append(text, "from outside GL");
    text_append(text, " in frame %lld%s", (long long)field_integer(step, "frame"),
                field_is_true(step, "exact") || json_is_object(by) ? "" : " or sooner");
}

static void put_steps(struct bytes *text, const json_t *age) {
    const json_t *step;
    FOR_EACH (step, age, "steps") {
        const json_t *object = json_object_get(step, "object");
        if (step_index)
            text_append(text, ", from %s %lld. That was filled ", field_or_empty(object, "kind"),
                        (long long)field_integer(object, "name"));
        else
            text_append(text, "Filled ");
        put_step(text, step);
    }
}

static void add_words(json_t *age, bool is_settled) {
    struct bytes summary = {0}, sentence = {0};
    long long late = field_integer(age, "frames_late");
    const char *bound = field_is_true(age, "exact") ? "" : "at least ";
    put_steps(&sentence, age);
    if (late)
        text_append(&summary, "%s%lld frame%s late", bound, late, late == 1 ? "" : "s");
    else
        text_append(&summary, *bound ? "of this frame or older" : "of this frame");
    if (!is_settled)
        text_append(&sentence, ". It is %s", text_of(&summary));
    if (json_is_real(json_object_get(age, "before_swap_us"))) {
        struct duration_text time = duration_text(field_number(age, "before_swap_us"));
        text_append(&summary, ", %s", time.text);
        text_append(&sentence, ", and %s%s old at the swap", bound, time.text);
    }
    text_append(&sentence, ".");
    /* Most textures are loaded once, and are not late for that. */
    json_object_set_new(
        age, "summary",
        describe_text(is_settled ? "not written in these frames" : text_of(&summary)));
    json_object_set_new(age, "sentence", describe_text(text_of(&sentence)));
    bytes_finish(&summary);
    bytes_finish(&sentence);
}

static json_t *describe_sampling(const struct asking *asking, const struct sampling *sampling) {
    const struct fill *origin =
        fill_at(asking->fills, fill_at(asking->fills, sampling->fill)->origin);
    json_t *age = usage_describe(asking->fills->usage, sampling->resource);
    json_object_update_new(
        age,
        json_pack(
            "{s:I,s:i,s:I,s:o,s:b,s:o}", "draw",
            (json_int_t)query_draw_until(asking->workspace->capture, asking->frame, sampling->call),
            "draw_count", 0, "frames_late", (json_int_t)asking->frame->number - origin->frame,
            "before_swap_us", describe_age(asking, origin), "exact", origin->is_exact, "steps",
            describe_steps(asking, sampling->fill)));
    add_words(age, fill_at(asking->fills, sampling->fill)->kind == FILL_EARLIER);
    return age;
}

/* Draws that sample the same contents share an entry. */
static json_t *describe_between(const struct asking *asking, uint32_t first_call,
                                uint32_t end_call) {
    json_t *list = json_array();
    struct map known = {0};
    EACH_OF (const struct sampling, sampling, asking->fills->samplings) {
        uint64_t key = (uint64_t)sampling->resource << 32 | sampling->fill;
        if (sampling->call < first_call || sampling->call >= end_call)
            continue;
        json_t *age = map_get_pointer(&known, key);
        if (!age && json_array_append_new(list, age = describe_sampling(asking, sampling)) != 0)
            continue;
        map_put_pointer(&known, key, age);
        json_object_set_new(age, "draw_count", json_integer(field_integer(age, "draw_count") + 1));
    }
    map_finish(&known);
    return list;
}

static json_t *query_ages(struct workspace *workspace) {
    const struct frame *frame = query_frame(workspace);
    bool is_one = query_has(workspace, "draw") || query_has(workspace, "call");
    uint32_t call = frame && is_one ? query_last_call(workspace, frame) : 0;
    const struct fills *fills = frame && call != NO_CALL ? fills_get(workspace) : NULL;
    if (!fills)
        return NULL;
    const struct asking asking = {workspace, fills, frame};
    return json_pack("{s:I,s:o,s:o}", "frame", (json_int_t)frame->number, "textures",
                     is_one ? describe_between(&asking, call, call + 1)
                            : describe_between(&asking, frame->first_call, frame->end_call),
                     "notices", query_notices(workspace));
}

static const struct query queries[] = {{"ages", .run = query_ages}, {0}};

const struct feature ages_feature = {.queries = queries};
