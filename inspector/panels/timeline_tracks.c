/* Draws the timeline's ruler and tracks, in time that follows their width and not their length. */
#include "inspector/panels/timeline.h"
#include "inspector/client/bisect.h"
#include <math.h>

#define TICK_SPACING 70.0f
/* Narrower spans are joined with their neighbours. */
#define NARROW 2.0f
#define REACH 3.0f

float axis_x_of(const struct axis *axis, double time) {
    double share = (time - axis->from) / (axis->to - axis->from);
    return axis->x + (float)fmax(-REACH, fmin(share * axis->width, axis->width + REACH));
}

double axis_time_at(const struct axis *axis, float x) {
    return axis->from + (axis->to - axis->from) * (x - axis->x) / axis->width;
}

struct phrase axis_phrase(const struct axis *axis, double time, double step) {
    bool is_long = step >= 1e6;
    double unit = is_long ? 1e6 : 1e3;
    int digits = (int)fmax(0, ceil(-log10(step / unit) - 1e-6));
    return phrase_format("%.*f %s", digits, (time - axis->origin) / unit, is_long ? "s" : "ms");
}

void axis_draw_ruler(const struct axis *axis, struct rect ruler, struct rect plot) {
    double least = (axis->to - axis->from) * TICK_SPACING / axis->width,
           power = pow(10, floor(log10(least))),
           step = power * (least > 5 * power   ? 10
                           : least > 2 * power ? 5
                                               : 2),
           first = ceil((axis->from - axis->origin) / step);
    for (int i = 0; (float)i * TICK_SPACING <= axis->width; i++) {
        double time = axis->origin + (first + i) * step;
        float x = axis_x_of(axis, time);
        struct phrase label = axis_phrase(axis, time, step);
        if (time > axis->to)
            return;
        ui_fill((struct rect){x, ruler.y + 4, 1, plot.y + plot.height - ruler.y - 4}, COLOR_RAISED,
                0);
        if (x + 4 + text_width(FONT_SMALL, label.text) <= axis->x + axis->width)
            widget_label((struct rect){x + 4, ruler.y, axis->width, ruler.height}, FONT_SMALL,
                         COLOR_FAINT, label.text);
    }
}

static double end_of(const struct span *span) {
    return span->start + span->length;
}

static double end_at(const void *spans, int index) {
    return end_of((const struct span *)spans + index);
}

static double call_at(const void *spans, int index) {
    return ((const struct span *)spans)[index].call;
}

static int first_ending_after(const struct track *track, int low, double time) {
    return bisect(end_at, track->spans, low, track->count, time);
}

const struct span *track_find_call(const struct track *track, long long call) {
    int low = bisect(call_at, track->spans, 0, track->count, (double)call);
    return low < track->count && track->spans[low].call == call ? &track->spans[low] : NULL;
}

static struct rect box_of(const struct span *span, const struct axis *axis, struct rect area) {
    area.x = axis_x_of(axis, span->start);
    area.width = fmaxf(1, axis_x_of(axis, end_of(span)) - area.x);
    return area;
}

static const struct span *find_nearest(const struct track *track, const struct axis *axis,
                                       float x) {
    double time = axis_time_at(axis, x), nearest = axis_time_at(axis, x + REACH) - time;
    const struct span *found = NULL;
    int next = first_ending_after(track, 0, time);
    for (int i = next ? next - 1 : 0; i <= next && i < track->count; i++) {
        double distance = fmax(track->spans[i].start - time, time - end_of(&track->spans[i]));
        if (distance < nearest) {
            nearest = distance;
            found = &track->spans[i];
        }
    }
    return found;
}

static void draw_wide(const struct track *track, const struct span *span, struct rect box) {
    const char *text = track->is_own ? "jgfx" : rows_text(track->names, span->name);
    struct phrase first_line = phrase_format("%.*s", (int)strcspn(text, "\n"), text);
    const char *name = first_line.text;
    box.width -= 1;
    ui_fill(box, track->color_of ? track->color_of(name) : track->color, 2);
    box = rect_inset(box, 4, 0);
    if (box.width < 24)
        return;
    struct phrase length = phrase_duration(span->length);
    if (text_width(FONT_SMALL, name) + text_width(FONT_SMALL, length.text) + 2 * GAP < box.width)
        widget_label_right(&box, FONT_SMALL, COLOR_WELL, length.text);
    widget_label(box, FONT_SMALL, COLOR_BACKDROP, name);
}

const struct span *track_draw(const struct track *track, const struct axis *axis, struct rect area,
                              const struct point *pointer) {
    struct rect crowd = {area.x - 2 * REACH, area.y, 0, area.height};
    uint32_t crowd_color = COLOR_WITH_ALPHA(track->color, 150);
    for (int i = first_ending_after(track, 0, axis->from);
         i < track->count && track->spans[i].start <= axis->to;) {
        struct rect box = box_of(&track->spans[i], axis, area);
        if (box.width > NARROW) {
            draw_wide(track, &track->spans[i++], box);
            continue;
        }
        if (box.x > crowd.x + crowd.width + 0.5f) {
            ui_fill(crowd, crowd_color, 0);
            crowd.x = box.x;
        }
        crowd.width = box.x + box.width - crowd.x;
        i = first_ending_after(track, i + 1, axis_time_at(axis, box.x + box.width));
    }
    ui_fill(crowd, crowd_color, 0);
    const struct span *span = pointer ? find_nearest(track, axis, pointer->x) : NULL;
    if (span)
        ui_outline(box_of(span, axis, area), COLOR_TEXT, 0);
    return span;
}

void span_draw_selected(const struct span *span, const struct axis *axis, struct rect area) {
    if (end_of(span) < axis->from || span->start > axis->to)
        return;
    ui_outline(rect_inset(box_of(span, axis, area), -1, -1), COLOR_TEXT, 2);
    ui_outline(rect_inset(box_of(span, axis, area), -2, -2), COLOR_TEXT, 3);
}

static double sample_field(const json_t *series, int sample, const char *field) {
    return field_number(json_array_get(json_object_get(series, "samples"), (size_t)sample), field);
}

double series_time(const void *series, int sample) {
    return sample_field(series, sample, "time_us");
}

static int first_sample_after(const json_t *series, int low, int end, double time) {
    return bisect(series_time, series, low, end, nextafter(time, INFINITY));
}

static float y_of(const json_t *series, struct rect area, double value) {
    double low = fmin(0, field_number(series, "min")),
           high =
               fmax(field_number(series, "max"), field_is(series, "unit", "%") ? 100 : low + 1e-3);
    return area.y + area.height - 2 - (area.height - 4) * (float)((value - low) / (high - low));
}

/* A sample out of sight stands in where its line to `other` meets the edge. */
static struct point point_of(const json_t *series, const struct axis *axis, struct rect area,
                             int sample, int other) {
    double time = series_time(series, sample), shown = fmax(axis->from, fmin(time, axis->to)),
           value = sample_field(series, sample, "value"), gap = series_time(series, other) - time;
    if (gap != 0)
        value +=
            (sample_field(series, other, "value") - value) * fmax(0, fmin((shown - time) / gap, 1));
    return (struct point){axis_x_of(axis, shown), y_of(series, area, value)};
}

static void explain_sample(const json_t *series, const struct axis *axis, int count, double time) {
    int sample = first_sample_after(series, 0, count - 1, time);
    if (sample && time - series_time(series, sample - 1) < series_time(series, sample) - time)
        sample--;
    ui_tooltip(phrase_format("%s: %g %s\nThe nearest sample, at %s", field_or_empty(series, "name"),
                             sample_field(series, sample, "value"), field_or_empty(series, "unit"),
                             axis_phrase(axis, series_time(series, sample), 1e2).text)
                   .text);
}

void series_draw(const json_t *series, const struct axis *axis, struct rect area,
                 const struct point *pointer) {
    int count = (int)json_array_size(json_object_get(series, "samples")),
        sample = first_sample_after(series, 0, count, axis->from);
    sample -= sample > 0;
    while (sample < count && series_time(series, sample) <= axis->to) {
        double time = series_time(series, sample);
        struct point here = point_of(series, axis, area, sample, sample);
        if (time >= axis->from)
            ui_fill(rect_centered((struct rect){here.x, here.y, 0, 0}, 4, 4), COLOR_KEYWORD, 0);
        int next =
            first_sample_after(series, sample + 1, count,
                               time < axis->from ? time : axis_time_at(axis, here.x + NARROW));
        if (next < count)
            ui_line(point_of(series, axis, area, sample, next),
                    point_of(series, axis, area, next, sample),
                    COLOR_WITH_ALPHA(COLOR_KEYWORD, 160), 1.2f);
        sample = next;
    }
    if (pointer && count)
        explain_sample(series, axis, count, axis_time_at(axis, pointer->x));
}
