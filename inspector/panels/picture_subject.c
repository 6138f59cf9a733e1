/* Chooses what the picture panel shows: whose picture, which attachment, level, layer and sample.
 */
#include "inspector/panels/picture.h"

#define MAX_ATTACHMENTS 18

static const json_t *attachments_of(const struct inspector *inspector) {
    const json_t *state = reply_result(inspector->state.reply);
    return field_is(state, "kind", "dispatch") ? NULL : state_attachments(state);
}

static size_t chosen_attachment(const struct inspector *inspector, const json_t *attachments) {
    for (size_t i = 0; i < json_array_size(attachments); i++) {
        if (field_is(json_array_get(attachments, i), "attachment", inspector->subject.attachment))
            return i;
    }
    return 0;
}

static void show_attachment(struct inspector *inspector, const json_t *attachments, size_t index) {
    struct subject subject = {.kind = SUBJECT_TARGET, .sample = inspector->subject.sample};
    /* Choosing the first one means having no preference, or a depth-only pass would set one. */
    if (index)
        snprintf(subject.attachment, sizeof subject.attachment, "%s",
                 field_or_empty(json_array_get(attachments, index), "attachment"));
    inspector_show(inspector, subject);
}

void subject_next_attachment(struct panel *panel, int key) {
    struct inspector *inspector = panel->inspector;
    const json_t *attachments = attachments_of(inspector);
    (void)key;
    if (json_array_size(attachments))
        show_attachment(inspector, attachments,
                        (chosen_attachment(inspector, attachments) + 1) %
                            json_array_size(attachments));
    panel_raise(panel);
}

void subject_next_source(struct panel *panel, int key) {
    struct inspector *inspector = panel->inspector;
    struct subject subject = inspector->subject;
    unsigned wanted = key & KEY_SHIFT ? SUBJECT_COMPARISON : SUBJECT_DEVICE;
    subject.kind = subject.kind == wanted ? SUBJECT_TARGET : wanted;
    inspector_show(inspector, subject);
    panel_raise(panel);
}

static bool draw_face_choice(struct rect *line, int *layer) {
    static const char *const faces[] = {"Face +X", "Face −X", "Face +Y",
                                        "Face −Y", "Face +Z", "Face −Z"};
    cut_left(line, GAP);
    *layer %= (int)COUNT_OF(faces);
    return widget_choice(cut_left(line, choice_width(faces[0])), "face", faces, COUNT_OF(faces),
                         layer, false);
}

/* `image` describes the one that is shown. */
static void draw_steppers(struct inspector *inspector, const json_t *image, struct rect *line) {
    struct subject subject = inspector->subject;
    bool has_changed = false;
    if (subject.kind == SUBJECT_TEXTURE) {
        has_changed =
            !subject.video.is_joined && widget_stepper(line, "level", "Level", &subject.level,
                                                       (int)field_integer(image, "first_level"),
                                                       (int)field_integer(image, "levels") - 1);
        has_changed |= field_is(image, "target", "GL_TEXTURE_CUBE_MAP")
                           ? draw_face_choice(line, &subject.layer)
                           : widget_stepper(line, "layer", "Layer", &subject.layer, 0,
                                            (int)field_integer(image, "layers") - 1);
    }
    has_changed |= widget_stepper(line, "sample", "Sample", &subject.sample, 0,
                                  (int)field_integer(image, "samples") - 1);
    /* A 3D texture has fewer layers at each level. */
    if (subject.level > inspector->subject.level && field_is(image, "target", "GL_TEXTURE_3D"))
        subject.layer /= 2;
    if (has_changed)
        inspector_show(inspector, subject);
}

static void draw_attachments(struct inspector *inspector, struct rect *line) {
    const json_t *attachments = attachments_of(inspector);
    const char *names[MAX_ATTACHMENTS];
    int count = 0, chosen = (int)chosen_attachment(inspector, attachments);
    for (; count < (int)json_array_size(attachments) && count < MAX_ATTACHMENTS; count++)
        names[count] = field_or_empty(json_array_get(attachments, (size_t)count), "attachment");
    if (chosen < count && widget_choice(cut_left(line, choice_width("stencil")), "attachment",
                                        names, count, &chosen, chosen))
        show_attachment(inspector, attachments, (size_t)chosen);
}

void subject_draw_tools(struct panel *panel, struct rect line) {
    struct inspector *inspector = panel->inspector;
    static const char *const sources[] = {"Replay", "Device", "Side by side"};
    static const unsigned kinds[] = {SUBJECT_TARGET, SUBJECT_DEVICE, SUBJECT_COMPARISON};
    struct subject subject = inspector->subject;
    int source = subject.kind == SUBJECT_DEVICE ? 1 : subject.kind == SUBJECT_COMPARISON ? 2 : 0;
    if (subject.kind == SUBJECT_TEXTURE) {
        if (widget_button_left(&line, "back", 0, "← Target", false))
            inspector_select(inspector, inspector->place);
    } else if (widget_choice(cut_left(&line, choice_width(sources[source])), "source", sources,
                             COUNT_OF(sources), &source, source)) {
        subject.kind = kinds[source];
        inspector_show(inspector, subject);
    }
    cut_left(&line, 2);
    if (inspector->subject.kind == SUBJECT_TARGET)
        draw_attachments(inspector, &line);
    video_draw_button(panel, &line);
    if (!subject_is_whole_frame(&inspector->subject) && inspector->picture.reply)
        draw_steppers(inspector, inspector->picture.reply->result, &line);
}
