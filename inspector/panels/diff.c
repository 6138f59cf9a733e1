#include "inspector/panels/diff.h"
#include "inspector/model/preferences.h"
#include "inspector/model/image.h"
#include "inspector/panels/links.h"
#include "inspector/ui/file_dialog.h"
#include <math.h>
#include <string.h>

#define MAX_LISTED_FRAMES 16
#define PICTURE_SHARE 0.55f

struct view {
    struct viewer viewer;
    /* A draw of B, which is shown for as long as the selection stays at `pinned_at`. */
    json_t *pinned;
    struct place pinned_at;
    bool is_asking; /* the file dialog is this panel's */
};

static void finish(void *state) {
    struct view *view = state;
    json_decref(view->pinned);
    *view = (struct view){0};
}

bool diff_wants_dropped_file(const struct panel *panel) {
    const struct view *view = panel->state;

    return file_dialog_is_open() ? view->is_asking : panel_is_in_front(panel);
}

static struct badge update(struct panel *panel) {
    struct inspector *inspector = panel->inspector;
    struct view *view = panel->state;
    view->is_asking &= file_dialog_is_open();
    if (inspector->other.is_new) {
        finish(view);
        inspector->other.is_new = false;
        panel_raise(panel);
        ui_wake_after(0);
    }
    return (struct badge){0};
}

static bool take_file(void *inspector, const char *path, struct error *error) {
    return inspector_compare_with_file(inspector, path, true, error);
}

static void jump(struct panel *panel, int key) {
    (void)key;
    panel->inspector->other.wants_jump = true;
    panel_raise(panel);
}

static struct request request_for(const struct inspector *inspector, const char *query,
                                  const struct digest *digest) {
    struct request request = store_request(inspector->store, query, digest);
    request.lane = LANE_EXPLAINING;
    request.activity = "Comparing the draws";
    request_add(&request, "{s:O}", inspector->other.is_file ? "other" : "other_frame",
                inspector->other.which);
    return request;
}

/* Names one side's draw. Another frame of the same capture is named already. */
static void add_place(const struct inspector *inspector, struct request *request,
                      const json_t *place, bool is_other) {
    if (!is_other || inspector->other.is_file)
        request_add(request, "{s:I}", is_other ? "other_frame" : "frame",
                    field_integer(place, "frame"));
    request_add(request, "{s:I}", is_other ? "other_draw" : "draw", field_integer(place, "draw"));
}

/* Where the side has no such draw, the one that it would follow. NULL if there is none. */
static const json_t *place_of(const json_t *pair, const char *side) {
    const json_t *place = json_object_get(pair, side);
    place = json_is_object(place) ? place : json_object_get(pair, "follows");
    return json_object_get(place, "draw") ? place : NULL;
}

static void go_to(struct view *view, struct inspector *inspector, const json_t *pair) {

    bool is_only_in_b = json_is_null(json_object_get(pair, "a"));
    const json_t *a = json_object_get(pair, is_only_in_b ? "follows" : "a");
    int frame = inspector_find_frame(inspector, field_integer(a, "frame"));
    if (frame < 0)
        return;
    inspector_select(inspector, (struct place){frame, (int)field_integer(a, "draw")});
    json_decref(view->pinned);
    view->pinned = is_only_in_b ? json_incref(json_object_get(pair, "b")) : NULL;
    view->pinned_at = inspector->place;
    ui_wake_after(0);
}

static void draw_choice(struct view *view, struct inspector *inspector, struct rect *line) {
    struct phrase names[MAX_LISTED_FRAMES + 2];
    const char *items[COUNT_OF(names)];
    int first = inspector->place.frame - MAX_LISTED_FRAMES / 2, count = 2, chosen = 0;
    first = first < 0 ? 0 : first;
    names[0] = inspector->other.which ? phrase_format("B: %s", inspector->other.name.text)
                                      : phrase_format("Compare with");
    names[1] = phrase_format("Another capture…");
    for (; count < (int)COUNT_OF(names) && first + count - 2 < inspector->frame_count; count++)
        names[count] =
            phrase_format("Frame %lld of this one", inspector->frames[first + count - 2].number);
    for (int i = 0; i < count; i++)
        items[i] = names[i].text;
    widget_choice(cut_left(line, fminf(choice_width(items[0]), line->width / 3)), "other", items,
                  count, &chosen, true);
    cut_left(line, GAP);
    view->is_asking |= chosen == 1;
    if (chosen == 1)
        file_dialog_ask(&(struct file_question){"Compare with a capture", .take = take_file,
                                                .context = inspector,
                                                .recent = preferences_recent_files()});
    if (chosen > 1)
        inspector_compare_with_frame(inspector, inspector->frames[first + chosen - 2].number);
}

static struct phrase summarize(const json_t *answer) {
    const json_t *first = json_object_get(answer, "first_difference"), *frame;
    bool is_only_in_b = json_is_null(json_object_get(first, "a")), is_sampled = false;
    const json_t *place = json_object_get(first, is_only_in_b ? "b" : "a");
    if (place)
        return phrase_format("is frame %lld, draw %lld%s", field_integer(place, "frame"),
                             field_integer(place, "draw"), is_only_in_b ? " of B" : "");
    FOR_EACH (frame, answer, "frames") {
        is_sampled |= field_is_true(frame, "sampled");
        if (field_is_true(json_object_get(frame, "picture"), "differs"))
            return phrase_format("The pictures differ, but no draw's output does");
        if (field_is_true(json_object_get(frame, "device_picture"), "differs"))
            return phrase_format("The replays agree, but the devices' own pictures do not");
    }
    return phrase_format("No difference in any output%s",
                         is_sampled || field_integer(answer, "unread") ? " that was read" : "");
}

static void draw_picture(struct view *view, struct inspector *inspector, struct rect area,
                         const char *show, struct request request, struct phrase *values) {
    request_add(&request, "{s:s}", "show", show);
    const struct reply *reply = panel_ask(inspector, &request, area);
    struct image *image = reply ? reply->data : NULL;
    if (!image || !image_view(image, &view->viewer, area, inspector->flips_targets))
        return;
    /* The pointer may be over a picture that is drawn later, so this is the last pass's pixel. */
    if (values && view->viewer.pixel_x < image->pixels.width &&
        view->viewer.pixel_y < image->pixels.height)
        phrase_append(values, "%s%s: %s", *values->text ? "\n" : "", *show == 'a' ? "A" : "B",
                      image_describe_pixel(image, view->viewer.pixel_x, view->viewer.pixel_y).text);
}

/* The three share one zoom and one offset. They show the first image that differs. */
static void draw_pictures(struct view *view, struct inspector *inspector, struct rect area,
                          const json_t *pair) {
    static const char *const parts[] = {"a", "b", "difference"};
    const json_t *places[] = {place_of(pair, "a"), place_of(pair, "b")},
                 *output = json_array_get(json_object_get(pair, "outputs"), 0);
    struct request request = request_for(inspector, "diff_image", &image_digest);
    struct phrase values = {""};
    bool has_pixel = false;
    for (int i = 0; i < 2; i++) {
        if (places[i])
            add_place(inspector, &request, places[i], i);
    }
    if (json_object_get(output, "level"))
        request_add(&request, "{s:s}", "output", field_or_empty(output, "name"));
    ui_fill(area, COLOR_WELL, 0);
    float width = (area.width + 2) / 3;
    for (int i = 0; i < (int)COUNT_OF(parts); i++) {
        struct rect part = cut_left(&area, width - 2),
                    line = rect_inset(cut_top(&part, ROW_HEIGHT + 2), PADDING, 0);
        bool is_shown = i < 2 ? places[i] != NULL : places[0] && places[1];
        ui_fill(cut_left(&area, 2), COLOR_PANEL, 0);
        widget_label_left(&line, FONT_SMALL, COLOR_TEXT,
                          i == 0   ? "A"
                          : i == 1 ? "B"
                                   : "Difference");
        if (i < 2 && is_shown)
            widget_label(
                line, FONT_SMALL, COLOR_MUTED,
                phrase_format("frame %lld, %sdraw %lld", field_integer(places[i], "frame"),
                              json_is_null(json_object_get(pair, parts[i])) ? "still at " : "",
                              field_integer(places[i], "draw"))
                    .text);
        else if (is_shown)
            widget_label(line, FONT_SMALL, COLOR_MUTED, field_or_empty(output, "name"));
        view->viewer.has_pixel = false;
        if (is_shown)
            draw_picture(view, inspector, part, parts[i], request, i < 2 ? &values : NULL);
        else
            widget_message(part, COLOR_FAINT, i < 2 ? "Nothing is drawn yet." : "");
        has_pixel |= view->viewer.has_pixel;
    }
    if (has_pixel)
        ui_tooltip(
            phrase_format("%d, %d\n%s", view->viewer.pixel_x, view->viewer.pixel_y, values.text)
                .text);
}

static void draw_pair(struct view *view, struct inspector *inspector, struct rect area) {
    struct request request = request_for(inspector, "diff", NULL);
    if (place_compare(inspector->place, view->pinned_at) != 0) {
        json_decref(view->pinned);
        view->pinned = NULL;
    }
    if (!view->pinned || !inspector->other.is_file)
        request_add(&request, "{s:I}", "frame", inspector_frame(inspector)->number);
    if (view->pinned)
        add_place(inspector, &request, view->pinned, true);
    else if (inspector->place.draw != NO_DRAW)
        request_add(&request, "{s:i}", "draw", inspector->place.draw);
    else {
        widget_message(area, COLOR_FAINT, "This frame has no draws.");
        return;
    }

    const struct reply *reply = panel_ask(inspector, &request, area);
    if (!reply)
        return;
    const json_t *pair = json_object_get(reply->result, "pair");
    draw_pictures(
        view, inspector,
        cut_top(&area, roundf(fminf(area.height * PICTURE_SHARE, area.width / 4 + ROW_HEIGHT))),
        pair);
    cut_top(&area, GAP);
    struct sheet sheet = sheet_begin("differences", area, 0);
    diff_draw_details(inspector, &sheet, pair);
    sheet_end(&sheet);
}

static void draw(struct panel *panel) {
    struct inspector *inspector = panel->inspector;
    struct view *view = panel->state;
    struct rect line = panel_toolbar(panel);
    draw_choice(view, inspector, &line);
    if (!inspector->other.which) {
        widget_message(panel->body, COLOR_MUTED,
                       "Choose another capture or another frame above, or drop a capture here, to "
                       "find the first draw that differs and why.");
        return;
    }
    if (inspector->other.is_file && inspector->host) {
        widget_message(panel->body, COLOR_WARNING,
                       "Two captures are compared only on this machine. Open them without --on.");
        return;
    }
    struct request request = request_for(inspector, "diff", NULL);
    request_add(&request, "{s:i}", "rounds", 0);
    /* Two captures are compared in all their frames. */
    if (!inspector->other.is_file)
        request_add(&request, "{s:I}", "frame", inspector_frame(inspector)->number);
    const struct reply *reply = panel_ask(inspector, &request, panel->body);
    if (!reply)
        return;
    const json_t *first = json_object_get(reply->result, "first_difference");
    if (json_is_object(first) &&
        (widget_button_left(&line, "first", 0, "First difference", false) ||
         inspector->other.wants_jump))
        go_to(view, inspector, first);
    inspector->other.wants_jump = false;
    cut_left(&line, GAP);
    widget_offer_copy(line, summarize(reply->result).text);
    widget_label(line, FONT_SMALL,
                 field_is_true(reply->result, "differs") ? COLOR_WARNING : COLOR_GOOD,
                 summarize(reply->result).text);
    if (edits_current(inspector))
        widget_label_right(&panel->bar, FONT_SMALL, COLOR_WARNING, "Only A has the edits");
    draw_pair(view, inspector, panel->body);
}

static const struct shortcut shortcuts[] = {
    {KEY_SHIFT | 'k', "The first difference", jump},
    {0},
};

const struct panel_type diff_panel = {"Diff",
                                      DOCK_MAIN,
                                      'k',
                                      draw,
                                      sizeof(struct view),
                                      .finish = finish,
                                      .update = update,
                                      .shortcuts = shortcuts};
