/* Follows depth and stencil buffers from their last clear, to tell a wrong test from a hidden
 * object. */
#include "replay/analysis/findings/audit.h"
#include <string.h>

struct clear_history {
    uint32_t clear;  /* the call, or 0 if none is known */
    uint32_t setter; /* the call that chose its value */
    float value;
    uint32_t written; /* the latest call that may have changed it otherwise */
};

static struct clear_history history_of(struct audit *audit, GLenum attachment) {
    uint64_t image = target_identity(audit, attachment),
             value = map_get(&audit->notes, KEY("clear value", image));
    struct clear_history history = {
        (uint32_t)map_get(&audit->notes, KEY("clear", image)), (uint32_t)(value >> 32),
        .written = (uint32_t)map_get(&audit->notes, KEY("written", image))};
    memcpy(&history.value, &value, sizeof history.value);
    return history;
}

static void note_clear(struct audit *audit, GLenum attachment, float value, uint32_t setter) {
    uint64_t image = target_identity(audit, attachment), packed = (uint64_t)setter << 32;
    bool is_depth = attachment == GL_DEPTH_ATTACHMENT,
         is_masked = !gl_integer(is_depth ? GL_DEPTH_WRITEMASK : GL_STENCIL_WRITEMASK);
    map_put(&audit->notes, KEY("masked clear", image),
            is_masked ? setter_of(audit, is_depth ? CALL_glDepthMask : CALL_glStencilMask, 0, 0)
                      : 0);
    if (is_masked)
        return;
    memcpy(&packed, &value, sizeof value);
    map_put(&audit->notes, KEY("clear", image), audit->call);
    map_put(&audit->notes, KEY("clear value", image), packed);
    /* Outside the scissor box, it holds something else. */
    if (gl.IsEnabled(GL_SCISSOR_TEST))
        map_put(&audit->notes, KEY("written", image), audit->call);
}

static void note_write(struct audit *audit, GLenum attachment) {
    map_put(&audit->notes, KEY("written", target_identity(audit, attachment)), audit->call);
}

static void after_call(struct audit *audit, const struct call *call) {
    const union value *args = call->args;
    enum call_id id = call->info->canonical;
    bool has_value = id != CALL_glClear && call->info->flags & CALL_CLEAR &&
                     call->sizes[2] != NO_DATA && call->sizes[2] >= 4 && args[2].p;
    GLfloat depth = 1;
    if (id == CALL_glClear && args[0].u & GL_DEPTH_BUFFER_BIT) {
        gl.GetFloatv(GL_DEPTH_CLEAR_VALUE, &depth);
        note_clear(audit, GL_DEPTH_ATTACHMENT, depth,
                   later_call(setter_of(audit, CALL_glClearDepthf, 0, 0),
                              setter_of(audit, CALL_glClearDepth, 0, 0)));
    }
    if (id == CALL_glClear && args[0].u & GL_STENCIL_BUFFER_BIT)
        note_clear(audit, GL_STENCIL_ATTACHMENT, (float)gl_integer(GL_STENCIL_CLEAR_VALUE), 0);
    if (id == CALL_glClearBufferfi || (has_value && args[0].u == GL_DEPTH))
        note_clear(audit, GL_DEPTH_ATTACHMENT, has_value ? *(const GLfloat *)args[2].p : args[2].f,
                   audit->call);
    if (id == CALL_glClearBufferfi || (has_value && args[0].u == GL_STENCIL))
        note_clear(audit, GL_STENCIL_ATTACHMENT,
                   (float)(has_value ? *(const GLint *)args[2].p : (GLint)args[3].i), audit->call);
    if (call->info->flags & CALL_BLIT && args[8].u & GL_DEPTH_BUFFER_BIT)
        note_write(audit, GL_DEPTH_ATTACHMENT);
    if (call->info->flags & CALL_BLIT && args[8].u & GL_STENCIL_BUFFER_BIT)
        note_write(audit, GL_STENCIL_ATTACHMENT);
}

/* A clear that its mask turned away does no harm until a draw tests against the buffer. */
static bool check_masked_clear(struct audit *audit, const struct audited_draw *draw,
                               GLenum attachment) {
    bool is_depth = attachment == GL_DEPTH_ATTACHMENT;
    uint64_t key = KEY("masked clear", target_identity(audit, attachment));
    uint32_t blame = (uint32_t)map_get(&audit->notes, key);
    if (!blame || !(is_depth ? target_has_depth() : target_has_stencil()) ||
        gl_integer(is_depth ? GL_DEPTH_FUNC : GL_STENCIL_FUNC) == GL_ALWAYS)
        return false;
    report(audit,
           (struct report){FINDING_MASKED_CLEAR, OBJECT_FRAMEBUFFER, draw->state.framebuffer,
                           attachment, .blame = blame},
           "the draw tests against old %s: the last clear of %s left it as it was, because its "
           "write mask was off and clears obey that. Turn it on with %s before the clear.",
           is_depth ? "depth" : "stencil",
           phrase_object(audit, OBJECT_FRAMEBUFFER, draw->state.framebuffer).text,
           is_depth ? "glDepthMask" : "glStencilMask");
    return true;
}

static void before_draw(struct audit *audit, struct audited_draw *draw) {
    const struct pipeline *state = &draw->state;
    const struct rules *rules = &draw->action.rules;
    if (audit->is_explaining)
        return;
    if (rules->is_on[RULE_STENCIL])
        check_masked_clear(audit, draw, GL_STENCIL_ATTACHMENT);
    if (rules->is_on[RULE_DEPTH] && check_masked_clear(audit, draw, GL_DEPTH_ATTACHMENT))
        return;
    if (state->framebuffer || !state->writes_depth || rules->depth_function == GL_ALWAYS ||
        !audit_frames_end_at(audit, "swap"))
        return;
    struct clear_history depth = history_of(audit, GL_DEPTH_ATTACHMENT);
    if (later_call(depth.clear, depth.written) < audit->frame->first_call)
        report(audit,
               (struct report){FINDING_UNDEFINED_CONTENTS, OBJECT_FRAMEBUFFER,
                               .blame = setter_of(audit, CALL_glEnable, 0, GL_DEPTH_TEST)},
               "the draw tests against the window's depth, which this frame has not cleared, so it "
               "holds the last frame's or anything at all. Add GL_DEPTH_BUFFER_BIT to the frame's "
               "glClear.");
}

void depth_stencil_note_draw(struct audit *audit, const struct audited_draw *draw) {
    if (draw->state.writes_depth)
        note_write(audit, GL_DEPTH_ATTACHMENT);
    if (draw->state.writes_stencil)
        note_write(audit, GL_STENCIL_ATTACHMENT);
}

const struct family depth_stencil_family = {
    .after_call = after_call, .before_draw = before_draw, .walks_twice = true};

static bool shows_with(struct audited_draw *draw, GLenum function) {
    return draw_shows_with(draw, (struct setting){CALL_glDepthFunc, {(GLint)function}});
}

static uint32_t report_depth(struct audit *audit, struct audited_draw *draw, uint32_t blame,
                             bool is_mild, const char *circumstance, const char *remedy) {
    struct clear_history depth = history_of(audit, GL_DEPTH_ATTACHMENT);
    struct report what = draw_report(draw, FINDING_DEPTH_TEST, blame, is_mild);
    what.variant = draw->action.rules.depth_function;
    return report(audit, what,
                  "the draw drew nothing: every fragment fails the depth test %s%s%s. %s.",
                  phrase_enum(draw->action.rules.depth_function).text,
                  depth.clear ? phrase(" (depth was cleared to %g)", depth.value).text : "",
                  circumstance, remedy);
}

uint32_t depth_explain(struct audit *audit, struct audited_draw *draw, bool is_only_cause) {
    struct clear_history depth = history_of(audit, GL_DEPTH_ATTACHMENT);
    GLenum function = draw->action.rules.depth_function;
    uint32_t blame = setter_of(audit, CALL_glDepthFunc, 0, 0);
    bool wants_less = function == GL_LESS || function == GL_LEQUAL,
         wants_more = function == GL_GREATER || function == GL_GEQUAL;
    if (function == GL_NEVER)
        return report_depth(audit, draw, blame, !is_only_cause, "",
                            "Choose another function with glDepthFunc");
    if (depth.clear && wants_less && depth.value <= 0)
        return report_depth(audit, draw, later_call(blame, depth.setter),
                            depth.written >= depth.clear && !draw->state.writes_depth,
                            ", and nothing is nearer than that",
                            "Clear depth to 1, or use GL_GREATER");
    /* A pass that shows only what is hidden does this, but writes no depth. */
    if (depth.clear && wants_more && depth.value >= 1)
        return report_depth(audit, draw, blame,
                            depth.written >= depth.clear && !draw->state.writes_depth,
                            ", which passes only what lies behind",
                            "Use GL_LESS or GL_LEQUAL, or clear depth to 0");
    if ((function == GL_LESS || function == GL_GREATER) &&
        shows_with(draw, wants_less ? GL_LEQUAL : GL_GEQUAL))
        return report_depth(
            audit, draw, blame, true, ", since it lies at the very depth that is already there",
            wants_less ? "Use GL_LEQUAL, or move it nearer" : "Use GL_GEQUAL, or move it nearer");
    if (function == GL_NOTEQUAL ||
        (function == GL_EQUAL &&
         shows_with(draw, depth.clear && depth.value <= 0 ? GL_GREATER : GL_LESS)))
        return report_depth(audit, draw, blame, true, ", though nothing hides it",
                            "Use GL_LESS or GL_LEQUAL");
    return report(audit, draw_report(draw, FINDING_OCCLUDED, 0, frame_shows_something(audit)),
                  "the draw drew nothing: it lies behind what the depth buffer holds (%s, %s). If "
                  "it is meant to be hidden, leaving it out saves its work.",
                  phrase_enum(function).text,
                  depth.clear > audit->frame->first_call ? phrase("cleared to %g", depth.value).text
                                                         : "not cleared in this frame");
}

uint32_t stencil_explain(struct audit *audit, struct audited_draw *draw, bool is_only_cause) {
    struct clear_history stencil = history_of(audit, GL_STENCIL_ATTACHMENT);
    GLenum function = (GLenum)gl_integer(GL_STENCIL_FUNC);
    bool is_blank = stencil.clear > stencil.written;
    bool is_ordinary =
        !is_only_cause || (function != GL_NEVER && !is_blank && frame_shows_something(audit));
    return report(
        audit,
        draw_report(draw, FINDING_STENCIL_TEST, setter_of(audit, CALL_glStencilFunc, 0, 0),
                    is_ordinary),
        "the draw drew nothing: every fragment fails the stencil test %s with reference %d and "
        "mask 0x%02x%s. Check glStencilFunc, and the draws that write the stencil.",
        phrase_enum(function).text, gl_integer(GL_STENCIL_REF),
        gl_integer(GL_STENCIL_VALUE_MASK) & 0xff,
        is_blank
            ? phrase(", and the stencil is still %g everywhere, as it was cleared", stencil.value)
                  .text
            : "");
}
