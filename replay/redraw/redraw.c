#include "replay/redraw/redraw.h"
#include "core/gl/buffer.h"
#include "core/gl/own_program.h"
#include "core/gl/queries.h"
#include "replay/player/finish.h"
#include "replay/redraw/changes.h"
#include "replay/redraw/feedback.h"
#include "replay/redraw/fixed_stages.h"
#include "replay/redraw/stand_ins.h"
#include "replay/redraw/variant_desktop.h"

/* Replay never reads the results of the program's queries, so they can end and start again. */
static const GLenum query_targets[] = {GL_ANY_SAMPLES_PASSED, GL_ANY_SAMPLES_PASSED_CONSERVATIVE,
                                       GL_PRIMITIVES_GENERATED,
                                       GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN};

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
    changes_make(&kept, action, how);

    bool has_run = !kept.failed && (how->variant ? run_variant : run)(action, how);

    changes_undo(&kept, action);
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
    bool has_run = redraw(action, &how);
    finish_drawing();
    int64_t count = has_run ? (int64_t)query_result(query) : -1;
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
    /* For QUIRK_QUERY_IN_USE_AFTER_RESULT. */
    finish_drawing();
    bool has_passed = !gl.IsQuery(query) || query_result(query);
    gl.DeleteQueries(1, &query);
    return has_passed;
}
