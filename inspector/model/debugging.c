#include "inspector/model/debugging.h"
#include "core/protocol/step_values.h"
#include "core/protocol/step_watch.h"

static void destroy_log(void *data) {
    struct debug_log *log = data;
    step_log_close(&log->steps);
    map_finish(&log->lines);
    bytes_finish(&log->barriers);
    free(log);
}

static bool digest_log(struct reply *reply) {
    struct debug_log *log = reply->data = calloc(1, sizeof *log);
    bool is_whole = log && step_log_open(&log->steps, reply->result);
    for (size_t step = 0; is_whole && step < log->steps.count; step++) {
        is_whole = map_put(&log->lines, (uint64_t)step_line(&log->steps, step), true);
        if (json_object_get(step_at(&log->steps, step), "shared"))
            bytes_append(&log->barriers, &step, sizeof step);
    }
    return is_whole && !log->barriers.failed;
}

static const struct digest log_digest = {digest_log, destroy_log};

const struct debug_log *debugging_log(const struct debugging *debugging) {
    return reply_result(debugging->reply) ? debugging->reply->data : NULL;
}

static const struct step_log *steps_of(const struct debugging *debugging) {
    return &debugging_log(debugging)->steps;
}

static void forget(json_t **kept) {
    json_decref(*kept);
    *kept = NULL;
}

static void note_move(struct debugging *debugging) {
    forget(&debugging->margin);
    forget(&debugging->variables);
    forget(&debugging->watched);
    debugging->moves++;
}

void debugging_finish(struct debugging *debugging) {
    note_move(debugging);
    forget(&debugging->invocation);
    forget(&debugging->watches);
    reply_release(debugging->reply);
    bytes_finish(&debugging->breakpoints);
}

void debugging_start(struct debugging *debugging, struct place place, json_t *invocation) {
    json_decref(debugging->invocation);
    debugging->invocation = invocation;
    debugging->place = place;
    debugging->is_loading = true;
    debugging->is_same_shader = debugging->seeks_not_finite = false;
    debugging->sought_line = 0;
}

void debugging_change(struct debugging *debugging, const char *field, json_t *value) {
    if (value)
        json_object_set_new(debugging->invocation, field, value);
    else
        json_object_del(debugging->invocation, field);
    debugging->is_loading = true;
}

struct request debugging_request(const struct debugging *debugging,
                                 const struct inspector *inspector, const char *query) {
    struct request request = inspector_request(inspector, query, debugging->place,
                                               strcmp(query, "step") == 0 ? &log_digest : NULL);
    const char *field;
    json_t *value;
    json_object_foreach(debugging->invocation, field, value)
        request_add(&request, "{s:O}", field, value);
    request.lane = LANE_EXPLAINING;
    request.activity = "Running the shader";
    request.compiles_long = true;
    return request;
}

static void say(struct debugging *debugging, bool is_bad, struct phrase news) {
    debugging->news = news;
    debugging->is_news_bad = is_bad;
}

void debugging_go(struct debugging *debugging, size_t step) {
    const struct step_log *log = steps_of(debugging);
    bool is_cut = field_is_true(log->answer, "is_cut"), is_last = step >= log->count - 1;
    debugging->earlier = debugging->now;
    debugging->now = is_last ? log->count - 1 : step;
    debugging->up = 0;
    say(debugging, is_last && is_cut,
        phrase_format(!is_last                                  ? ""
                      : is_cut                                  ? "The log is cut here"
                      : field_is_true(log->answer, "discarded") ? "The fragment is discarded"
                                                                : "The end of the shader"));
    note_move(debugging);
}

/* Another invocation, or the same one after an edit, goes on from about where the last one was. */
static void take_place(struct debugging *debugging, size_t step, int line) {
    const struct step_log *log = steps_of(debugging);
    if (step_line(log, step) != line)
        step = step_run_to_line(log, log->count - 1, line);
    debugging_go(debugging, step == NO_STEP ? 0 : step);
    debugging->earlier = debugging->now;
    if (line && step == NO_STEP)
        say(debugging, true, phrase_format("This invocation does not get to line %d", line));
}

static void stop_at_not_finite(struct debugging *debugging, size_t step) {
    struct bytes text = {0};
    debugging_go(debugging, step);
    step_append_leaf(&text, step_not_finite(step_at(steps_of(debugging), debugging->now)));
    say(debugging, true, phrase_format("This step gives %s", text_of(&text)));
    bytes_finish(&text);
}

/* The line may run many times before it goes wrong. */
static void seek_not_finite(struct debugging *debugging, int line) {
    const struct step_log *log = steps_of(debugging);
    size_t step = step_find_not_finite(log, 0);
    while (step != NO_STEP && step_line(log, step) != line)
        step = step_find_not_finite(log, step + 1);
    if (step != NO_STEP)
        stop_at_not_finite(debugging, step);
}

static void take_log(struct debugging *debugging, struct reply *reply) {
    const struct debug_log *old = debugging_log(debugging);
    if (old && debugging->is_same_shader)
        debugging->sought_line = step_line(&old->steps, debugging->now);
    if (!debugging->is_same_shader) {
        debugging->now = 0;
        if (!json_equal(json_object_get(reply_result(debugging->reply), "source"),
                        json_object_get(reply->result, "source")))
            debugging->breakpoints.size = 0;
    }
    reply_replace(&debugging->reply, reply);
    note_move(debugging);
    if (!reply->result)
        return;
    take_place(debugging, debugging->now, debugging->sought_line);
    if (debugging->seeks_not_finite)
        seek_not_finite(debugging, debugging->sought_line);
    debugging->is_same_shader = true;
    debugging->seeks_not_finite = false;
}

void debugging_update(struct debugging *debugging, struct inspector *inspector) {
    struct request request = debugging_request(debugging, inspector, "step");
    struct reply *reply = store_ask(inspector->store, &request);
    debugging->is_loading = !reply;
    if (reply && (reply != debugging->reply || (reply->result && !debugging->is_same_shader)))
        take_log(debugging, reply);
}

void debugging_move(struct debugging *debugging, enum step_move move, bool is_backwards) {
    struct bytes list = {0};
    EACH_OF (const struct breakpoint, each, debugging->breakpoints)
        bytes_append(&list, &(struct step_breakpoint){each->line, each->condition},
                     sizeof(struct step_breakpoint));
    struct step_stop stop = step_move(steps_of(debugging), debugging->now, move, is_backwards,
                                      ARRAY_OF(struct step_breakpoint, list),
                                      ARRAY_COUNT(struct step_breakpoint, list));
    debugging_go(debugging, stop.step);
    if (stop.breakpoint && error_is_set(&stop.error))
        say(debugging, true,
            phrase_format("The condition on line %d: %.400s", stop.breakpoint->line,
                          stop.error.text));
    else if (stop.breakpoint)
        say(debugging, false, phrase_format("The breakpoint on line %d", stop.breakpoint->line));
    else if (!stop.step)
        say(debugging, false, phrase_format("The start of the shader"));
    bytes_finish(&list);
}

void debugging_run_to_line(struct debugging *debugging, int line) {
    size_t step = step_run_to_line(steps_of(debugging), debugging->now, line);
    if (step == NO_STEP) {
        say(debugging, true,
            line ? phrase_format("This invocation runs nothing on line %d", line)
                 : phrase_format("First click the line to run to"));
        return;
    }
    debugging_go(debugging, step);
    if (step <= debugging->earlier)
        say(debugging, false,
            phrase_format("Line %d does not run again; this is its first time", line));
}

void debugging_find_not_finite(struct debugging *debugging) {
    const json_t *first = json_object_get(steps_of(debugging)->answer, "first_not_finite");
    if (json_is_integer(first))
        stop_at_not_finite(debugging, (size_t)json_integer_value(first));
    else
        say(debugging, false, phrase_format("No step has a NaN or an infinity"));
}

void debugging_choose_function(struct debugging *debugging, int up) {
    debugging->up = up;
    note_move(debugging);
}

struct step_place debugging_place(const struct debugging *debugging) {
    return step_place(steps_of(debugging), debugging->now, debugging->up);
}

struct breakpoint *debugging_breakpoint(const struct debugging *debugging, int line) {
    EACH_OF (struct breakpoint, each, debugging->breakpoints) {
        if (each->line == line)
            return each;
    }
    return NULL;
}

void debugging_toggle_breakpoint(struct debugging *debugging, int line) {
    struct bytes *list = &debugging->breakpoints;
    struct breakpoint *old = debugging_breakpoint(debugging, line);
    if (!old) {
        bytes_append(list, &(struct breakpoint){.line = line}, sizeof *old);
        return;
    }
    list->size -= sizeof *old;
    memmove(old, old + 1, list->size - (size_t)((uint8_t *)old - list->data));
}

void debugging_add_watch(struct debugging *debugging, const char *expression) {
    if (!debugging->watches)
        debugging->watches = json_array();
    json_array_append_new(debugging->watches, json_string(expression));
    forget(&debugging->watched);
}

void debugging_remove_watch(struct debugging *debugging, size_t index) {
    json_array_remove(debugging->watches, index);
    forget(&debugging->watched);
}

const json_t *debugging_margin(struct debugging *debugging) {
    if (!debugging->margin)
        debugging->margin = step_margin(steps_of(debugging), debugging->now);
    return debugging->margin;
}

const json_t *debugging_variables(struct debugging *debugging) {
    if (!debugging->variables)
        debugging->variables = step_variables(steps_of(debugging), debugging_place(debugging));
    return debugging->variables;
}

const json_t *debugging_watched(struct debugging *debugging) {
    if (debugging->watched)
        return debugging->watched;
    debugging->watched = json_array();
    for (size_t i = 0; i < json_array_size(debugging->watches); i++) {
        struct error error = {""};
        json_t *value =
            step_watch(steps_of(debugging), debugging_place(debugging),
                       json_string_value(json_array_get(debugging->watches, i)), &error);
        json_array_append_new(debugging->watched, value ? value : json_string_nocheck(error.text));
    }
    return debugging->watched;
}
