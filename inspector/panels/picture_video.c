/* Chooses how the planes of a video are joined into one colour picture. */
#include "inspector/panels/picture.h"
#include <string.h>

#define MAX_OFFERED 128

static bool may_be_plane(const json_t *texture) {
    const char *format = field_or_empty(texture, "format");
    /* The pixels of a camera's plane are stored as RGBA. */
    if (field_text(texture, "origin"))
        return true;
    return *format && field_integer(texture, "name") && !strstr(format, "RGB") &&
           !strstr(format, "BGR") && !strstr(format, "DEPTH") && !strstr(format, "STENCIL");
}

static const json_t *first_sampled_plane(const struct inspector *inspector) {
    const json_t *texture, *first = NULL;
    FOR_EACH (texture, inspector_state(inspector), "textures") {
        if (may_be_plane(texture) &&
            (!first || field_integer(texture, "unit") < field_integer(first, "unit")))
            first = texture;
    }
    return first;
}

static bool is_joined(const struct subject *subject) {
    return subject->kind == SUBJECT_TEXTURE && subject->video.is_joined;
}

void video_toggle(struct panel *panel, int key) {
    struct inspector *inspector = panel->inspector;
    struct subject subject = inspector->subject;
    const json_t *plane = first_sampled_plane(inspector);
    bool joins = !is_joined(&subject);
    (void)key;
    if (subject.kind != SUBJECT_TEXTURE && !plane) {
        inspector_say(inspector, "This draw samples no texture that could be a plane of a video.");
        return;
    }
    if (subject.kind != SUBJECT_TEXTURE)
        subject = subject_of_texture(inspector, plane);
    subject.video.is_joined = joins;
    inspector_show(inspector, subject);
    panel_raise(panel);
}

void video_draw_button(struct panel *panel, struct rect *line) {
    const struct inspector *inspector = panel->inspector;
    const struct subject *subject = &inspector->subject;
    if (is_joined(subject) || (subject->kind == SUBJECT_TEXTURE &&
                               may_be_plane(reply_result(inspector->picture.reply)))) {
        if (widget_button_left(line, "video", 0, "YUV", is_joined(subject)))
            video_toggle(panel, 0);
    }
}

static bool draw_choice(struct rect *line, const char *id, const char *const *names, int count,
                        int *chosen) {
    struct rect area = cut_left(line, choice_width(names[*chosen]));
    cut_left(line, 2);
    return widget_choice(area, id, names, count, chosen, *chosen);
}

/* `found` is the plane that is shown, or NULL. Those that the frames have used can be chosen. */
static bool draw_plane_choice(struct inspector *inspector, struct rect *line, const char *id,
                              const json_t *found, long long *chosen) {
    struct request request = inspector_request_at(inspector, "resources", inspector->place, NULL);
    const json_t *texture, *resources = reply_result(store_ask(inspector->store, &request));
    char texts[MAX_OFFERED][96] = {"As the draw samples"};
    const char *names[MAX_OFFERED] = {texts[0]};
    long long textures[MAX_OFFERED] = {0}, shown = found ? field_integer(found, "name") : *chosen;
    int count = 1, current = 0;
    FOR_EACH (texture, resources, "textures") {
        if (!may_be_plane(texture) || count == MAX_OFFERED)
            continue;
        textures[count] = field_integer(texture, "name");
        snprintf(texts[count], sizeof texts[count], "%.48s, %.44s",
                 phrase_object("texture", texture).text,
                 textures[count] == inspector->subject.texture ? "which holds all planes"
                                                               : phrase_image(texture).text);
        current = textures[count] == *chosen ? count : current;
        names[count] = texts[count];
        count++;
    }
    struct phrase title = shown ? phrase_format("%s: %lld", id, shown) : phrase_format("%s", id);
    struct rect area = cut_left(line, choice_width(title.text));
    cut_left(line, 2);
    if (!widget_titled_choice(area, id, title.text, names, count, &current, *chosen))
        return false;
    *chosen = textures[current];
    return true;
}

void video_draw_tools(struct panel *panel) {
    static const char *const matrices[] = {"BT.601", "BT.709", "BT.2020"}, *const ranges[] = {
                                                                               "Limited",
                                                                               "Full range"};
    struct inspector *inspector = panel->inspector;
    struct subject subject = inspector->subject;
    struct video *video = &subject.video;
    if (!is_joined(&subject))
        return;
    const json_t *found = json_object_get(reply_result(inspector->picture.reply), "yuv"),
                 *planes = json_object_get(found, "planes");
    struct rect line = panel_toolbar(panel);
    struct phrase title = phrase_format("%s", video_layouts[video->layout]);
    for (int i = 1; !video->layout && i < VIDEO_LAYOUT_COUNT; i++) {
        if (strcasecmp(video_layouts[i], field_or_empty(found, "layout")) == 0)
            phrase_append(&title, ": %s", video_layouts[i]);
    }
    bool has_changed =
        widget_titled_choice(cut_left(&line, choice_width(title.text)), "layout", title.text,
                             video_layouts, VIDEO_LAYOUT_COUNT, &video->layout, video->layout);
    cut_left(&line, 2);
    has_changed |= draw_choice(&line, "matrix", matrices, COUNT_OF(matrices), &video->matrix);
    has_changed |= draw_choice(&line, "levels", ranges, COUNT_OF(ranges), &video->range);
    has_changed |= draw_plane_choice(inspector, &line, "Plane 1", json_array_get(planes, 1),
                                     &video->planes[0]);
    if (json_array_size(planes) != 2)
        has_changed |= draw_plane_choice(inspector, &line, "Plane 2", json_array_get(planes, 2),
                                         &video->planes[1]);
    if (has_changed)
        inspector_show(inspector, subject);
}
