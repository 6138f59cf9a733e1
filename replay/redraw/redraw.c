#include "replay/redraw/redraw.h"
#include "core/gl/buffer.h"
#include "core/gl/own_program.h"
#include "core/gl/queries.h"
#include "core/gl/state_table.h"
#include "replay/player/portability.h"
#include "replay/redraw/feedback.h"
#include "replay/redraw/fixed_stages.h"
#include "replay/redraw/stand_ins.h"
#include "replay/redraw/variant_desktop.h"

/* Replay never reads the results of the program's queries, so they can end and start again. */
static const GLenum query_targets[] = {GL_ANY_SAMPLES_PASSED, GL_ANY_SAMPLES_PASSED_CONSERVATIVE,
                                       GL_PRIMITIVES_GENERATED,
                                       GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN};

struct kept_value {
    const struct state_row *row;
    struct state_value value;
};

static GLenum image_content(const struct call *call) {
    return (GLenum)call_named_integer(call, "format", call_named_integer(call, "type", 0));
}

bool call_gives_depths(const struct call *call) {
    return call->info->flags & CALL_RASTER &&
           (image_content(call) == GL_DEPTH_COMPONENT || image_content(call) == GL_DEPTH);
}

bool call_makes_fragments(const struct call *call) {
    if (!(call->info->flags & CALL_RASTER))
        return call->info->flags & CALL_DRAW;
    GLenum held = image_content(call);
    return call->info->canonical != CALL_glAccum && held != GL_STENCIL_INDEX &&
           held != GL_STENCIL && held != GL_DEPTH_STENCIL;
}

void action_init(struct action *action, struct player *player, struct shader_notes *notes,
                 struct call *call, void (*run)(struct call *call)) {
    uint32_t flags = call->info->flags;
    *action = (struct action){player, call, .run = run};
    if (flags & (CALL_RASTERIZES | CALL_DISPATCH) &&
        (action->shaders = shaders_find(notes, player, flags & CALL_DISPATCH)))
        action->traits = action->shaders->traits;
    rules_read(&action->rules, action->traits.picks_viewport);
    if (flags & CALL_RASTERIZES && action->shaders &&
        profile_has_fixed_function(action->rules.profile))
        fixed_stages_read(action);
}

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

static void restore(struct bytes *kept) {
    EACH_OF (struct kept_value, each, *kept) {
        if (state_row_has_boxes(each->row))
            window_rectangles_restore(&each->value);
        else
            invoke(&each->value.call);
    }
    bytes_finish(kept);
}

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

static void change_state(struct bytes *kept, const struct action *action,
                         const struct redraw *how) {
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

static GLuint begin_query(GLenum target) {
    GLuint query;
    gl.GenQueries(1, &query);
    gl.BeginQuery(target, query);
    return query;
}

/* For QUIRK_BITMAPS_HELD_BACK. Any other kind of draw lets them out by itself. */
static void await_bitmaps(const struct action *action) {
    if (action->call->info->canonical == CALL_glBitmap)
        gl.Flush();
}

static bool run(const struct action *action, const struct redraw *how) {
    struct feedback feedback;
    struct call call = how->call ? *how->call : *action->call;
    GLenum counted = how->counted ? how->counted : GL_ANY_SAMPLES_PASSED;
    /* The raster position stays for the real call. */
    if (call.info->canonical == CALL_glBitmap)
        call.args[4].f = call.args[5].f = 0;
    gl_take_error();
    bool can_run = !how->vertices ||
                   feedback_begin(&feedback, how->primitive, how->vertex_size, how->vertex_room);
    if (how->query)
        *how->query = begin_query(counted);
    if (can_run && how->draw)
        how->draw(how->data);
    else if (can_run)
        action->run(&call);
    await_bitmaps(action);
    if (how->query)
        gl.EndQuery(counted);
    return how->vertices ? feedback_end(&feedback, how->vertices) : !gl_take_error();
}

static bool run_variant(const struct action *action, const struct redraw *how) {
    const struct variant *variant = how->variant;
    struct borrowed_program borrowed;
    struct indexed_buffer displaced = {0};
    if (!own_program_borrow(&borrowed))
        return false;
    gl.UseProgram(variant->program);
    variant_choose_subroutines(action->shaders, variant->program, &borrowed.subroutines);
    if (how->ask)
        gl.Uniform4iv(gl.GetUniformLocation(variant->program, "jgfx_ask"), REDRAW_ASK_VECTORS,
                      how->ask[0]);
    if (how->storage) {
        displaced = indexed_buffer_get(GL_SHADER_STORAGE_BUFFER, variant->binding);
        indexed_buffer_bind_alone(GL_SHADER_STORAGE_BUFFER, variant->binding,
                                  (struct indexed_buffer){.name = how->storage});
    }
    bool has_run = run(action, how);
    if (how->storage) {
        gl.MemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT | GL_SHADER_STORAGE_BARRIER_BIT);
        indexed_buffer_bind_alone(GL_SHADER_STORAGE_BUFFER, variant->binding, displaced);
    }
    own_program_return(&borrowed);
    return has_run;
}

bool redraw(const struct action *action, const struct redraw *how) {
    struct bytes kept = {0}, stand_ins = {0};
    GLint queries[COUNT_OF(query_targets)] = {0};
    GLuint framebuffer = (GLuint)gl_integer(GL_DRAW_FRAMEBUFFER_BINDING);
    bool feeds_back = gl_feedback_is_recording(),
         has_fragments = !how->vertices && !(how->box && !how->box->width);
    await_bitmaps(action);
    /* For QUIRK_STIPPLE_KEEPS_FIRST_TARGET. */
    if (how->framebuffer && action->rules.is_on[RULE_POLYGON_STIPPLE] &&
        call_makes_fragments(action->call))
        redraw(action, &(struct redraw){.box = &(struct box){0}});
    if (feeds_back)
        gl.PauseTransformFeedback();
    for (size_t i = 0; i < COUNT_OF(query_targets); i++) {
        gl.GetQueryiv(query_targets[i], GL_CURRENT_QUERY, &queries[i]);
        if (queries[i])
            gl.EndQuery(query_targets[i]);
    }
    if (has_fragments ? action->traits.stores : action->traits.stores_per_vertex)
        stand_ins_bind(&stand_ins, how->call ? how->call : action->call);
    /* Before any state is read: GL clamps the stencil reference to the bound stencil's bits. */
    if (how->framebuffer)
        gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, how->framebuffer);
    change_state(&kept, action, how);

    bool has_run = !kept.failed && (how->variant ? run_variant : run)(action, how);

    restore(&kept);
    leave_plain_stencil(&action->rules);
    if (how->framebuffer)
        gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    stand_ins_unbind(&stand_ins);
    for (size_t i = 0; i < COUNT_OF(query_targets); i++) {
        if (queries[i])
            gl.BeginQuery(query_targets[i], (GLuint)queries[i]);
    }
    if (feeds_back)
        gl.ResumeTransformFeedback();
    gl_take_error();
    return has_run;
}

bool redraw_passes(const struct action *action, struct redraw how) {
    GLuint query = 0;
    how.query = &query;
    redraw(action, &how);
    return query && redraw_take_passed(query);
}

int64_t redraw_count(const struct action *action, struct redraw how, GLenum target) {
    GLuint query = 0;
    how.query = &query;
    how.counted = target;
    int64_t count = redraw(action, &how) ? (int64_t)query_result(query) : -1;
    gl.DeleteQueries(1, &query);
    return count;
}

GLuint action_run_counted(const struct action *action) {
    GLuint query = begin_query(GL_ANY_SAMPLES_PASSED);
    action->run(action->call);
    gl.EndQuery(GL_ANY_SAMPLES_PASSED);
    return query;
}

bool redraw_take_passed(GLuint query) {
    bool has_passed = !gl.IsQuery(query) || query_result(query);
    gl.DeleteQueries(1, &query);
    return has_passed;
}
