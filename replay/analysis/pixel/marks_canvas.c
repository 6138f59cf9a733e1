/* Marks that the draw's own stages leave in a stencil image. */
#include "replay/analysis/pixel/marks.h"
#include "replay/redraw/footprint.h"
#include "replay/redraw/instrument.h"

#define SCISSORS (RULE_BIT(RULE_SCISSOR) | RULE_BIT(RULE_WINDOW_RECTANGLES))
#define BEFORE_SHADING (RULE_BIT(RULE_CULLING) | SCISSORS)

void marks_drop_canvas(struct marks *marks) {
    if (!marks->canvas.image.name || !player_has_context(marks->player))
        return;
    /* Another context's goes with that context. */
    if (marks->canvas_context != player_context_id(marks->player))
        marks->canvas.framebuffer = 0;
    canvas_finish(&marks->canvas);
}

/* Returns the part of it that the draw can mark, cleared. */
static struct footprint open_canvas(struct marks *marks, const struct action *action) {
    struct canvas *canvas = &marks->canvas;
    struct box whole = {0, 0, marks->subject->width, marks->subject->height};
    struct footprint footprint = {0};
    if (!canvas->image.name || marks->canvas_context != player_context_id(marks->player)) {
        marks_drop_canvas(marks);
        canvas_init(canvas, whole.width, whole.height);
        canvas_imitate_target(canvas);
        marks->canvas_context = player_context_id(marks->player);
    }
    /* Without a colour buffer, a driver need not work out the alpha that is tested. */
    if (action->rules.is_on[RULE_ALPHA_TEST] && !canvas->colors)
        canvas_add_colors(canvas, 0);
    /* The other markings show one draw, with what its scissor stops. */
    if (marks->marking == MARKING_COUNT)
        footprint_add_action(&footprint, action, whole, FOOTPRINT_FEW_PIXELS);
    else
        footprint_add(&footprint, whole);
    for (int i = 0; i < footprint.count; i++)
        canvas_clear(canvas, action, &footprint.boxes[i], 0xff);
    return footprint;
}

/* `kept` is the rules that stay on. */
static bool draw_mark(const struct canvas *canvas, const struct action *action, struct redraw how,
                      unsigned kept, uint8_t mark) {
    how.lifted &= ~kept;
    how.framebuffer = canvas->framebuffer;
    how.marks[0] = how.marks[1] = mark;
    return redraw(action, &how);
}

/* Adds each pixel's stencil to its word, or with `only` 1 where the stencil is just that. */
static bool add_words(struct marks *marks, const struct footprint *footprint, uint8_t only) {
    size_t width = (size_t)marks->subject->width;
    if (!marks->canvas_words.size) {
        if (!bytes_resize(&marks->canvas_words,
                          width * (size_t)marks->subject->height * sizeof(GLuint)))
            return false;
        memset(marks->canvas_words.data, 0, marks->canvas_words.size);
    }
    for (const struct box *box = footprint->boxes; box < footprint->boxes + footprint->count;
         box++) {
        const uint8_t *stencil = canvas_read(&marks->canvas, *box);
        if (!stencil)
            return false;
        for (int y = box->y; y < box->y + box->height; y++) {
            GLuint *words = ARRAY_OF(GLuint, marks->canvas_words) + (size_t)y * width + box->x;
            for (int x = 0; x < box->width; x++, stencil++)
                words[x] += only ? *stencil == only : *stencil;
        }
    }
    return true;
}

bool marks_add_from_canvas(struct marks *marks, const struct action *action, struct redraw how) {
    const unsigned all = BEFORE_SHADING | RULE_BIT(RULE_ALPHA_TEST);
    struct footprint footprint = open_canvas(marks, action);
    bool is_drawn;
    if (marks->marking == MARKING_COUNT) {
        how.settings[how.setting_count++] = (struct setting){
            CALL_glStencilOpSeparate, {GL_FRONT_AND_BACK, GL_KEEP, GL_KEEP, GL_INCR}};
        is_drawn = draw_mark(&marks->canvas, action, how, all, 0xff);
    } else {
        /* Each takes in the one before it, and a pixel shows the first mark that it has. */
        is_drawn = draw_mark(&marks->canvas, action, how, all, MARK_DRAWN) &&
                   draw_mark(&marks->canvas, action, how, BEFORE_SHADING, MARK_DISCARDED) &&
                   draw_mark(&marks->canvas, action, how, RULE_BIT(RULE_CULLING), MARK_SCISSORED) &&
                   draw_mark(&marks->canvas, action, how, 0, MARK_CULLED);
    }
    return is_drawn && add_words(marks, &footprint, 0);
}

bool marks_find_drops(struct marks *marks, const struct action *action, struct redraw how) {
    struct variant blank;
    if (!instrument_link(action, &(struct instrument){.ending = ENDING_BLANK}, &blank, NULL))
        return false;
    struct footprint footprint = open_canvas(marks, action);
    bool is_drawn = draw_mark(&marks->canvas, action, how,
                              BEFORE_SHADING | RULE_BIT(RULE_ALPHA_TEST), MARK_DRAWN);
    how.variant = &blank;
    is_drawn = is_drawn && draw_mark(&marks->canvas, action, how, BEFORE_SHADING, MARK_DISCARDED);
    marks->has_unseen_drops = true;
    return is_drawn && add_words(marks, &footprint, MARK_DISCARDED);
}
