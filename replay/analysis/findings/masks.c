/* Draws and clears that are kept from changing colours. */
#include "replay/analysis/findings/audit.h"
#include "replay/player/names.h"

static bool has_channel(const struct color_buffer *buffer) {
    return buffer->mask[0] || buffer->mask[1] || buffer->mask[2] || buffer->mask[3];
}

static bool keeps(GLenum equation, GLenum source, GLenum target) {
    return (equation == GL_FUNC_ADD || equation == GL_FUNC_REVERSE_SUBTRACT) && source == GL_ZERO &&
           target == GL_ONE;
}

static bool blends_to_nothing(const struct color_buffer *buffer, int index) {
    if (!buffer->blends)
        return false;
    struct blending blending = rules_blending(index);
    return keeps(blending.equation, blending.source, blending.target) &&
           (!buffer->mask[3] ||
            keeps(blending.alpha_equation, blending.alpha_source, blending.alpha_target));
}

static bool writes_color(const struct pipeline *state) {
    for (int i = 0; i < state->buffer_count; i++) {
        if (has_channel(&state->buffers[i]) && !blends_to_nothing(&state->buffers[i], i))
            return true;
    }
    return false;
}

/* A shadow map, or a target with nothing but depth. */
static bool is_depth_pass(const struct audited_draw *draw) {
    if (!draw->state.writes_depth)
        return false;
    return !draw->has_colors ||
           !target_parameter(draw->state.framebuffer ? GL_COLOR_ATTACHMENT0 : GL_BACK,
                             GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) ||
           (!draw->state.buffer_count &&
            target_parameter(GL_DEPTH_ATTACHMENT, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) ==
                GL_TEXTURE);
}

bool masks_need_explaining(const struct audited_draw *draw) {
    return !writes_color(&draw->state) && !draw->state.writes_stencil && !is_depth_pass(draw);
}

static uint64_t shown_name(struct audit *audit, enum object_kind kind, GLuint name) {
    return audit_object(audit, kind, names_in_capture(audit->player, kind, name));
}

static uint64_t program_key(struct audit *audit, const struct audited_draw *draw) {
    return KEY("program in colour", audit->frame->number,
               shown_name(audit, OBJECT_PROGRAM, draw->vertex ? draw->vertex->name : 0));
}

static uint64_t redraw_key(const struct audit *audit, const struct audited_draw *draw,
                           uint64_t program) {
    return KEY("redrawn", audit->frame->number, program, (uint64_t)draw->count);
}

static uint64_t sampled_key(struct audit *audit, GLuint texture) {
    return KEY("sampled", audit->frame->number, shown_name(audit, OBJECT_TEXTURE, texture));
}

void masks_note_sampled(struct audit *audit, GLuint depth_texture) {
    map_put(&audit->first_walk, sampled_key(audit, depth_texture), true);
}

/* Depth alone is laid down for a later draw that passes at equal depth, or for a sampler. */
static bool is_depth_used(struct audit *audit, const struct audited_draw *draw) {
    uint64_t program = program_key(audit, draw);
    if (target_parameter(GL_DEPTH_ATTACHMENT, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) ==
            GL_TEXTURE &&
        map_get(&audit->first_walk, sampled_key(audit, (GLuint)target_parameter(
                                                           GL_DEPTH_ATTACHMENT,
                                                           GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME))))
        return true;
    return map_get(&audit->first_walk,
                   redraw_key(audit, draw, map_get(&audit->first_walk, program) ? program : 0)) >
           audit->call;
}

void masks_explain(struct audit *audit, struct audited_draw *draw) {
    const struct pipeline *state = &draw->state;
    const char *effect = state->writes_depth ? "writes depth but no colour" : "changes nothing";
    bool is_masked = true;
    if (state->writes_depth && is_depth_used(audit, draw))
        return;
    for (int i = 0; i < state->buffer_count; i++)
        is_masked &= !has_channel(&state->buffers[i]);
    if (!state->buffer_count && !state->framebuffer && draw->action.rules.profile != PROFILE_ES)
        report(audit,
               (struct report){FINDING_NO_DRAW_BUFFER, OBJECT_FRAMEBUFFER,
                               .blame = setter_of(audit, CALL_glDrawBuffers, 0, 0)},
               "the draw %s: the window's draw buffer is GL_NONE. Choose one with glDrawBuffer.",
               effect);
    else if (!state->buffer_count)
        report(audit,
               (struct report){
                   FINDING_NO_DRAW_BUFFER, OBJECT_FRAMEBUFFER, state->framebuffer,
                   .blame = later_call(setter_of(audit, CALL_glDrawBuffers, state->framebuffer, 0),
                                       setter_of(audit, CALL_glFramebufferTexture,
                                                 state->framebuffer, GL_COLOR_ATTACHMENT0))},
               "the draw %s: no draw buffer of %s leads to a colour image. Attach one, and name it "
               "with glDrawBuffers.",
               effect, phrase_object(audit, OBJECT_FRAMEBUFFER, state->framebuffer).text);
    else if (is_masked)
        report(audit,
               draw_report(draw, FINDING_COLOR_MASK, setter_of(audit, CALL_glColorMask, 0, 0),
                           state->writes_depth),
               "the draw %s: the colour mask is off for every channel. Unless that is meant, turn "
               "them on again with glColorMask.",
               effect);
    else
        report(audit,
               draw_report(draw, FINDING_BLEND_KEEPS_TARGET,
                           setter_of(audit, CALL_glBlendFunc, 0, 0), false),
               "the draw %s: blending with GL_ZERO, GL_ONE keeps what the target holds. Check the "
               "order of glBlendFunc's factors.",
               effect);
}

/* Offscreen, channels often hold separate data. */
static void check_channels(struct audit *audit, const struct audited_draw *draw) {
    const GLboolean *mask = draw->state.buffers[0].mask;
    if (draw->state.framebuffer || (mask[0] == mask[1] && mask[1] == mask[2]))
        return;
    report(audit,
           draw_report(draw, FINDING_CHANNEL_MASK, setter_of(audit, CALL_glColorMask, 0, 0), false),
           "the colour mask keeps the draw from writing %s%s%s to the window, so its colours are "
           "wrong. Unless that is meant, turn every channel on with glColorMask.",
           mask[0] ? "" : "red",
           mask[1]   ? ""
           : mask[0] ? "green"
                     : " and green",
           mask[2]              ? ""
           : mask[0] && mask[1] ? "blue"
                                : " and blue");
}

static void before_draw(struct audit *audit, struct audited_draw *draw) {
    GLenum function = draw->action.rules.depth_function;
    if (!audit->is_wanted || !draw->can_run || !writes_color(&draw->state))
        return;
    check_channels(audit, draw);
    uint64_t program = program_key(audit, draw);
    map_put(&audit->first_walk, program, true);
    if (draw->action.rules.is_on[RULE_DEPTH] &&
        (function == GL_EQUAL || function == GL_LEQUAL || function == GL_GEQUAL)) {
        map_put(&audit->first_walk, redraw_key(audit, draw, program), audit->call);
        map_put(&audit->first_walk, redraw_key(audit, draw, 0), audit->call);
    }
}

static void after_call(struct audit *audit, const struct call *call) {
    struct pipeline state;
    struct rules rules;
    if (call->info->canonical != CALL_glClear || !(call->args[0].u & GL_COLOR_BUFFER_BIT))
        return;
    rules_read(&rules, false);
    pipeline_read(&state, &rules);
    if (state.buffer_count == 1 && !has_channel(state.buffers))
        report(audit,
               (struct report){FINDING_MASKED_CLEAR, OBJECT_FRAMEBUFFER, state.framebuffer,
                               .blame = setter_of(audit, CALL_glColorMask, 0, 0)},
               "glClear leaves the colour of %s as it was, because the colour mask is off and "
               "clears obey it. Turn it on with glColorMask first.",
               phrase_object(audit, OBJECT_FRAMEBUFFER, state.framebuffer).text);
}

const struct family masks_family = {.after_call = after_call, .before_draw = before_draw};
