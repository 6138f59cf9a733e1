#include "replay/redraw/changes.h"
#include "core/gl/state_table.h"
#include "replay/player/portability.h"

struct kept_value {
    const struct state_row *row;
    struct state_value value;
};

static void invoke(struct call *call) {
    api_function function = functions_find(call->info);
    if (function)
        call->info->invoke(function, call);
}

/* One call can set every draw buffer or viewport, so all rows of that piece of state are kept.
 * False if the context lacks it. */
static bool keep(struct bytes *kept, GLenum name) {
    size_t size = kept->size;
    EACH_OF (const struct kept_value, earlier, *kept) {
        if (earlier->row->pnames[0] == name)
            return true;
    }
    for (const struct state_row *row = state_rows; row < state_rows + state_row_count; row++) {
        if (row->pnames[0] != name)
            continue;
        struct kept_value each = {.row = row};
        GLuint count = row->index_limit ? (GLuint)gl_integer(row->index_limit) : 1;
        for (GLuint index = 0; index < count && state_read(row, index, &each.value); index++)
            bytes_append(kept, &each, sizeof each);
    }
    return kept->size > size && !kept->failed;
}

static bool is_selected(const struct state_row *row, GLenum selector) {
    return !row->selector || row->selector == selector ||
           (selector == GL_FRONT_AND_BACK &&
            (row->selector == GL_FRONT || row->selector == GL_BACK));
}

static void change(struct bytes *kept, struct setting setting) {
    enum call_id setter = setting.setter == CALL_glDisable ? CALL_glEnable : setting.setter;
    struct call call = {.info = &call_table[setting.setter]};
    for (int i = 0; i < call.info->arg_count; i++) {
        if (call.info->args[i].type == VALUE_FLOAT)
            call.args[i].f = (float)setting.args[i];
        else
            call.args[i].i = setting.args[i];
    }
    for (const struct state_row *row = state_rows; row < state_rows + state_row_count; row++) {
        if (row->setter == setter && is_selected(row, (GLenum)call.args[0].u) &&
            keep(kept, row->pnames[0]))
            invoke(&call);
    }
}

#define CHANGE(kept, setter, ...) change(kept, (struct setting){CALL_##setter, {__VA_ARGS__}})

static bool is_in_force(const struct action *action, const struct redraw *how, enum rule rule) {
    return action->rules.is_on[rule] && !(how->lifted & RULE_BIT(rule));
}

static void lift_rules(struct bytes *kept, const struct action *action, const struct redraw *how) {
    const struct rules *rules = &action->rules;
    if (rules->is_on[RULE_POLYGON_MODE] && how->lifted & RULE_BIT(RULE_POLYGON_MODE))
        CHANGE(kept, glPolygonModeNV, GL_FRONT_AND_BACK, GL_FILL);
    for (enum rule rule = RULE_POLYGON_STIPPLE; rule < RULE_COUNT; rule++) {
        if (rule_switches[rule] && rules->is_on[rule] && how->lifted & RULE_BIT(rule))
            CHANGE(kept, glDisable, (GLint)rule_switches[rule]);
    }
    for (int i = 0; how->lifted & RULE_BIT(RULE_CLIP_DISTANCES) && rules->clip_distances >> i; i++)
        CHANGE(kept, glDisable, GL_CLIP_DISTANCE0_EXT + i);
    /* Rectangles that a window ignores would apply to jgfx's framebuffer. */
    if (!is_in_force(action, how, RULE_WINDOW_RECTANGLES) &&
        (how->framebuffer || rules->is_on[RULE_WINDOW_RECTANGLES]))
        CHANGE(kept, glWindowRectanglesEXT, GL_EXCLUSIVE_EXT);
}

static void limit_to_box(struct bytes *kept, const struct action *action,
                         const struct redraw *how) {
    CHANGE(kept, glEnable, GL_SCISSOR_TEST);
    for (int i = 0; i < action->rules.viewport_count; i++) {
        struct box box = box_intersect(*how->box, is_in_force(action, how, RULE_SCISSOR)
                                                      ? action->rules.scissors[i]
                                                      : BOX_EVERYWHERE);
        if (i)
            CHANGE(kept, glScissorIndexedOES, i, box.x, box.y, box.width, box.height);
        else
            CHANGE(kept, glScissor, box.x, box.y, box.width, box.height);
    }
}

static void direct_writes(struct bytes *kept, const struct action *action,
                          const struct redraw *how) {
    bool is_own = how->framebuffer, marks = how->marks[0] || how->marks[1];
    CHANGE(kept, glColorMask, is_own, is_own, is_own, is_own);
    /* Also since GL refuses an advanced equation with a fragment shader that does not ask for it.
     */
    if (action->rules.blends || action->rules.logic_op)
        CHANGE(kept, glDisable, GL_BLEND);
    if (action->rules.logic_op)
        CHANGE(kept, glDisable, GL_COLOR_LOGIC_OP);
    if (!is_own && is_in_force(action, how, RULE_DEPTH))
        CHANGE(kept, glDepthMask, GL_FALSE);
    if (marks)
        CHANGE(kept, glEnable, GL_STENCIL_TEST);
    for (int i = 0; i < 2; i++) {
        GLint face = i ? GL_BACK : GL_FRONT;
        if (marks || (!is_own && is_in_force(action, how, RULE_STENCIL)))
            CHANGE(kept, glStencilOpSeparate, face, GL_KEEP, GL_KEEP, marks ? GL_REPLACE : GL_KEEP);
        if (marks) {
            CHANGE(kept, glStencilFuncSeparate, face, GL_ALWAYS, 0xff, 0xff);
            CHANGE(kept, glStencilMaskSeparate, face, how->marks[i]);
        }
    }
}

/* The same test, in the plain state that the other changes know. */
static void enter_plain_stencil(struct bytes *kept, const struct rules *rules) {
    const struct stencil_face *back = &rules->stencil[1];
    if (rules->selects_back_stencil)
        gl.ActiveStencilFaceEXT(GL_FRONT);
    if (!rules->has_own_back_stencil)
        return;
    gl.Disable(GL_STENCIL_TEST_TWO_SIDE_EXT);
    CHANGE(kept, glStencilFuncSeparate, GL_BACK, (GLint)back->function, back->reference,
           (GLint)back->value_mask);
    CHANGE(kept, glStencilOpSeparate, GL_BACK, (GLint)back->on_fail, (GLint)back->on_depth_fail,
           (GLint)back->on_pass);
    CHANGE(kept, glStencilMaskSeparate, GL_BACK, (GLint)back->write_mask);
}

static void leave_plain_stencil(const struct rules *rules) {
    if (rules->has_own_back_stencil)
        gl.Enable(GL_STENCIL_TEST_TWO_SIDE_EXT);
    if (rules->selects_back_stencil)
        gl.ActiveStencilFaceEXT(GL_BACK);
}

void changes_make(struct bytes *kept, const struct action *action, const struct redraw *how) {
    enter_plain_stencil(kept, &action->rules);
    lift_rules(kept, action, how);
    if (how->box)
        limit_to_box(kept, action, how);
    if (how->vertices)
        CHANGE(kept, glEnable, GL_RASTERIZER_DISCARD);
    if (!how->writes)
        direct_writes(kept, action, how);
    for (int i = 0; i < how->setting_count; i++)
        change(kept, how->settings[i]);
}

void changes_undo(struct bytes *kept, const struct action *action) {
    EACH_OF (struct kept_value, each, *kept) {
        if (state_row_has_boxes(each->row))
            window_rectangles_restore(&each->value);
        else
            invoke(&each->value.call);
    }
    leave_plain_stencil(&action->rules);
    bytes_finish(kept);
}
