/* News that must not be missed: a capture that was cut short, edits, and workers that failed. */
#include "inspector/model/value_edits.h"
#include "inspector/shell/shell.h"
#include <string.h>

#define MAX_NAMED_VALUES 3

/* Returns the number of the button that was clicked, from 1, or 0. Either may be NULL. */
static int draw_banner(struct rect *area, uint32_t color, const char *text, const char *first,
                       const char *second) {
    float width = area->width - 2 * PADDING - (first ? button_width(first) + GAP : 0) -
                  (second ? button_width(second) + GAP : 0);
    struct point size = ui_paragraph((struct point){0}, width, FONT_TEXT, 0, text);
    struct rect banner = cut_top(area, size.y + 2 * GAP + 2);
    int index = 2 * (int)banner.y, clicked = 0;
    ui_fill(banner, COLOR_WITH_ALPHA(color, 36), ROUNDING);
    widget_offer_copy(banner, text);
    ui_paragraph((struct point){banner.x + PADDING, banner.y + GAP + 1}, width, FONT_TEXT, color,
                 text);
    cut_left(&banner, width + PADDING + 2 * GAP);
    if (first && widget_button_left(&banner, "banner", index, first, false))
        clicked = 1;
    if (second && widget_button_left(&banner, "banner", index + 1, second, false))
        clicked = 2;
    cut_top(area, GAP);
    return clicked;
}

static void draw_ending(const json_t *info, struct rect *area) {
    const char *ending = field_or_empty(info, "ending"),
               *fatal_call = field_or_empty(json_object_get(info, "fatal_call"), "text");
    if (*ending)
        draw_banner(area, COLOR_WARNING,
                    phrase_format("The capture was cut short: the program %s%s%s.", ending,
                                  *fatal_call ? ", inside " : "", fatal_call)
                        .text,
                    NULL, NULL);
    else if (!field_is_true(info, "complete"))
        draw_banner(area, COLOR_WARNING, "The file is cut short; this is the part that is whole.",
                    NULL, NULL);
}

/* On one line, and cut: the report's dialog has all of it. */
static void draw_note(struct inspector *inspector, struct rect *area) {
    const char *note = field_or_empty(inspector->report, "note");
    struct phrase text =
        phrase_format("Note: %.400s%s", note, strlen(note) > 400 ? "… (Ctrl+R)" : "");
    for (char *at = text.text; *at; at++)
        *at = (char)((unsigned char)*at < ' ' ? ' ' : *at);
    if (*note && !field_is_true(inspector->report, "is_hidden") &&
        draw_banner(area, COLOR_ACCENT, text.text, "Hide", NULL))
        json_object_set_new(inspector->report, "is_hidden", json_true());
}

static void draw_edits(struct inspector *inspector, struct rect *area) {
    const json_t *edits = edits_current(inspector), *set = json_object_get(edits, "set");
    size_t values = json_array_size(set);
    long long skipped = (long long)json_array_size(json_object_get(edits, "skip")),
              shaders = (long long)json_array_size(json_object_get(edits, "shaders"));
    struct phrase text = phrase_format("You are looking at an edited replay:");
    if (!edits)
        return;
    if (skipped)
        phrase_append(&text, " %s switched off%s", phrase_count(skipped, "call").text,
                      shaders || values ? "," : ".");
    if (shaders)
        phrase_append(&text, " %s changed%s", phrase_count(shaders, "shader").text,
                      values ? "," : ".");
    if (values > MAX_NAMED_VALUES)
        phrase_append(&text, " %s set.", phrase_count((long long)values, "value").text);
    for (size_t i = 0; values <= MAX_NAMED_VALUES && i < values; i++)
        phrase_append(&text, " %s%s", value_edits_describe(json_array_get(set, i)).text,
                      i + 1 < values ? ";" : ".");
    const json_t *outcome, *answer = reply_result(store_edits_reply(inspector->store));
    FOR_EACH (outcome, answer, "set") {
        if (!field_is_true(outcome, "applied"))
            phrase_append(&text, " The edit of %s has no effect.", field_or_empty(outcome, "name"));
    }
    phrase_append(&text, " The file, and its verdict above, stay as they were.");
    int clicked = draw_banner(area, COLOR_KEYWORD, text.text, "Undo", "Undo all");
    if (clicked)
        edits_undo(inspector, clicked == 2);
}

/* Several workers often die of one cause, and one banner will do. */
static void draw_failure(struct inspector *inspector, struct rect *area) {
    int worst = -1;
    for (int lane = 0; lane < LANE_COUNT; lane++) {
        if (store_failure(inspector->store, lane) &&
            (worst < 0 || store_blamed_call(inspector->store, worst) < 0))
            worst = lane;
    }
    if (worst < 0)
        return;
    long long call = store_blamed_call(inspector->store, worst);
    int clicked = draw_banner(area, COLOR_BAD, store_failure(inspector->store, worst), "Try again",
                              call >= 0 ? "Skip that call" : NULL);
    if (clicked == 2)
        edits_toggle_call(inspector, call);
    if (clicked)
        store_revive(inspector->store);
}

void banners_draw(struct inspector *inspector, struct rect *area) {
    draw_note(inspector, area);
    draw_ending(inspector->info->result, area);
    what_if_draw(inspector, area);
    draw_edits(inspector, area);
    draw_failure(inspector, area);
}
