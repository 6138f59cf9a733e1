#include "inspector/panels/frame_graph.h"
#include "core/base/duration.h"
#include "inspector/panels/timeline.h"
#include <math.h>

#define WIDEST_BAR 14.0f
#define NARROWEST_BAR 2.0f
#define MARK_HEIGHT 3.0f
#define GRAPH_SHARE 0.36f

struct graph {
    struct desk *desk;
    struct frame_times times;
    const struct timed_frame *selected, *hovered;
    struct touch touch;
};

uint32_t part_color(int part) {
    static const uint32_t colors[PART_JGFX] = {COLOR_KEYWORD, COLOR_ACCENT, COLOR_GOOD,
                                               COLOR_WARNING};
    return part >= 0 && part < PART_JGFX ? colors[part] : COLOR_FAINT;
}

static void draw_bar(const struct graph *graph, const struct timed_frame *frame,
                     struct rect column) {
    double time = frame_without_jgfx(frame),
           top = frame_without_jgfx(&graph->times.frames[graph->times.longest]);
    if (frame == graph->selected || frame == graph->hovered)
        ui_fill(column, frame == graph->selected ? COLOR_SELECTION : COLOR_RAISED, 0);
    column.width -= column.width >= 4;
    struct rect mark = cut_top(&column, MARK_HEIGHT);
    if (frame->is_slow)
        ui_fill(mark, COLOR_BAD, 0);
    cut_top(&column, 1);
    float height = fmaxf(2, column.height * (float)fmin(1, time / top));
    if (frame->first_call < 0)
        ui_fill(cut_bottom(&column, height), frame->is_slow ? COLOR_MUTED : COLOR_FAINT, 0);
    for (int part = 0; frame->first_call >= 0 && time > 0 && part < PART_JGFX; part++)
        ui_fill(cut_bottom(&column, height * (float)fmax(0, fmin(1, frame->parts[part] / time))),
                part_color(part), 0);
}

/* Where frames share a bar, it shows the selected one or else the longest. */
static void draw_bars(struct graph *graph, int first, int count, struct rect area) {
    int bars = (int)fminf((float)count, fmaxf(1, area.width / NARROWEST_BAR));
    for (int bar = 0; bar < bars; bar++) {
        const struct timed_frame *start =
                                     graph->times.frames + first + (long long)count * bar / bars,
                                 *end = graph->times.frames + first +
                                        (long long)count * (bar + 1) / bars,
                                 *shown = start;
        for (const struct timed_frame *frame = start; frame < end; frame++) {
            if (frame_without_jgfx(frame) > frame_without_jgfx(shown))
                shown = frame;
        }
        struct rect column = area;
        column.x += roundf(area.width * (float)bar / (float)bars);
        column.width = area.x + roundf(area.width * (float)(bar + 1) / (float)bars) - column.x;
        float x = graph->touch.pointer.x;
        /* A slow frame's narrow bar is hard to hit. */
        float reach = shown->is_slow && column.width < 6 ? 3 : 0;
        if (graph->touch.is_hovered && x >= column.x - reach &&
            x < column.x + column.width + reach &&
            (!graph->hovered || frame_without_jgfx(shown) > frame_without_jgfx(graph->hovered)))
            graph->hovered = shown;
        if (graph->selected && graph->selected >= start && graph->selected < end &&
            graph->selected != shown)
            ui_fill(column, COLOR_SELECTION, 0);
        draw_bar(graph, shown, column);
    }
}

/* Thousands of earlier frames must leave the captured ones wide enough to click. */
static void draw_graph(struct graph *graph, struct rect area) {
    int earlier = graph->times.earlier_count, later = graph->times.count - earlier;
    float even = fminf(WIDEST_BAR, area.width / (float)graph->times.count),
          later_width =
              roundf(fmaxf(even * (float)later, fminf(WIDEST_BAR * (float)later, area.width / 2)));
    draw_bars(graph, 0, earlier,
              cut_left(&area, roundf(fminf(even * (float)earlier, area.width - later_width))));
    draw_bars(graph, earlier, later, cut_left(&area, later_width));
}

static void go_to(const struct graph *graph, const struct timed_frame *frame) {
    struct inspector *inspector = graph->desk->inspector;
    int index = frame->first_call < 0 ? -1 : inspector_find_frame(inspector, frame->number);
    inspector_select_frame(inspector, index);
    timeline_show_frame(graph->desk->panels[PANEL_timeline], index < 0 ? frame : NULL);
}

static struct phrase phrase_summary(const struct frame_times *times) {
    const json_t *summary = json_object_get(times->reply->result, "summary");
    if (!field_integer(summary, "count"))
        return phrase_format("%s", "");
    return phrase_format("Of %s, %lld %s slow; the median is %s, and 99%% are within %s.",
                         phrase_count(field_integer(summary, "count"), "timed frame").text,
                         field_integer(summary, "slow_count"),
                         field_integer(summary, "slow_count") == 1 ? "is" : "are",
                         duration_text(field_number(summary, "p50_us")).text,
                         duration_text(field_number(summary, "p99_us")).text);
}

static void draw_legend(struct rect *line) {
    static const char *const names[PART_JGFX] = {"program", "driver", "GPU", "swap"};
    for (int part = PART_JGFX; part--;) {
        widget_label_right(line, FONT_SMALL, COLOR_FAINT, names[part]);
        widget_dot(cut_right(line, 8), part_color(part));
        cut_right(line, PADDING);
    }
}

static void draw_words(const struct graph *graph, const struct timed_frame *frame,
                       struct rect area) {
    const json_t *verdict = frame_times_verdict(&graph->times, frame);
    struct rect first = cut_top(&area, area.height / 2);
    struct phrase parts =
        frame ? frame_phrase(frame) : phrase_format("The time of this frame is not known.");
    const char *text = verdict ? field_or_empty(verdict, "sentence") : parts.text;
    if (frame && verdict && frame->first_call >= 0 &&
        widget_link_right(&first, "slow frame", 0, "Show on the timeline")) {
        go_to(graph, frame);
        inspector_select_call(graph->desk->inspector, field_integer(verdict, "call"));
        panel_raise(graph->desk->panels[PANEL_timeline]);
    }
    widget_offer_copy(first, text);
    size_t length = strlen(text), fit = ui_text_fit(FONT_SMALL, text, length, first.width);
    const char *space = fit < length ? memrchr(text, ' ', fit) : NULL;
    uint32_t color = frame && frame->is_slow ? COLOR_WARNING : COLOR_TEXT;
    if (space) {
        widget_label(first, FONT_SMALL, color,
                     phrase_format("%.*s", (int)(space - text), text).text);
        widget_offer_copy(area, text);
        widget_label_or_tip(area, FONT_SMALL, color, space + 1);
        return;
    }
    widget_label_or_tip(first, FONT_SMALL, color, text);
    if (graph->times.earlier_count < graph->times.count)
        draw_legend(&area);
    widget_label_or_tip(area, FONT_SMALL, COLOR_FAINT,
                        graph->hovered && graph->hovered->first_call < 0
                            ? "The capture has only the time of this frame, and not its calls."
                            : phrase_summary(&graph->times).text);
}

void frame_graph_draw(struct desk *desk, struct rect area) {
    struct graph graph = {desk, .times = frame_times_ask(desk->inspector)};
    ui_fill(area, COLOR_PANEL, ROUNDING);
    area = rect_inset(area, PADDING, 3);
    if (!graph.times.count) {
        widget_label(area, FONT_SMALL, COLOR_FAINT,
                     !graph.times.reply         ? "Loading the frame times…"
                     : graph.times.reply->error ? "The frame times could not be loaded."
                                                : "This capture holds no frame times.");
        return;
    }
    struct rect plot = cut_left(
        &area, fminf(roundf(area.width * GRAPH_SHARE), WIDEST_BAR * (float)graph.times.count));
    graph.touch = ui_touch("frame graph", 0, plot);
    graph.selected = frame_times_selected(&graph.times, desk->inspector);
    ui_fill(plot, COLOR_WELL, 0);
    draw_graph(&graph, plot);
    if (graph.hovered && graph.touch.is_clicked)
        go_to(&graph, graph.hovered);
    cut_left(&area, PADDING);
    draw_words(&graph,
               graph.hovered ? graph.hovered
               : inspector_has_only_times(desk->inspector)
                   ? &graph.times.frames[graph.times.longest]
                   : graph.selected,
               area);
}

void frame_graph_draw_verdict(struct inspector *inspector, struct rect *area) {
    struct frame_times times = frame_times_ask(inspector);
    const struct timed_frame *frame = frame_times_selected(&times, inspector);
    const json_t *verdict = frame_times_verdict(&times, frame);
    if (verdict && frame->cause != PART_GPU && frame->cause != PART_SWAP)
        widget_label_or_tip(rect_inset(cut_top(area, ROW_HEIGHT), PADDING, 0), FONT_SMALL,
                            COLOR_WARNING,
                            phrase_format("These times leave out what made the frame slow. %s",
                                          field_or_empty(verdict, "sentence"))
                                .text);
}
