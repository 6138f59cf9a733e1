#include "inspector/shell/report_dialog.h"
#include "inspector/ui/file_dialog.h"
#include "inspector/shell/report_images.h"
#include "inspector/shell/shell.h"
#include <errno.h>
#include <math.h>
#include <string.h>

#define WIDTH 660.0f
#define REDACTED_WIDTH 860.0f
#define LINE 26.0f
#define NOTE_SIZE 65537

static const struct {
    const char *scope, *title, *effect;
} redactions[] = {
    {NULL, "Nothing", "The zip holds every image, the program's command and its last output."},
    {"camera", "Pictures",
     "Patterns replace all textures and storage buffers. The command, paths and output go."},
    {"everything", "Everything",
     "Vertices and uniforms go too, so little is drawn. Calls, shaders and labels stay."},
};

static struct {
    bool is_open, wants_focus;
    char note[NOTE_SIZE];
    char keep[1024];
    int redaction; /* a row of `redactions` */
    /* One of its own, on this machine: ending it cancels, and the window's go on answering. */
    struct worker *worker;
    struct reply *outcome;
    struct report_images images;
} dialog;

void report_dialog_open(const struct inspector *inspector) {
    snprintf(dialog.note, sizeof dialog.note, "%s", field_or_empty(inspector->report, "note"));
    /* Numbers that were vouched for may name other objects in another capture. */
    *dialog.keep = '\0';
    dialog.is_open = dialog.wants_focus = true;
}

bool report_dialog_is_open(void) {
    return dialog.is_open;
}

static void forget_outcome(void) {
    report_images_finish(&dialog.images);
    reply_release(dialog.outcome);
    dialog.outcome = NULL;
}

void report_dialog_close(struct inspector *inspector) {
    if (dialog.worker)
        inspector_say(inspector, "The report was cancelled, and no file was written.");
    worker_destroy(dialog.worker);
    dialog.worker = NULL;
    forget_outcome();
    dialog.is_open = false;
}

static bool start(void *context, const char *path, struct error *error) {
    struct inspector *inspector = context;
    json_t *request = marks_describe(inspector),
           *fields = json_pack("{s:s,s:b,s:s,s:s*,s:s*,s:s*,s:b,s:i}", "query", "report",
                               "progress", true, "output", path, "host", inspector->host, "redact",
                               redactions[dialog.redaction].scope, "keep",
                               dialog.redaction ? dialog.keep : NULL, "sheet", true, "patience",
                               (int)ceil(inspector->local.patience));
    bool is_whole = json_object_update_new(request, fields) == 0;
    if (is_whole && (dialog.worker = worker_create(&inspector->local)))
        worker_send(dialog.worker, request, NULL);
    json_decref(request);
    if (!is_whole)
        return error_set(error, "That path is not UTF-8; choose another folder or name.");
    return dialog.worker || error_set(error, "%s", strerror(errno));
}

static void ask_for_file(struct inspector *inspector) {
    const char *ending = strrchr(inspector->file_name, '.');
    struct phrase name =
        phrase_format("%.*s-report.zip", ending ? (int)(ending - inspector->file_name) : 200,
                      inspector->file_name);

    dialog.wants_focus = true;
    file_dialog_ask(
        &(struct file_question){"Save the report", name.text, .take = start, .context = inspector});
}

void report_dialog_handle_key(struct inspector *inspector, int key) {
    if (key == SDLK_ESCAPE || key == KEY_LEFT_FIELD || (key == SDLK_RETURN && dialog.outcome))
        report_dialog_close(inspector);
    else if (key == (KEY_CONTROL | 's') && !dialog.worker && !dialog.outcome)
        ask_for_file(inspector);
}

static void draw_paragraph(struct rect *area, enum font font, uint32_t color, const char *text) {
    struct point size =
        ui_paragraph((struct point){area->x, area->y}, area->width, font, color, text);
    cut_top(area, size.y + GAP);
}

static struct phrase describe_marks(const struct inspector *inspector) {
    struct phrase text =
        phrase_format("It opens at frame %lld", inspector->frames[inspector->place.frame].number);
    if (inspector->call != NO_CALL)
        phrase_append(&text, ", call %lld", inspector->call);
    else if (inspector->place.draw != NO_DRAW)
        phrase_append(&text, ", draw %d", inspector->place.draw);
    if (inspector->pixel.clicks)
        phrase_append(&text, " and pixel %d, %d", inspector->pixel.x, inspector->pixel.y);
    phrase_append(&text, ", with %s.%s",
                  phrase_count((long long)json_array_size(inspector->bookmarks), "bookmark").text,
                  edits_current(inspector) ? " Your edits are left out." : "");
    return text;
}

static void draw_redaction(struct rect *area) {
    widget_label(cut_bottom(area, LINE), FONT_SMALL, COLOR_MUTED,
                 redactions[dialog.redaction].effect);
    struct rect line = cut_bottom(area, LINE);
    widget_label_left(&line, FONT_BOLD, COLOR_TEXT, "Redact");
    for (int i = 0; i < (int)COUNT_OF(redactions); i++) {
        if (widget_button_left(&line, "redact", i, redactions[i].title, i == dialog.redaction))
            dialog.redaction = i;
    }
    if (dialog.redaction) {
        cut_left(&line, PADDING);
        widget_label_left(&line, FONT_BOLD, COLOR_TEXT, "Keep");
        ui_text_field("keep", line, dialog.keep, sizeof dialog.keep, "texture:3, buffer:5");
    }
    cut_bottom(area, PADDING);
}

static void draw_question(struct inspector *inspector, struct rect area) {
    draw_paragraph(&area, FONT_TEXT, COLOR_MUTED,
                   "One zip with the capture, a summary to paste into a tracker, and a page that "
                   "steps through the draws in any browser.");
    widget_label(cut_top(&area, LINE), FONT_BOLD, COLOR_TEXT, "What is wrong?");
    struct rect line = cut_bottom(&area, LINE);
    if (widget_button_right(&line, "save", "Save… (Ctrl+S)", true))
        ask_for_file(inspector);
    widget_label(line, FONT_SMALL, COLOR_MUTED, describe_marks(inspector).text);
    cut_bottom(&area, GAP);
    draw_redaction(&area);
    if (dialog.wants_focus)
        ui_focus_next();
    dialog.wants_focus = false;
    /* Escape puts the field's first text back, and closes the dialog before this sees it. */
    if (ui_text_editor("note", area, dialog.note, sizeof dialog.note, NULL) == UI_CHANGED)
        json_object_set_new(inspector->report, "note", json_string(dialog.note));
    ui_outline(rect_inset(area, -1, -1),
               ui_typing() == UI_TYPING_TEXT ? COLOR_ACCENT : COLOR_BORDER, 4);
}

/* Returns whether Cancel was clicked. */
static bool draw_progress(struct rect area) {
    int percent = worker_progress(dialog.worker).percent;
    percent = percent < 0 ? 0 : percent;
    struct rect line = cut_top(&area, LINE);
    bool is_cancelled = widget_button_right(&line, "cancel", "Cancel", false);
    widget_label(line, FONT_TEXT, COLOR_MUTED,
                 phrase_format("Replaying the draws and writing the zip: %d%%", percent).text);
    cut_top(&area, PADDING);
    widget_meter(cut_top(&area, 6), (float)percent / 100, COLOR_RAISED, COLOR_ACCENT);
    ui_wake_after(0.25);
    return is_cancelled;
}

static const json_t *made_redaction(void) {
    const json_t *redaction =
        dialog.outcome ? json_object_get(dialog.outcome->result, "redaction") : NULL;
    return json_is_object(redaction) ? redaction : NULL;
}

static const char *damage(void) {
    const json_t *notice;
    FOR_EACH (notice, dialog.outcome->result, "notices") {
        if (strcmp(field_or_empty(notice, "code"), "damaged_file") == 0)
            return field_or_empty(notice, "message");
    }
    return NULL;
}

static void draw_remains(struct sheet *sheet, const json_t *redaction) {
    const json_t *contact = json_object_get(redaction, "sheet"), *item;
    long long count = (long long)json_array_size(json_object_get(contact, "images")),
              not_shown = field_integer(contact, "not_shown");
    sheet_heading(sheet, "Images that remain", count ? phrase_count(count, "image").text : "none");
    if (count)
        sheet_paragraph(sheet, FONT_SMALL, COLOR_MUTED,
                        "Look at each before you send the zip. The bytes of buffers are shown as "
                        "pixels: a mesh looks like noise or stripes.");
    if (not_shown)
        sheet_paragraph(sheet, FONT_TEXT, COLOR_WARNING,
                        phrase_format("%lld more remain that are not shown.", not_shown).text);
    report_images_draw(&dialog.images, sheet, dialog.outcome);
    sheet_heading(sheet, "All that remains after redaction", "");
    FOR_EACH (item, redaction, "remains")
        sheet_paragraph(sheet, FONT_SMALL, COLOR_MUTED,
                        phrase_sentence(field_or_empty(item, "text")).text);
}

/* Returns whether Back was clicked. */
static bool draw_back(struct rect *area) {
    if (dialog.outcome->result && !made_redaction())
        return false;
    struct rect line = cut_bottom(area, LINE);
    cut_bottom(area, GAP);
    return widget_button_right(&line, "back", "Back to the choices", false);
}

static void draw_outcome(struct rect area) {
    const json_t *result = dialog.outcome->result, *item;
    double bytes = (double)field_integer(result, "bytes");
    if (!result) {
        draw_paragraph(&area, FONT_TEXT, COLOR_BAD, phrase_sentence(dialog.outcome->error).text);
        return;
    }
    struct sheet sheet = sheet_begin("outcome", area, 0);
    widget_offer_copy(area, field_or_empty(result, "output"));
    sheet_paragraph(&sheet, FONT_TEXT, COLOR_GOOD,
                    phrase_format("Wrote %s (%.1f %s).", field_or_empty(result, "output"),
                                  bytes / (bytes < 1e6 ? 1e3 : 1e6), bytes < 1e6 ? "kB" : "MB")
                        .text);
    sheet_paragraph(&sheet, FONT_TEXT, COLOR_MUTED,
                    "Attach the zip, and paste its summary.md into the tracker. Its report.html "
                    "opens in any browser.");
    if (*field_or_empty(result, "advice"))
        sheet_paragraph(&sheet, FONT_TEXT, COLOR_WARNING,
                        phrase_sentence(field_or_empty(result, "advice")).text);
    FOR_EACH (item, result, "problems") {
        sheet_paragraph(&sheet, FONT_TEXT, COLOR_WARNING,
                        phrase_format("In replay, %s. %s", field_or_empty(item, "cause"),
                                      field_or_empty(item, "consequence"))
                            .text);
    }
    if (damage())
        sheet_paragraph(&sheet, FONT_TEXT, COLOR_WARNING, phrase_sentence(damage()).text);
    if (made_redaction())
        draw_remains(&sheet, made_redaction());
    sheet_end(&sheet);
}

static void collect(void) {
    bool has_ended = false;
    if (!dialog.worker || !((dialog.outcome = worker_take(dialog.worker, &has_ended)) || has_ended))
        return;
    if (!dialog.outcome)
        dialog.outcome = reply_create_failure("jgfx ended before the report was written.");
    worker_destroy(dialog.worker);
    dialog.worker = NULL;
}

static float height(void) {
    if (dialog.worker)
        return 116;
    if (!dialog.outcome)
        return 400;
    const json_t *result = dialog.outcome->result;
    if (made_redaction())
        return 680;
    return !result || damage() || *field_or_empty(result, "advice") ||
                   json_array_size(json_object_get(result, "problems"))
               ? 280
               : 140;
}

void report_dialog_draw(struct inspector *inspector) {
    bool is_dismissed, goes_back = false;
    collect();
    struct rect area = dialog_begin("Bug report", made_redaction() ? REDACTED_WIDTH : WIDTH,
                                    height(), &is_dismissed);
    if (dialog.worker) {
        is_dismissed |= draw_progress(area);
    } else if (dialog.outcome) {
        goes_back = draw_back(&area);
        draw_outcome(area);
    } else {
        draw_question(inspector, area);
    }
    dialog_end();
    if (goes_back)
        forget_outcome();
    if (is_dismissed)
        report_dialog_close(inspector);
}
