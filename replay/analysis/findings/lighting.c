/* Fixed-function lighting that lacks what it needs: a light, normals of unit length, or a material.
 */
#include "replay/analysis/findings/output.h"
#include "replay/redraw/fixed_stages.h"
#include "replay/redraw/relay.h"
#include <math.h>

/* Each waits for the GPU. */
#define RECORDINGS_PER_FRAME 200
#define MAX_VERTICES 4096
#define LENGTH_SLACK 0.15f

struct lit_vertex {
    float position[4], color[4], normal[3], eye_normal[3];
};

static float length_of(const float *vector) {
    return sqrtf(vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2]);
}

static bool is_grey(const float *color, float level) {
    return color[0] == level && color[1] == level && color[2] == level;
}

static bool material_is(GLenum name, float level) {
    float color[4] = {0};
    gl.GetMaterialfv(GL_FRONT, name, color);
    return is_grey(color, level);
}

/* Leaves in `is_directed` whether any gives light that depends on the normal. */
static int count_lights(bool *is_directed) {
    int count = 0;
    *is_directed = false;
    for (GLenum light = GL_LIGHT0, end = light + (GLenum)gl_integer(GL_MAX_LIGHTS); light < end;
         light++) {
        float diffuse[4] = {0};
        if (!gl.IsEnabled(light))
            continue;
        count++;
        gl.GetLightfv(light, GL_DIFFUSE, diffuse);
        *is_directed |= !is_grey(diffuse, 0);
    }
    *is_directed &= gl.IsEnabled(GL_COLOR_MATERIAL) || !material_is(GL_DIFFUSE, 0);
    return count;
}

static uint32_t lighting_setter(struct audit *audit) {
    return setter_of(audit, CALL_glEnable, 0, GL_LIGHTING);
}

/* A program that lights with ambient or emitted light alone has set one of them. */
static void check_no_light(struct audit *audit, struct audited_draw *draw) {
    float ambient[4] = {0};
    gl.GetFloatv(GL_LIGHT_MODEL_AMBIENT, ambient);
    if (is_grey(ambient, 0.2f) && material_is(GL_EMISSION, 0) &&
        !(gl.IsEnabled(GL_COLOR_MATERIAL) &&
          gl_integer(GL_COLOR_MATERIAL_PARAMETER) == GL_EMISSION) &&
        output_changes_with(audit, draw, GL_LIGHTING))
        report(
            audit, draw_report(draw, FINDING_NO_LIGHT, lighting_setter(audit), false),
            "GL_LIGHTING is on and no light is, so the draw gets only the dim ambient light that "
            "GL starts with. Enable GL_LIGHT0, or disable GL_LIGHTING for this draw.");
}

static size_t record_vertices(struct audit *audit, const struct audited_draw *draw) {
    const struct relayed values[] = {{"vec4", .expression = "gl_Vertex"},
                                     {"vec4", .expression = "gl_Color"},
                                     {"vec3", .expression = "gl_Normal"},
                                     {"vec3", .expression = fixed_eye_normal()}};
    struct variant variant;
    if (audit_count(audit, KEY("lit draws", audit->frame->number), 1) >= RECORDINGS_PER_FRAME ||
        !relay_link(&draw->action, values, COUNT_OF(values), &variant, NULL) ||
        !relay_record(&draw->action, &variant, sizeof(struct lit_vertex), MAX_VERTICES,
                      &audit->scratch))
        return 0;
    return ARRAY_COUNT(struct lit_vertex, audit->scratch);
}

/* Whether the vertices stray from the plane that their one normal belongs to, and from every other.
 */
static bool is_solid(const struct lit_vertex *vertices, size_t count) {
    float axes[3][3], size = 0;
    int rank = 0;
    for (size_t i = 1; i < count && rank < 3; i++) {
        float *axis = axes[rank];
        for (int c = 0; c < 3; c++)
            axis[c] = vertices[i].position[c] - vertices[0].position[c];
        size = fmaxf(size, length_of(axis));
        for (int known = 0; known < rank; known++) {
            float along =
                axis[0] * axes[known][0] + axis[1] * axes[known][1] + axis[2] * axes[known][2];
            for (int c = 0; c < 3; c++)
                axis[c] -= along * axes[known][c];
        }
        float rest = length_of(axis);
        if (!(rest > 0.05f * size))
            continue;
        for (int c = 0; c < 3; c++)
            axis[c] /= rest;
        rank++;
    }
    return rank == 3;
}

static void check_lengths(struct audit *audit, struct audited_draw *draw,
                          const struct lit_vertex *vertices, size_t count) {
    double given = 0, lit = 0;
    size_t wrong = 0;
    for (size_t i = 0; i < count; i++) {
        float length = length_of(vertices[i].eye_normal);
        if (length > 0 && fabsf(length - 1) > LENGTH_SLACK) {
            wrong++;
            given += length_of(vertices[i].normal);
            lit += length;
        }
    }
    if (wrong * 2 <= count || !output_changes_with(audit, draw, GL_NORMALIZE))
        return;
    given /= (double)wrong;
    lit /= (double)wrong;
    bool is_by_matrix = fabs(given - 1) <= LENGTH_SLACK;
    struct report what = draw_report(
        draw, FINDING_SCALED_NORMALS,
        is_by_matrix ? (uint32_t)map_get(&audit->notes, KEY("scaled by", audit_context(audit))) : 0,
        false);
    what.variant = is_by_matrix;
    report(
        audit, what,
        "the draw is lit with normals that are about %.3g long, not 1, since %s, so it comes out "
        "too %s. Enable GL_NORMALIZE.",
        lit,
        is_by_matrix ? "the modelview matrix scales them"
                     : phrase("it gives them %.3g long", given).text,
        lit < 1 ? "dark" : "bright");
}

static void check_colors(struct audit *audit, struct audited_draw *draw,
                         const struct lit_vertex *vertices, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const float *color = vertices[i].color;
        if (is_grey(color, color[0]))
            continue;
        struct phrase shown = phrase("(%.3g, %.3g, %.3g)", color[0], color[1], color[2]);
        if (output_changes_with(audit, draw, GL_LIGHTING))
            report(
                audit, draw_report(draw, FINDING_COLOR_IGNORED, lighting_setter(audit), false),
                "the draw has the colour %s but comes out grey: with GL_LIGHTING on, the material "
                "takes its place, and none was set. Enable GL_COLOR_MATERIAL, call glMaterial, or "
                "disable GL_LIGHTING for this draw.",
                shown.text);
        return;
    }
}

static void check_vertices(struct audit *audit, struct audited_draw *draw, bool is_directed) {
    uint64_t given = draw_inputs_given(draw->action.call);
    bool doubts_lengths = is_directed && !gl.IsEnabled(GL_NORMALIZE),
         lacks_normals = is_directed && !(given >> ARRAY_NORMAL & 1) &&
                         rules_primitive(draw->action.call) == GL_TRIANGLES,
         lacks_material = !gl.IsEnabled(GL_COLOR_MATERIAL) && material_is(GL_DIFFUSE, 0.8f) &&
                          material_is(GL_AMBIENT, 0.2f) && material_is(GL_EMISSION, 0) &&
                          !(given >> GIVES_MATERIAL & 1) &&
                          (given >> ARRAY_COLOR & 1 || audit_was_just_given(audit, ARRAY_COLOR));
    /* Evaluators can make normals and colours of their own. */
    size_t count =
        (doubts_lengths || lacks_normals || lacks_material) && !(given >> GIVES_EVALUATED & 1)
            ? record_vertices(audit, draw)
            : 0;
    const struct lit_vertex *vertices = ARRAY_OF(struct lit_vertex, audit->scratch);
    if (count && lacks_normals && is_solid(vertices, count) &&
        output_changes_with(audit, draw, GL_LIGHTING))
        report(audit, draw_report(draw, FINDING_NO_NORMALS, lighting_setter(audit), false),
               "the draw is lit but gives no normals, so all its faces have the same one, (%g, %g, "
               "%g), and look alike. Give normals with glNormal or GL_NORMAL_ARRAY, or disable "
               "GL_LIGHTING for this draw.",
               vertices->normal[0], vertices->normal[1], vertices->normal[2]);
    else if (count && doubts_lengths)
        check_lengths(audit, draw, vertices, count);
    if (lacks_material)
        check_colors(audit, draw, vertices, count);
}

static void before_draw(struct audit *audit, struct audited_draw *draw) {
    bool is_directed;
    if (!audit->is_wanted || draw->action.vertex_stage != STAGE_FIXED || !gl.IsEnabled(GL_LIGHTING))
        return;
    if (count_lights(&is_directed))
        check_vertices(audit, draw, is_directed);
    else if (!(draw_inputs_given(draw->action.call) >> GIVES_MATERIAL & 1))
        check_no_light(audit, draw);
}

/* A glScale is known to count only until the matrix is replaced. */
static void after_call(struct audit *audit, const struct call *call) {
    enum call_id id = call->info->canonical;
    bool scales = id == CALL_glScalef || id == CALL_glScaled || id == CALL_glScalexOES;
    if ((scales || (call_changes(call->info, PIECE_BIT(MATRIX)) &&
                    (id == CALL_glPopMatrix || strstr(call->info->name, "Load")))) &&
        gl_integer(GL_MATRIX_MODE) == GL_MODELVIEW)
        map_put(&audit->notes, KEY("scaled by", audit_context(audit)), scales ? audit->call : 0);
}

const struct family lighting_family = {.after_call = after_call, .before_draw = before_draw};
