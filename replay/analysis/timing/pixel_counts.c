/* "pixel_counts". ES has no query that counts samples, so each draw is drawn once more, into a
 * stencil image of jgfx's own. Each takes one bit, so that one read serves eight draws.
 * Only their footprints are cleared and read. */
#include "replay/player/activity.h"
#include "replay/analysis/timing/queries.h"
#include "replay/analysis/timing/table.h"
#include "replay/redraw/canvas.h"
#include "replay/redraw/footprint.h"
#include <limits.h>
#include <math.h>

#define STENCIL_BITS 8
#define CANVAS_COUNT 4
#define NO_PIXELS (-1)

struct counter {
    const struct table *table;
    double *column;
    struct player *player;
    struct shader_notes notes;
    /* One for each size of target, made when a draw needs it. The latest is the first. */
    struct canvas canvases[CANVAS_COUNT];
    size_t marked_rows[STENCIL_BITS];
    struct footprint footprints[STENCIL_BITS];
    int marked_count;
};

struct size {
    int width, height;
};

static struct size target_size(const struct table *table, size_t row) {
    const struct pass *pass =
        usage_pass(table->usage, table->rows[table->rows[row].pass_row].index);
    const json_t *target = json_array_get(table->usage->targets, pass->target), *attachment;
    struct size size = {INT_MAX, INT_MAX};
    size_t index;
    json_array_foreach(json_object_get(target, "attachments"), index, attachment) {
        json_int_t width = field_integer(attachment, "width"),
                   height = field_integer(attachment, "height");
        size.width = width < size.width ? (int)width : size.width;
        size.height = height < size.height ? (int)height : size.height;
    }
    return index ? size : (struct size){0, 0};
}

/* Of a clear or a blit. */
static double rectangle_pixels(const struct action *action, struct size size) {
    const struct rules *rules = &action->rules;
    bool is_blit = action->call->info->flags & CALL_BLIT;
    struct box box = box_intersect((struct box){0, 0, size.width, size.height}, rules->scissors[0]);
    if (is_blit)
        box = box_intersect(box, box_between(action->call->args + 4));
    return !is_blit && rules->is_on[RULE_RASTERIZER_DISCARD] ? 0
           : rules->is_on[RULE_WINDOW_RECTANGLES]            ? NAN
                                                             : (double)box.width * box.height;
}

/* The pixels of `box` that have the bit. `marks` are those of `read`, which holds it. */
static size_t count_marks(const uint8_t *marks, struct box read, struct box box, int bit) {
    size_t count = 0;
    for (int y = box.y - read.y; y < box.y - read.y + box.height; y++) {
        const uint8_t *row = marks + (size_t)y * (size_t)read.width + (box.x - read.x);
        for (int x = 0; x < box.width; x++)
            count += row[x] >> bit & 1;
    }
    return count;
}

static void collect_marks(struct counter *counter) {
    struct footprint all = {0};
    for (int bit = 0; bit < counter->marked_count; bit++) {
        counter->column[counter->marked_rows[bit]] = 0;
        for (int i = 0; i < counter->footprints[bit].count; i++)
            footprint_add(&all, counter->footprints[bit].boxes[i]);
    }
    for (const struct box *read = all.boxes; read < all.boxes + all.count; read++) {
        const uint8_t *marks = canvas_read(counter->canvases, *read);
        for (int bit = 0; bit < counter->marked_count; bit++) {
            const struct footprint *own = &counter->footprints[bit];
            for (int i = 0; i < own->count; i++)
                counter->column[counter->marked_rows[bit]] +=
                    marks ? (double)count_marks(marks, *read, box_intersect(own->boxes[i], *read),
                                                bit)
                          : NAN;
        }
    }
    counter->marked_count = 0;
}

static void drop_canvases(struct counter *counter) {
    collect_marks(counter);
    for (int i = 0; i < CANVAS_COUNT && counter->canvases[i].image.name; i++)
        canvas_finish(&counter->canvases[i]);
}

static bool has_size(const struct canvas *canvas, struct size size) {
    return canvas->image.width == size.width && canvas->image.height == size.height;
}

static void choose_canvas(struct counter *counter, struct size size) {
    struct canvas *canvases = counter->canvases;
    size_t index = 0;
    while (index + 1 < CANVAS_COUNT && !has_size(&canvases[index], size))
        index++;
    if (!index)
        return;
    collect_marks(counter);
    struct canvas chosen = canvases[index];
    memmove(canvases + 1, canvases, index * sizeof chosen);
    if (!has_size(&chosen, size)) {
        canvas_finish(&chosen);
        canvas_init(&chosen, size.width, size.height);
    }
    canvases[0] = chosen;
}

static void count_draw(struct counter *counter, size_t row, struct size size,
                       const struct action *action) {
    struct canvas *canvas = counter->canvases;
    if (action->rules.is_on[RULE_RASTERIZER_DISCARD])
        return;
    counter->column[row] = NAN;
    /* What it discards may depend on the colours, which the canvas lacks. */
    if (!size.width || (action->traits.fetches && action->traits.may_drop_fragments))
        return;
    choose_canvas(counter, size);
    struct footprint *footprint = &counter->footprints[counter->marked_count];
    uint8_t mark = (uint8_t)(1 << counter->marked_count);
    *footprint = (struct footprint){0};
    footprint_add_action(footprint, action, (struct box){0, 0, size.width, size.height},
                         FOOTPRINT_FEW_PIXELS);
    for (int i = 0; i < footprint->count; i++)
        canvas_clear(canvas, action, &footprint->boxes[i], mark);
    if (redraw(action, &(struct redraw){RULE_BIT(RULE_DEPTH), .framebuffer = canvas->framebuffer,
                                        .marks = {mark, mark}}))
        counter->marked_rows[counter->marked_count++] = row;
    if (counter->marked_count == STENCIL_BITS)
        collect_marks(counter);
}

static void count_action(void *data, uint32_t index, struct call *call,
                         void (*run)(struct call *call)) {
    struct counter *counter = data;
    const struct table *table = counter->table;
    const struct draw *draw = capture_draw_of(table->capture, index),
                      *first =
                          ARRAY_OF(struct draw, table->capture->draws) + table->stretch.first_draw;
    if (draw && draw >= first) {
        size_t row = (size_t)(draw - first);
        struct action action;
        action_init(&action, counter->player, &counter->notes, call, run);
        activity_note_done((double)row, table->stretch.draw_count);
        if (call->info->flags & CALL_DISPATCH)
            counter->column[row] = NO_PIXELS;
        else if (call_makes_fragments(call))
            count_draw(counter, row, target_size(table, row), &action);
        else if (call->info->flags & CALL_RASTER && call->info->canonical != CALL_glAccum)
            counter->column[row] = NAN;
        else
            counter->column[row] = rectangle_pixels(&action, target_size(table, row));
    }
    run(call);
}

double *table_count_pixels(const struct table *table, struct player *player) {
    struct counter counter = {.table = table, .column = table_new_column(table), .player = player};
    const struct draw *draws = ARRAY_OF(struct draw, table->capture->draws);
    if (!counter.column)
        return NULL;
    player_reset(player);
    player_wrap_actions(player, count_action, &counter);
    for (size_t i = 0; i < table->stretch.draw_count; i++) {
        const struct table_row *row = &table->rows[i];
        const struct draw *draw = &draws[row->index];
        /* The images belong to a context, so they are read before the draws move to another. */
        if (i + 1 < table->stretch.draw_count &&
            row[0].frame->range_start == row[1].frame->range_start &&
            capture_call(table->capture, draw[0].call)->context ==
                capture_call(table->capture, draw[1].call)->context)
            continue;
        player_seek(player, draw->call + 1);
        drop_canvases(&counter);
    }
    player_wrap_actions(player, NULL, NULL);
    player_reset(player);
    shader_notes_finish(&counter.notes);
    table_add_up(table, counter.column);
    return counter.column;
}

json_t *table_describe_pixels(double count) {
    return count >= 0 ? json_integer((json_int_t)count) : json_null();
}

json_t *query_pixel_counts(struct workspace *workspace) {
    struct table table;
    double *column =
        table_init(&table, workspace) ? table_count_pixels(&table, workspace->player) : NULL;
    json_t *answer = NULL;
    if (column) {
        json_t *lists[ROW_KIND_COUNT] = {json_array(), json_array(), json_array()};
        for (size_t i = 0; i < table.count; i++)
            json_array_append_new(lists[table.rows[i].kind], table_describe_pixels(column[i]));
        answer =
            json_pack("{s:o,s:o,s:o,s:o}", "draws", lists[ROW_DRAW], "groups", lists[ROW_GROUP],
                      "passes", lists[ROW_PASS], "notices", query_notices(workspace));
    }
    free(column);
    table_finish(&table);
    return answer;
}
