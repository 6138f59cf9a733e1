/* What only desktop OpenGL asks of a draw: a vertex array object, or a valid raster position. Also
 * the purposes that only it gives to one. */
#include "replay/analysis/findings/audit.h"

static void before_call(struct audit *audit, const struct call *call) {
    if (capture_gl_error(player_capture(audit->player), audit->call) != GL_INVALID_OPERATION ||
        !(call->info->flags & (CALL_DRAW | CALL_MULTI_DRAW) ||
          call_changes_kind(call->info, KIND_BIT(VERTEX_ARRAY))) ||
        gl_context_kind().profile != PROFILE_CORE || gl_integer(GL_VERTEX_ARRAY_BINDING))
        return;
    report(
        audit,
        (struct report){FINDING_NO_VERTEX_ARRAY,
                        .blame = setter_of(audit, CALL_glBindVertexArray, 0, 0)},
        "no vertex array object is bound, and a core profile has no default one, so GL refuses "
        "draws and the setting of attributes. Make one with glGenVertexArrays, and bind it first.");
}

static void before_raster(struct audit *audit, struct audited_draw *draw) {
    const struct call *call = draw->action.call;
    if (gl_integer(GL_CURRENT_RASTER_POSITION_VALID) || call_named_integer(call, "width", 0) <= 0)
        return;
    /* The labels of objects that are out of view do this. */
    report(audit,
           (struct report){FINDING_RASTER_POSITION, .variant = call->info->canonical,
                           .blame = setter_of(audit, CALL_glWindowPos3fv, 0, 0),
                           .is_mild = call->info->canonical == CALL_glBitmap},
           "%s drew nothing: the raster position lies outside the view, which makes GL drop the "
           "whole image. Set it with glWindowPos, which is never clipped.",
           call->info->name);
}

static uint64_t queries_key(const struct audit *audit) {
    return KEY("open queries", audit_context(audit));
}

bool desktop_is_measuring(const struct audit *audit) {
    return map_get(&audit->notes, queries_key(audit)) ||
           (gl_has_fixed_function() && gl_integer(GL_RENDER_MODE) != GL_RENDER);
}

static void after_call(struct audit *audit, const struct call *call) {
    enum call_id id = call->info->canonical;
    bool begins = id == CALL_glBeginQuery || id == CALL_glBeginQueryIndexed,
         ends = id == CALL_glEndQuery || id == CALL_glEndQueryIndexed;
    if ((begins || (ends && map_get(&audit->notes, queries_key(audit)))) &&
        call->args[0].u != GL_TIME_ELAPSED && gl_is_desktop())
        audit_count(audit, queries_key(audit), begins ? 1 : UINT64_MAX);
}

const struct family desktop_family = {
    .before_call = before_call, .after_call = after_call, .before_raster = before_raster};
