/* What each sampler reads: nothing, an incomplete texture, the wrong type, or the draw's target. */
#include "core/api/pixel_codec.h"
#include "core/gl/attachment.h"
#include "replay/analysis/findings/completeness.h"
#include "replay/analysis/findings/output.h"
#include <string.h>

#define MAX_SAMPLERS 128
#define UNITS_SEARCHED 16

static struct report about(const struct sampling *sampling, enum finding_code code, uint32_t blame,
                           bool is_mild) {
    return (struct report){code, OBJECT_TEXTURE, sampling->texture, .blame = blame,
                           .is_mild = is_mild};
}

static struct report about_uniform(const struct sampling *sampling, enum finding_code code,
                                   uint32_t blame) {
    return (struct report){
        code, OBJECT_PROGRAM, sampling->program,
        hash_bytes(sampling->uniform->name, strcspn(sampling->uniform->name, "["), 0),
        .blame = blame};
}

static uint32_t binder(struct audit *audit, const struct sampling *sampling) {
    return setter_of(audit, CALL_glBindTexture, sampling->unit, sampling->target);
}

static uint32_t unit_setter(struct audit *audit, const struct sampling *sampling) {
    return setter_of_uniform(audit, sampling->program, sampling->uniform->name);
}

static void report_unbound(struct audit *audit, const struct sampling *sampling) {
    struct phrase instead = {""};
    uint32_t blame = binder(audit, sampling);
    for (size_t i = 0; i < TEXTURE_TARGET_COUNT; i++) {
        GLuint other = (GLuint)gl_integer(texture_targets[i].binding);
        if (other)
            instead = phrase(" (%s is there, but as a %s)",
                             phrase_object(audit, OBJECT_TEXTURE, other).text,
                             phrase_enum(texture_targets[i].target).text);
    }
    report(audit,
           about_uniform(sampling, FINDING_UNBOUND_SAMPLER,
                         later_call(blame, unit_setter(audit, sampling))),
           "%s \"%s\" reads texture unit %u, where no %s is bound%s, so it samples black. Bind a "
           "texture there, or set the sampler to the right unit with glUniform1i.",
           sampling->uniform->type->glsl, sampling->uniform->name, sampling->unit,
           phrase_enum(sampling->target).text, instead.text);
}

static void check_type(struct audit *audit, struct audited_draw *draw,
                       const struct sampling *sampling) {
    static const char *const prefixes[] = {
        [TEXEL_FLOAT] = "", [TEXEL_INT] = "i", [TEXEL_UINT] = "u"};
    const char *glsl = sampling->uniform->type->glsl;
    bool is_stencil =
        pixel_has_stencil(sampling->format) &&
        (!pixel_has_depth(sampling->format) ||
         gl_texture_parameter(sampling->target, GL_DEPTH_STENCIL_TEXTURE_MODE) == GL_STENCIL_INDEX);
    bool is_depth = pixel_has_depth(sampling->format) && !is_stencil,
         wants_shadow = strstr(glsl, "Shadow");
    bool compares = is_depth && !texture_target_find(sampling->target)->is_multisample &&
                    sampling_parameter(sampling, GL_TEXTURE_COMPARE_MODE);
    enum texel_class held = is_stencil ? TEXEL_UINT
                            : is_depth ? TEXEL_FLOAT
                                       : pixel_class(sampling->format, sampling->type);
    enum texel_class wanted = glsl[0] == 'i'   ? TEXEL_INT
                              : glsl[0] == 'u' ? TEXEL_UINT
                                               : TEXEL_FLOAT;
    if (held == wanted && compares == wants_shadow)
        return;
    bool is_mode = held == wanted && is_depth;
    struct phrase remedy =
        is_mode ? phrase("Set its GL_TEXTURE_COMPARE_MODE to %s",
                         wants_shadow ? "GL_COMPARE_REF_TO_TEXTURE" : "GL_NONE")
                : phrase("Declare it as %ssampler%s, or bind another texture", prefixes[held],
                         texture_target_find(sampling->target)->sampler);
    report(audit,
           about(sampling, FINDING_SAMPLER_MISMATCH,
                 is_mode ? sampling_setter(audit, sampling, GL_TEXTURE_COMPARE_MODE)
                         : binder(audit, sampling),
                 !output_needs_texture(audit, draw, sampling)),
           "%s \"%s\" reads %s, which is %s%s, so the result is undefined. %s.", glsl,
           sampling->uniform->name, phrase_object(audit, OBJECT_TEXTURE, sampling->texture).text,
           phrase_enum(sampling->internal_format).text,
           !is_mode   ? ""
           : compares ? " with comparison on"
                      : " with comparison off",
           remedy.text);
}

static void check_loop(struct audit *audit, struct audited_draw *draw,
                       const struct sampling *sampling, GLenum point) {
    struct attachment_state held = attachment_get(GL_DRAW_FRAMEBUFFER, point);
    GLint level = held.level;
    if (held.type != GL_TEXTURE || held.name != sampling->texture ||
        level < sampling->first_level || level > sampling->last_level)
        return;
    /* The shader may keep to other levels or layers. */
    bool is_sure = level == sampling->first_level && sampling->target == GL_TEXTURE_2D &&
                   output_needs_texture(audit, draw, sampling);
    report(audit,
           about(sampling, FINDING_FEEDBACK_LOOP,
                 later_call(binder(audit, sampling), setter_of(audit, CALL_glFramebufferTexture,
                                                               draw->state.framebuffer, point)),
                 !is_sure),
           "the draw writes level %d of %s at %s while %s %s it: a feedback loop, "
           "whose result is undefined. Draw to a second texture and swap the two%s.",
           level, phrase_object(audit, OBJECT_TEXTURE, sampling->texture).text,
           phrase_enum(point).text,
           sampling->uniform ? phrase("sampler \"%s\"", sampling->uniform->name).text
                             : phrase("texture unit %u", sampling->unit).text,
           is_sure ? "reads" : "can read",
           sampling->last_level > sampling->first_level
               ? ", or shut that level out with GL_TEXTURE_BASE_LEVEL and GL_TEXTURE_MAX_LEVEL"
               : "");
}

void samplers_check_loops(struct audit *audit, struct audited_draw *draw,
                          const struct sampling *sampling) {
    if (!draw->state.framebuffer)
        return;
    for (int i = 0; i < draw->state.buffer_count; i++) {
        const GLboolean *mask = draw->state.buffers[i].mask;
        if (mask[0] || mask[1] || mask[2] || mask[3])
            check_loop(audit, draw, sampling, draw->state.buffers[i].attachment);
    }
    if (draw->state.writes_depth)
        check_loop(audit, draw, sampling, GL_DEPTH_ATTACHMENT);
}

static void check_texture(struct audit *audit, struct audited_draw *draw,
                          struct sampling *sampling) {
    struct flaw flaw;
    gl.ActiveTexture(GL_TEXTURE0 + sampling->unit);
    sampling->texture = texture_bound_to(sampling->target);
    sampling->sampler = (GLuint)gl_integer(GL_SAMPLER_BINDING);
    if (sampling->target == GL_TEXTURE_EXTERNAL_OES || sampling->target == GL_TEXTURE_BUFFER)
        return;
    if (completeness_check(audit, sampling, &flaw)) {
        if (sampling->format)
            check_type(audit, draw, sampling);
        if (pixel_has_depth(sampling->format))
            masks_note_sampled(audit, sampling->texture);
        samplers_check_loops(audit, draw, sampling);
    } else if (sampling->texture || sampling->internal_format) {
        report(audit,
               about(sampling, FINDING_INCOMPLETE_TEXTURE, flaw.blame,
                     flaw.is_mild || !output_needs_texture(audit, draw, sampling)),
               "%s is incomplete (%s), so \"%s\" %s black. %s.",
               phrase_object(audit, OBJECT_TEXTURE, sampling->texture).text, flaw.cause.text,
               sampling->uniform->name, flaw.is_mild ? "may sample" : "samples", flaw.remedy.text);
    } else if (output_needs_texture(audit, draw, sampling)) {
        report_unbound(audit, sampling);
    }
}

static int list_samplers(struct program_facts *const *programs, int program_count,
                         struct sampling *list) {
    int count = 0;
    for (int p = 0; p < program_count; p++) {
        const struct program_facts *program = programs[p];
        for (size_t i = 0;
             program && i < ARRAY_COUNT(struct variable, program->samplers) && count < MAX_SAMPLERS;
             i++) {
            const struct variable *uniform = &ARRAY_OF(struct variable, program->samplers)[i];
            GLint unit = 0;
            gl.GetUniformiv(program->name, uniform->location, &unit);
            list[count++] = (struct sampling){uniform, program->name, (GLuint)unit,
                                              .target = uniform->type->texture_target};
        }
    }
    return count;
}

/* A texture that is bound and that no sampler reads shows which unit was meant. */
static void report_shared_unit(struct audit *audit, const struct sampling *first,
                               const struct sampling *second, uint32_t read_units) {
    for (GLuint unit = 1; unit < UNITS_SEARCHED; unit++) {
        gl.ActiveTexture(GL_TEXTURE0 + unit);
        GLuint unread = read_units >> unit & 1 ? 0 : texture_bound_to(second->target);
        if (!unread)
            continue;
        report(audit,
               about_uniform(second, FINDING_SHARED_UNIT,
                             later_call(unit_setter(audit, first), unit_setter(audit, second))),
               "samplers \"%s\" and \"%s\" both read texture unit 0, where every sampler starts, "
               "while none reads %s on unit %u. Set each sampler's unit with glUniform1i.",
               first->uniform->name, second->uniform->name,
               phrase_object(audit, OBJECT_TEXTURE, unread).text, unit);
        return;
    }
}

static void before_draw(struct audit *audit, struct audited_draw *draw) {
    struct sampling list[MAX_SAMPLERS];
    const struct sampling *at_zero[2] = {NULL, NULL};
    uint32_t read_units = 0;
    if (!audit->is_wanted || !draw->count || !draw->instances)
        return;
    GLenum active = (GLenum)gl_integer(GL_ACTIVE_TEXTURE);
    for (int i = 0, count = list_samplers(draw->programs, draw->program_count, list); i < count;
         i++) {
        check_texture(audit, draw, &list[i]);
        read_units |= list[i].unit < UNITS_SEARCHED ? 1u << list[i].unit : 0;
        if (!list[i].unit)
            at_zero[at_zero[0] != NULL] = &list[i];
    }
    if (at_zero[1])
        report_shared_unit(audit, at_zero[0], at_zero[1], read_units);
    gl.ActiveTexture(active);
}

/* GL refuses a draw whose samplers of two types read one unit. */
static void before_call(struct audit *audit, const struct call *call) {
    struct sampling list[MAX_SAMPLERS];
    if (!(call->info->flags & (CALL_DRAW | CALL_DISPATCH)) ||
        capture_call(player_capture(audit->player), audit->call)->error != GL_INVALID_OPERATION ||
        !gl_integer(GL_CURRENT_PROGRAM))
        return;
    struct program_facts *program = program_facts(audit, (GLuint)gl_integer(GL_CURRENT_PROGRAM));
    const struct sampling *end = list + list_samplers(&program, 1, list);
    for (const struct sampling *a = list; a < end; a++) {
        for (const struct sampling *b = a + 1; b < end; b++) {
            if (a->unit == b->unit && a->uniform->type != b->uniform->type)
                report(audit,
                       about_uniform(b, FINDING_SAMPLER_MISMATCH,
                                     later_call(unit_setter(audit, a), unit_setter(audit, b))),
                       "%s \"%s\" and %s \"%s\" both read texture unit %u, so GL refuses the draw. "
                       "Give each its own unit with glUniform1i.",
                       a->uniform->type->glsl, a->uniform->name, b->uniform->type->glsl,
                       b->uniform->name, a->unit);
        }
    }
}

const struct family samplers_family = {.before_call = before_call, .before_draw = before_draw};
