/* The textures of fixed-function stages and ARB programs. */
#include "core/api/pixel_codec.h"
#include "core/gl/fixed_textures.h"
#include "replay/analysis/findings/output.h"
#include "replay/redraw/fixed_stages.h"

static bool has_own_coordinates(struct audit *audit, const struct action *action, GLuint unit) {
    GLint is_sprite = 0;
    if (action->call->info->flags & CALL_DRAW) {
        if (action->vertex_stage != STAGE_FIXED ||
            draw_inputs_given(action->call) &
                ((uint64_t)1 << (ARRAY_TEXCOORD0 + unit) | (uint64_t)1 << GIVES_EVALUATED))
            return true;
        if (gl.IsEnabled(GL_POINT_SPRITE))
            gl.GetTexEnviv(GL_POINT_SPRITE, GL_COORD_REPLACE, &is_sprite);
    }
    /* One coordinate for a whole draw picks a colour from a palette. */
    return is_sprite || fixed_generates_coordinates((int)unit) ||
           audit_was_just_given(audit, ARRAY_TEXCOORD0 + unit);
}

static void check_left_on(struct audit *audit, struct audited_draw *draw,
                          const struct sampling *sampling) {
    GLenum face = texture_face_target(sampling->target, 0);
    /* A texture of one texel needs no coordinates. */
    if (draw->action.fragment_stage != STAGE_FIXED ||
        (gl_level_parameter(face, sampling->first_level, GL_TEXTURE_WIDTH) == 1 &&
         gl_level_parameter(face, sampling->first_level, GL_TEXTURE_HEIGHT) == 1) ||
        has_own_coordinates(audit, &draw->action, sampling->unit) ||
        !output_changes_with(audit, draw, sampling->target))
        return;
    struct phrase target = phrase_enum(sampling->target);
    report(audit,
           (struct report){FINDING_TEXTURING_LEFT_ON, OBJECT_TEXTURE, sampling->texture,
                           .blame = setter_of_unit_switch(audit, sampling->unit, sampling->target)},
           "%s is on for unit %u, but the draw gives no texture coordinates, so one texel of %s "
           "tints all of it. Call glDisable(%s) before the draw, or give coordinates.",
           target.text, sampling->unit,
           phrase_object(audit, OBJECT_TEXTURE, sampling->texture).text, target.text);
}

static void check_texture(struct audit *audit, struct audited_draw *draw,
                          struct fixed_texture texture) {
    struct flaw flaw;
    gl.ActiveTexture(GL_TEXTURE0 + texture.unit);
    struct sampling sampling = {
        .unit = texture.unit, texture.name, (GLuint)gl_integer(GL_SAMPLER_BINDING), texture.target};
    bool is_fixed = draw->action.fragment_stage == STAGE_FIXED;
    if (completeness_check(audit, &sampling, &flaw)) {
        if (pixel_has_depth(sampling.format))
            masks_note_sampled(audit, texture.name);
        samplers_check_loops(audit, draw, &sampling);
        check_left_on(audit, draw, &sampling);
    } else if (sampling.internal_format ||
               (texture.name &&
                (!is_fixed || has_own_coordinates(audit, &draw->action, texture.unit)))) {
        /* Binding no texture, or an empty one, is a common way to switch a stage off. */
        report(audit,
               (struct report){FINDING_INCOMPLETE_TEXTURE, OBJECT_TEXTURE, texture.name,
                               .blame = flaw.blame,
                               .is_mild = flaw.is_mild || !sampling.internal_format},
               "%s is incomplete (%s), so %s. %s.",
               phrase_object(audit, OBJECT_TEXTURE, texture.name).text, flaw.cause.text,
               is_fixed ? phrase("unit %u draws as if texturing were off", texture.unit).text
                        : "the ARB program samples black",
               flaw.remedy.text);
    }
}

static void before_draw(struct audit *audit, struct audited_draw *draw) {
    struct fixed_texture textures[FIXED_MAX_TEXTURES];
    if (!audit->is_wanted || draw->action.fragment_stage == STAGE_SHADER || !draw->count)
        return;
    GLenum active = (GLenum)gl_integer(GL_ACTIVE_TEXTURE);
    for (int i = 0, count = fixed_textures(textures); i < count; i++)
        check_texture(audit, draw, textures[i]);
    gl.ActiveTexture(active);
}

const struct family texturing_family = {.before_draw = before_draw, .before_raster = before_draw};
