#include "inspector/client/draw_list.h"
#include "inspector/panels/shader_editor.h"

static void add_time(struct phrase *text, const char *what, const struct draw_times *before,
                     const struct draw_times *now, int first, int last) {
    phrase_append(text, " %s %s", what, phrase_duration(draw_times_sum(now, first, last)).text);
    if (before)
        phrase_append(text, " (was %s)", phrase_duration(draw_times_sum(before, first, last)).text);
}

static struct phrase describe_times(const struct unedited *unedited,
                                    const struct inspector *inspector) {
    const struct reply *profile = inspector_frame(inspector)->profile;
    const struct draw_times *now = profile ? profile->data : NULL,
                            *before = unedited->profile && unedited->frame == inspector->place.frame
                                          ? unedited->profile->data
                                          : NULL;
    struct phrase text = phrase_format(profile ? "Edited." : "Edited. Timing the frame…");
    int draw = inspector->place.draw;
    if (now && draw != NO_DRAW) {
        add_time(&text, "In replay this draw takes", before, now, draw, draw);
        add_time(&text, "and the frame", before, now, 0, now->count - 1);
        phrase_append(&text, ".");
    }
    return text;
}

static void draw_note(struct rect *body, uint32_t color, const char *text) {
    struct rect line = rect_inset(cut_top(body, ROW_HEIGHT), PADDING, 0);
    widget_offer_copy(line, text);
    widget_label_or_tip(line, FONT_SMALL, color, text);
}

void shader_outcome_draw(const struct unedited *unedited, struct panel *panel, const json_t *edit) {
    const struct inspector *inspector = panel->inspector;
    struct rect *body = &panel->body;
    const struct reply *reply = store_edits_reply(inspector->store);
    const json_t *unset = json_object_get(edit, "unset");
    long long errors = (long long)json_array_size(json_object_get(edit, "errors"));
    if (reply && reply->error)
        draw_note(body, COLOR_BAD, phrase_format("The edits were refused: %s", reply->error).text);
    else if (field_is_true(edit, "applied"))
        draw_note(body, COLOR_KEYWORD, describe_times(unedited, inspector).text);
    else if (json_is_object(edit))
        draw_note(body, COLOR_BAD,
                  phrase_format("The edit has %s, so the captured shader still runs.",
                                phrase_count(errors, "error").text)
                      .text);
    if (json_array_size(unset))
        draw_note(body, COLOR_WARNING,
                  phrase_format("The capture has no value for what its program did not use: %s",
                                phrase_value(unset).text)
                      .text);
}
