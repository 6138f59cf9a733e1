/* "pixel_counts". ES has no query that counts samples, so each draw is drawn once more, into a
 * stencil image of jgfx's own. Each takes one bit, so that one read serves eight draws. */
#include "core/api/call_size.h"
#include "core/gl/image.h"
#include "replay/player/activity.h"
#include "replay/analysis/timing/queries.h"
#include "replay/analysis/timing/table.h"
#include "replay/redraw/stand_ins.h"
#include <limits.h>
#include <math.h>

#define STENCIL_BITS 8
#define NO_PIXELS (-1)

struct counter {
    const struct table *table;
    double *column;
    struct image image; /* its name is 0 until a draw needs it */
    struct image_reader reader;
    GLuint framebuffer;
    size_t marked_rows[STENCIL_BITS];
    int marked_count;
    struct bytes texels;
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
static double rectangle_pixels(const struct call *call, struct size size) {
    double sides[2] = {size.width, size.height};
    GLint box[4] = {0, 0, size.width, size.height};
    if (gl.IsEnabled(GL_SCISSOR_TEST))
        gl.GetIntegerv(GL_SCISSOR_BOX, box);
    for (int axis = 0; axis < 2; axis++) {
        double from = fmax(0, box[axis]), to = fmin(sides[axis], (double)box[axis] + box[axis + 2]);
        if (call->info->flags & CALL_BLIT) {
            double first = (double)call->args[4 + axis].i, second = (double)call->args[6 + axis].i;
            from = fmax(from, fmin(first, second));
            to = fmin(to, fmax(first, second));
        }
        sides[axis] = fmax(0, to - from);
    }
    return call->info->flags & CALL_CLEAR && gl.IsEnabled(GL_RASTERIZER_DISCARD)
               ? 0
               : sides[0] * sides[1];
}

static void collect_marks(struct counter *counter) {
    struct bindings bindings;
    size_t counts[1 << STENCIL_BITS] = {0};
    if (!counter->marked_count)
        return;
    bindings_enter(&bindings);
    bool was_read = image_read(&counter->reader, &counter->image, &counter->texels);
    bindings_leave(&bindings);
    for (size_t i = 0; was_read && i < ARRAY_COUNT(uint32_t, counter->texels); i++) {
        uint8_t marks = (uint8_t)ARRAY_OF(uint32_t, counter->texels)[i];
        if (marks)
            counts[marks]++;
    }
    for (int bit = 0; bit < counter->marked_count; bit++) {
        double *count = &counter->column[counter->marked_rows[bit]];
        *count = was_read ? 0 : NAN;
        for (size_t marks = 0; marks < COUNT_OF(counts); marks++)
            *count += marks >> bit & 1 ? (double)counts[marks] : 0;
    }
    counter->marked_count = 0;
}

static void drop_image(struct counter *counter) {
    if (!counter->image.name)
        return;
    collect_marks(counter);
    gl.DeleteFramebuffers(1, &counter->framebuffer);
    gl.DeleteTextures(1, &counter->image.name);
    image_reader_finish(&counter->reader);
    counter->image = (struct image){0};
    counter->reader = (struct image_reader){0};
}

static void make_image(struct counter *counter, struct size size) {
    struct bindings bindings;
    GLuint texture;
    bindings_enter(&bindings);
    gl.GenTextures(1, &texture);
    gl.BindTexture(GL_TEXTURE_2D, texture);
    gl.TexStorage2D(GL_TEXTURE_2D, 1, GL_DEPTH24_STENCIL8, size.width, size.height);
    image_describe_texture(&counter->image, GL_TEXTURE_2D, texture, 0, 0);
    gl.GenFramebuffers(1, &counter->framebuffer);
    gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, counter->framebuffer);
    gl.FramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, GL_TEXTURE_2D,
                            texture, 0);
    bindings_leave(&bindings);
}

static bool swap_enabled(GLenum name, bool is_on) {
    bool was_on = gl.IsEnabled(name);
    gl_set_enabled(name, is_on);
    return was_on;
}

struct stencil_face {
    GLint function, reference, read_mask, write_mask, on_fail, on_depth_fail, on_pass;
};

static void read_stencil(struct stencil_face faces[2]) {
    faces[0] = (struct stencil_face){
        gl_integer(GL_STENCIL_FUNC),           gl_integer(GL_STENCIL_REF),
        gl_integer(GL_STENCIL_VALUE_MASK),     gl_integer(GL_STENCIL_WRITEMASK),
        gl_integer(GL_STENCIL_FAIL),           gl_integer(GL_STENCIL_PASS_DEPTH_FAIL),
        gl_integer(GL_STENCIL_PASS_DEPTH_PASS)};
    faces[1] = (struct stencil_face){
        gl_integer(GL_STENCIL_BACK_FUNC),           gl_integer(GL_STENCIL_BACK_REF),
        gl_integer(GL_STENCIL_BACK_VALUE_MASK),     gl_integer(GL_STENCIL_BACK_WRITEMASK),
        gl_integer(GL_STENCIL_BACK_FAIL),           gl_integer(GL_STENCIL_BACK_PASS_DEPTH_FAIL),
        gl_integer(GL_STENCIL_BACK_PASS_DEPTH_PASS)};
}

static void set_stencil(GLenum side, struct stencil_face face) {
    gl.StencilFuncSeparate(side, (GLenum)face.function, face.reference, (GLuint)face.read_mask);
    gl.StencilMaskSeparate(side, (GLuint)face.write_mask);
    gl.StencilOpSeparate(side, (GLenum)face.on_fail, (GLenum)face.on_depth_fail,
                         (GLenum)face.on_pass);
}

static void clear_marks(void) {
    bool scissors = swap_enabled(GL_SCISSOR_TEST, false);
    gl.StencilMask(0xff);
    gl.ClearBufferiv(GL_STENCIL, 0, &(GLint){0});
    gl_set_enabled(GL_SCISSOR_TEST, scissors);
}

static bool mark(const struct counter *counter, struct call *call, void (*run)(struct call *call)) {
    struct stencil_face faces[2];
    GLuint framebuffer = (GLuint)gl_integer(GL_DRAW_FRAMEBUFFER_BINDING);
    bool tests_depth = swap_enabled(GL_DEPTH_TEST, false),
         tests_stencil = swap_enabled(GL_STENCIL_TEST, true),
         feeds_back = gl_feedback_is_recording();
    gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, counter->framebuffer);
    /* Only now, since GL clamps the reference that it reports to the bound stencil's bits. */
    read_stencil(faces);
    if (!counter->marked_count)
        clear_marks();
    set_stencil(GL_FRONT_AND_BACK,
                (struct stencil_face){GL_ALWAYS, 0xff, 0xff, 1 << counter->marked_count, GL_KEEP,
                                      GL_KEEP, GL_REPLACE});
    if (feeds_back)
        gl.PauseTransformFeedback();
    struct bytes stand_ins = {0};
    stand_ins_bind(&stand_ins, call);
    gl_take_error();
    run(call);
    bool was_drawn = !gl_take_error();
    stand_ins_unbind(&stand_ins);
    if (feeds_back)
        gl.ResumeTransformFeedback();
    set_stencil(GL_FRONT, faces[0]);
    set_stencil(GL_BACK, faces[1]);
    gl_set_enabled(GL_DEPTH_TEST, tests_depth);
    gl_set_enabled(GL_STENCIL_TEST, tests_stencil);
    gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    return was_drawn;
}

static void count_draw(struct counter *counter, size_t row, struct size size, struct call *call,
                       void (*run)(struct call *call)) {
    if (gl.IsEnabled(GL_RASTERIZER_DISCARD))
        return;
    counter->column[row] = NAN;
    if (!size.width)
        return;
    if (size.width != counter->image.width || size.height != counter->image.height) {
        drop_image(counter);
        make_image(counter, size);
    }
    if (mark(counter, call, run))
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
        activity_note_done((double)row, table->stretch.draw_count);
        if (call->info->flags & CALL_DISPATCH)
            counter->column[row] = NO_PIXELS;
        else if (call->info->flags & CALL_DRAW)
            count_draw(counter, row, target_size(table, row), call, run);
        else
            counter->column[row] = rectangle_pixels(call, target_size(table, row));
    }
    run(call);
}

double *table_count_pixels(const struct table *table, struct player *player) {
    struct counter counter = {.table = table, .column = table_new_column(table)};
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
        drop_image(&counter);
    }
    player_wrap_actions(player, NULL, NULL);
    player_reset(player);
    bytes_finish(&counter.texels);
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
