/* Marks that the draw's own stages leave in a stencil image. */
#include "replay/analysis/pixel/marks.h"
#include "replay/redraw/canvas.h"
#include "replay/redraw/instrument.h"

#define SCISSORS (RULE_BIT(RULE_SCISSOR) | RULE_BIT(RULE_WINDOW_RECTANGLES))
#define BEFORE_SHADING (RULE_BIT(RULE_CULLING) | SCISSORS)

static void open_canvas(const struct marks *marks, const struct action *action,
                        struct canvas *canvas) {
    canvas_init(canvas, marks->subject->width, marks->subject->height);
    canvas_imitate_target(canvas);
    /* Without a colour buffer, a driver need not work out the alpha that is tested. */
    if (action->rules.is_on[RULE_ALPHA_TEST])
        canvas_add_colors(canvas, 0);
    canvas_clear(canvas, action);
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
static bool close_canvas(struct marks *marks, struct canvas *canvas, bool is_drawn, uint8_t only) {
    size_t count = (size_t)canvas->image.width * (size_t)canvas->image.height;
    const uint8_t *stencil = is_drawn ? canvas_read(canvas) : NULL;
    if (stencil && !marks->canvas_words.size &&
        bytes_resize(&marks->canvas_words, count * sizeof(GLuint)))
        memset(marks->canvas_words.data, 0, marks->canvas_words.size);
    bool is_read = stencil && marks->canvas_words.size;
    for (size_t i = 0; is_read && i < count; i++)
        ARRAY_OF(GLuint, marks->canvas_words)[i] += only ? stencil[i] == only : stencil[i];
    canvas_finish(canvas);
    return is_read;
}

bool marks_add_from_canvas(struct marks *marks, const struct action *action, struct redraw how) {
    const unsigned all = BEFORE_SHADING | RULE_BIT(RULE_ALPHA_TEST);
    struct canvas canvas;
    bool is_drawn;
    open_canvas(marks, action, &canvas);
    if (marks->marking == MARKING_COUNT) {
        how.settings[how.setting_count++] = (struct setting){
            CALL_glStencilOpSeparate, {GL_FRONT_AND_BACK, GL_KEEP, GL_KEEP, GL_INCR}};
        is_drawn = draw_mark(&canvas, action, how, all, 0xff);
    } else {
        /* Each takes in the one before it, and a pixel shows the first mark that it has. */
        is_drawn = draw_mark(&canvas, action, how, all, MARK_DRAWN) &&
                   draw_mark(&canvas, action, how, BEFORE_SHADING, MARK_DISCARDED) &&
                   draw_mark(&canvas, action, how, RULE_BIT(RULE_CULLING), MARK_SCISSORED) &&
                   draw_mark(&canvas, action, how, 0, MARK_CULLED);
    }
    return close_canvas(marks, &canvas, is_drawn, 0);
}

bool marks_find_drops(struct marks *marks, const struct action *action, struct redraw how) {
    struct variant blank;
    struct canvas canvas;
    if (!instrument_link(action, &(struct instrument){.ending = ENDING_BLANK}, &blank, NULL))
        return false;
    open_canvas(marks, action, &canvas);
    bool is_drawn =
        draw_mark(&canvas, action, how, BEFORE_SHADING | RULE_BIT(RULE_ALPHA_TEST), MARK_DRAWN);
    how.variant = &blank;
    is_drawn = is_drawn && draw_mark(&canvas, action, how, BEFORE_SHADING, MARK_DISCARDED);
    marks->has_unseen_drops = true;
    return close_canvas(marks, &canvas, is_drawn, MARK_DISCARDED);
}
