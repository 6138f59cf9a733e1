/* "pixel_counts". ES has no query that counts samples, so each draw is drawn once more, into a
 * stencil image of jgfx's own. Each takes one bit, so that one read serves eight draws. */
#include "replay/player/activity.h"
#include "replay/analysis/timing/queries.h"
#include "replay/analysis/timing/table.h"
#include "replay/redraw/canvas.h"
#include <limits.h>
#include <math.h>

#define STENCIL_BITS 8
#define NO_PIXELS (-1)

struct counter {
    const struct table *table;
    double *column;
    struct player *player;
    struct shader_notes notes;
    struct canvas canvas; /* made when a draw needs it */
    size_t marked_rows[STENCIL_BITS];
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

static void collect_marks(struct counter *counter) {
    const struct image *image = &counter->canvas.image;
    size_t counts[1 << STENCIL_BITS] = {0};
    const uint8_t *pixels = counter->marked_count ? canvas_read(&counter->canvas) : NULL;
    for (size_t i = 0; pixels && i < (size_t)image->width * (size_t)image->height; i++) {
        if (pixels[i])
            counts[pixels[i]]++;
    }
    for (int bit = 0; bit < counter->marked_count; bit++) {
        double *count = &counter->column[counter->marked_rows[bit]];
        *count = pixels ? 0 : NAN;
        for (size_t marks = 0; marks < COUNT_OF(counts); marks++)
            *count += marks >> bit & 1 ? (double)counts[marks] : 0;
    }
    counter->marked_count = 0;
}

static void drop_canvas(struct counter *counter) {
    if (!counter->canvas.image.name)
        return;
    collect_marks(counter);
    canvas_finish(&counter->canvas);
}

static void count_draw(struct counter *counter, size_t row, struct size size,
                       const struct action *action) {
    struct canvas *canvas = &counter->canvas;
    if (action->rules.is_on[RULE_RASTERIZER_DISCARD])
        return;
    counter->column[row] = NAN;
    /* What it discards may depend on the colours, which the canvas lacks. */
    if (!size.width || (action->traits.fetches && action->traits.may_drop_fragments))
        return;
    if (size.width != canvas->image.width || size.height != canvas->image.height) {
        drop_canvas(counter);
        canvas_init(canvas, size.width, size.height);
    }
    if (!counter->marked_count)
        canvas_clear(canvas, action);
    uint8_t mark = (uint8_t)(1 << counter->marked_count);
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
        /* The image belongs to a context, so it is read before the draws move to another. */
        if (row->first_draw + 1 < row->frame->draw_count &&
            capture_call(table->capture, draw[0].call)->context ==
                capture_call(table->capture, draw[1].call)->context)
            continue;
        player_seek(player, draw->call + 1);
        drop_canvas(&counter);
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
