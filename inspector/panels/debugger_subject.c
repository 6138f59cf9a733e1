/* Which invocation is stepped through, and how far its log can be trusted. */
#include "inspector/panels/debugger_parts.h"
#include <limits.h>

/* A number that chooses the invocation, in the stages that have it. */
static const struct chooser {
    const char *stages, *field;
    const char *count, *last; /* the answer's field that bounds it; either may be NULL */
    bool hides_alone;
} choosers[] = {
    {"fragment", "x", NULL, NULL, false},
    {"fragment", "y", NULL, NULL, false},
    {"fragment", "fragment", "fragments", NULL, true},
    {"geometry control evaluation", "primitive", "primitives", NULL, false},
    {"vertex control evaluation", "vertex", NULL, "last_vertex", false},
    {"vertex geometry control evaluation", "instance", "instances", NULL, true},
};

static long long element(const json_t *object, const char *field, size_t index) {
    return json_integer_value(json_array_get(json_object_get(object, field), index));
}

static void draw_chooser(struct debugging *debugging, struct rect *line,
                         const struct chooser *chooser, const json_t *answer) {
    const json_t *asked = debugging->invocation;
    long long shown = field_integer(json_object_get(asked, chooser->field) ? asked : answer,
                                    chooser->field),
              last = !answer          ? INT_MAX
                     : chooser->count ? field_integer(answer, chooser->count) - 1
                     : chooser->last  ? field_integer(answer, chooser->last)
                                      : INT_MAX;
    int chosen = -1;
    if (chooser->hides_alone && !shown && (last < 1 || !answer))
        return;
    panel_choose_number(line, chooser->field, shown, last, &chosen);
    if (chosen < 0 || chosen == shown)
        return;
    if (!chooser->count && !chooser->last)
        debugging_change(debugging, "fragment", NULL);
    debugging_change(debugging, chooser->field, json_integer(chosen));
}

/* A dispatch's has three numbers, and a geometry shader's has one. */
static void draw_invocation(struct debugging *debugging, struct rect *line, const json_t *answer,
                            size_t count) {
    static const char *const axes[] = {"x", "y", "z"};
    for (size_t axis = 0; axis < count && axis < COUNT_OF(axes); axis++) {
        long long extent = count == 1 ? field_integer(answer, "invocations")
                                      : element(answer, "local_size", axis) *
                                            element(answer, "workgroups", axis),
                  shown = element(debugging->invocation, "invocation", axis);
        int chosen = -1;
        if (shown || extent > 1 || (count > 1 && !axis))
            panel_choose_number(line, count == 1 ? "invocation" : axes[axis], shown,
                                answer ? extent - 1 : INT_MAX, &chosen);
        json_t *numbers = chosen < 0 || chosen == shown ? NULL : json_array();
        for (size_t i = 0; numbers && i < count; i++)
            json_array_append_new(
                numbers,
                json_integer(i == axis ? chosen : element(debugging->invocation, "invocation", i)));
        if (numbers)
            debugging_change(debugging, "invocation", numbers);
    }
    if (json_object_get(answer, "workgroup"))
        widget_label_left(
            line, FONT_SMALL, COLOR_FAINT,
            phrase_format("(%s) of workgroup (%s)",
                          phrase_value(json_object_get(answer, "local_invocation")).text,
                          phrase_value(json_object_get(answer, "workgroup")).text)
                .text);
}

static void draw_stages(struct debugging *debugging, struct rect *line, const json_t *state) {
    const json_t *program, *shader;
    int count = 0;
    FOR_EACH (program, state, "programs") {
        FOR_EACH (shader, program, "shaders") {
            const char *stage = field_or_empty(shader, "stage");
            bool is_chosen = field_is(debugging->invocation, "stage", stage);
            if (field_is(state, "kind", "dispatch") == (strcmp(stage, "compute") == 0) &&

                widget_button_left(line, "stage", count++, stage, is_chosen) && !is_chosen)
                debugging_start(debugging, debugging->place, json_pack("{s:s}", "stage", stage));
        }
    }
    cut_left(line, PADDING);
}

/* One from the middle of those that the draw covers. False until that is known. */
static bool choose_pixel(struct debugging *debugging, struct inspector *inspector) {
    struct request request = inspector_request(inspector, "probe_image", debugging->place, NULL);
    request_add(&request, "{s:s}", "variable", "gl_FragCoord.x");
    request.lane = LANE_EXPLAINING;
    request.activity = "Looking for a pixel";
    const struct reply *reply = store_ask(inspector->store, &request);
    const json_t *answer = reply_result(reply);
    size_t span = json_array_size(json_object_get(answer, "spans")) / 4 * 2;
    long long width = field_integer(answer, "width"),
              index = element(answer, "spans", span) + element(answer, "spans", span + 1) / 2;
    if (width > 0 && element(answer, "spans", span + 1) >= 2 * width)
        index += width / 2 - index % width;
    if (reply) {
        debugging_change(debugging, "x", json_integer(width > 0 ? index % width : 0));
        debugging_change(debugging, "y", json_integer(width > 0 ? index / width : 0));
    }
    return reply;
}

bool debugger_draw_subject(struct panel *panel, struct rect *line) {
    struct inspector *inspector = panel->inspector;
    struct debugger *debugger = panel->state;
    struct debugging *debugging = &debugger->debugging;
    struct request request = inspector_request(inspector, "state", debugging->place, NULL);
    const struct reply *state = store_ask(inspector->store, &request);
    draw_stages(debugging, line, reply_result(state));
    const json_t *answer = debugging->is_same_shader ? reply_result(debugging->reply) : NULL;
    const char *stage = field_or_empty(debugging->invocation, "stage");
    bool is_fragment = strcmp(stage, "fragment") == 0;
    if (is_fragment && !json_object_get(debugging->invocation, "x") &&
        !choose_pixel(debugging, inspector))
        return false;
    for (const struct chooser *each = choosers; each < choosers + COUNT_OF(choosers); each++) {
        if (word_is_among(stage, each->stages))
            draw_chooser(debugging, line, each, answer);
    }
    if (word_is_among(stage, "compute geometry"))
        draw_invocation(debugging, line, answer, *stage == 'c' ? 3 : 1);
    if (is_fragment && !debugging->is_loading && !debugging_log(debugging) &&
        widget_button_left(line, "covered", 0, "A pixel that the draw covers", false)) {
        debugging_start(debugging, debugging->place, json_pack("{s:s}", "stage", "fragment"));
        return false;
    }
    return true;
}

static struct rect cut_note(struct rect *area) {
    return rect_inset(cut_top(area, ROW_HEIGHT), PADDING, 0);
}

static void draw_cut(struct debugging *debugging, struct rect line, const json_t *answer) {
    struct phrase text = phrase_format("The log is cut at step %zu: the shader went on after that.",
                                       json_array_size(json_object_get(answer, "steps")) - 1);
    widget_label_left(&line, FONT_SMALL, COLOR_WARNING, text.text);
    text = phrase_format("Allow %d steps", STEP_HIGHEST_LIMIT);
    line = cut_left(&line, text_width(FONT_SMALL, text.text));
    if (field_integer(answer, "limit") < STEP_HIGHEST_LIMIT &&
        widget_link_right(&line, "limit", 0, text.text))
        debugging_change(debugging, "limit", json_integer(STEP_HIGHEST_LIMIT));
}

void debugger_draw_doubts(struct debugging *debugging, struct rect *area) {
    const json_t *answer = reply_result(debugging->reply), *each;
    const char *doubt = field_text(json_object_get(answer, "check"), "reason");
    struct phrase text = {""};
    if (!panel_draw_check(area, answer) && doubt)
        phrase_append(&text, "Not checked against the plain draw: %s. ", doubt);
    if (field_is_true(answer, "is_cut"))
        draw_cut(debugging, cut_note(area), answer);
    if (json_array_size(json_object_get(answer, "unset")))
        phrase_append(&text, "The capture has no value for what its program did not use: %s. ",
                      phrase_value(json_object_get(answer, "unset")).text);
    FOR_EACH (each, answer, "shortened")
        phrase_append(&text, "Only the first of the %lld elements of %s are listed. ",
                      field_integer(each, "length"), field_or_empty(each, "name"));
    FOR_EACH (each, answer, "unlisted")
        phrase_append(&text, "%s has too many members to list. ", phrase_value(each).text);
    if (field_is_true(answer, "is_shared_cut"))
        phrase_append(&text, "Shared memory is listed only at the first barriers.");
    if (*text.text)
        widget_label_or_tip(cut_note(area), FONT_SMALL, COLOR_FAINT, text.text);
}
