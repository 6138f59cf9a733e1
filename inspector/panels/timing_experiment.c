/* What the selected draw is bound by, below the table of times. */
#include "inspector/panels/timing.h"

#define BAR_THICKNESS 6.0f

static const struct {
    const char *name;
    uint32_t color;
} parts[] = {{"vertices", COLOR_ACCENT},     {"fragments", COLOR_WARNING},
             {"textures", COLOR_KEYWORD},    {"invocations", COLOR_ACCENT},
             {"computation", COLOR_WARNING}, {"memory", COLOR_KEYWORD},
             {"overhead", COLOR_FAINT}};

static double part_time(const json_t *answer, size_t part) {
    return field_number(json_object_get(answer, "parts_us"), parts[part].name);
}

static void draw_parts(const json_t *answer, struct rect area) {
    struct rect bar = cut_top(&area, BAR_THICKNESS);
    float width = bar.width;
    double whole = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        whole += part_time(answer, i);
    widget_label_right(
        &area, FONT_SMALL, COLOR_FAINT,
        phrase_format("noise %s", phrase_duration(field_number(answer, "noise_us")).text).text);
    for (size_t i = 0; i < COUNT_OF(parts) && whole > 0; i++) {
        if (part_time(answer, i) <= 0)
            continue;
        ui_fill(cut_left(&bar, width * (float)(part_time(answer, i) / whole)), parts[i].color, 0);
        widget_dot(cut_left(&area, 12), parts[i].color);
        widget_label_left(
            &area, FONT_SMALL, COLOR_MUTED,
            phrase_format("%s %s", parts[i].name, phrase_duration(part_time(answer, i)).text).text);
    }
}

static struct phrase explain(const json_t *answer) {
    static const char *const setups[][2] = {{"unchanged", "As it is"},
                                            {"tiny_textures", "With 1 × 1 textures"},
                                            {"one_pixel", "With a 1 × 1 scissor"},
                                            {"one_primitive", "And with one primitive"},
                                            {"little_memory", "With little memory"},
                                            {"empty_shader", "With an empty shader"},
                                            {"one_group", "And with one workgroup"}};
    struct phrase text = phrase_format("%s %s\n", field_or_empty(answer, "conclusion"),
                                       field_or_empty(answer, "advice"));
    for (size_t i = 0; i < COUNT_OF(setups); i++) {
        const json_t *times = json_object_get(json_object_get(answer, "setups"), setups[i][0]);
        if (json_is_object(times))
            phrase_append(&text, "\n%s: %s, spread %s", setups[i][1],
                          phrase_duration(field_number(times, "median_us")).text,
                          phrase_duration(field_number(times, "spread_us")).text);
    }
    return text;
}

static void draw_outcome(const struct reply *reply, struct rect area) {
    ui_fill(rect_inset(area, 4, 0), COLOR_WELL, 4);
    area = rect_inset(area, PADDING, 2);
    if (!reply || reply->error) {
        widget_message(area, reply ? COLOR_WARNING : COLOR_FAINT,
                       reply ? phrase_sentence(reply->error).text
                             : "Timing it with parts of its work taken away…");
        return;
    }
    const json_t *answer = reply->result;
    widget_offer_copy(area, explain(answer).text);
    if (ui_is_hovered(area))
        ui_tooltip(explain(answer).text);
    struct rect line = cut_top(&area, ROW_HEIGHT + 2);
    widget_label_left(&line, FONT_BOLD, COLOR_TEXT, field_or_empty(answer, "conclusion"));
    widget_label(line, FONT_SMALL, COLOR_MUTED, field_or_empty(answer, "advice"));
    draw_parts(answer, area);
}

bool experiment_draw(struct panel *panel, struct place wanted, struct rect *toolbar) {
    struct inspector *inspector = panel->inspector;

    struct request request = inspector_request(inspector, "experiment", inspector->place, NULL);
    bool is_wanted = place_compare(wanted, inspector->place) == 0;
    /* The lane that times the frame, so that the two do not slow each other. */
    request.lane = LANE_ANALYSIS;
    request.activity = "Experimenting on the draw";
    const struct reply *reply = (is_wanted ? store_ask : store_peek)(inspector->store, &request);
    if (!is_wanted && !reply)
        return widget_button_right(toolbar, "experiment",
                                   phrase_format("What slows draw %d?", inspector->place.draw).text,
                                   true);
    draw_outcome(reply, cut_bottom(&panel->body, 2 * ROW_HEIGHT + BAR_THICKNESS + 6));
    return false;
}
