/* Finds the draws that leave no pixel, and the stage that stops each. */
#include "replay/analysis/findings/audit.h"

#define MAX_DUE_QUERIES 1024
/* Each explanation waits for the GPU several times. In a frame, this many draws get their own, and
 * the first few of each program and set of tests; the rest share the latest of their kind. */
#define EXPLANATIONS_PER_FRAME 200
#define EXPLANATIONS_PER_KIND 8

enum suspicion {
    LEFT_NO_PIXEL = 1,
    WRITES_NO_COLOR
};

struct due_query {
    GLuint name;
    uint32_t call;
};

struct report draw_report(const struct audited_draw *draw, enum finding_code code, uint32_t blame,
                          bool is_mild) {
    const struct program_facts *program = draw->fragment ? draw->fragment : draw->vertex;
    return (struct report){code, program ? OBJECT_PROGRAM : OBJECT_NONE,
                           program ? program->name : 0, .blame = blame, .is_mild = is_mild};
}

bool frame_shows_something(const struct audit *audit) {
    return map_get(&audit->first_walk, KEY("shows", audit->frame->number));
}

static void suspect(struct audit *audit, uint32_t call, enum suspicion suspicion) {
    audit->is_out_of_memory |= !map_put(&audit->first_walk, KEY("suspect", call), suspicion);
    audit->draws_to_explain++;
}

void empty_collect_results(struct audit *audit) {
    for (size_t i = 0;
         player_has_context(audit->player) && i < ARRAY_COUNT(struct due_query, audit->queries);
         i++) {
        const struct due_query *query = &ARRAY_OF(struct due_query, audit->queries)[i];
        if (redraw_take_passed(query->name))
            map_put(&audit->first_walk, KEY("shows", audit->frame->number), true);
        else
            suspect(audit, query->call, LEFT_NO_PIXEL);
    }
    bytes_resize(&audit->queries, 0);
}

bool draw_shows_with(const struct audited_draw *draw, struct setting setting) {
    return redraw_passes(&draw->action, (struct redraw){.settings = {setting}, .setting_count = 1});
}

static bool shows_without(const struct audited_draw *draw, unsigned rules) {
    return redraw_passes(&draw->action, (struct redraw){.lifted = rules});
}

static struct phrase phrase_box(struct box box) {
    return phrase("%dx%d at %d,%d", box.width, box.height, box.x, box.y);
}

static struct box part_within(struct box box, const struct target *target) {
    return box_intersect(box, (struct box){0, 0, target->width, target->height});
}

static bool misses(struct box box, const struct target *target) {
    return !part_within(box, target).width || !part_within(box, target).height;
}

static struct phrase phrase_box_fault(struct box box, const struct target *target,
                                      const char *otherwise) {
    return !box.width || !box.height
               ? phrase("is empty")
               : phrase("%s the %dx%d target", misses(box, target) ? "lies outside" : otherwise,
                        target->width, target->height);
}

static uint32_t explain_scissor(struct audit *audit, struct audited_draw *draw,
                                bool is_only_cause) {
    struct target target = target_describe(audit);
    struct box box = draw->action.rules.scissors[0];
    uint32_t setter = setter_of(audit, CALL_glScissor, 0, 0);
    struct report what = draw_report(
        draw, FINDING_SCISSOR,
        setter ? setter : setter_of(audit, CALL_glEnable, 0, GL_SCISSOR_TEST), !is_only_cause);
    if (draw->action.traits.picks_viewport)
        return report(audit, what,
                      "the draw drew nothing: the scissor boxes of the viewports that it chooses "
                      "miss all that it covers. Move them with glScissorIndexedOES.");
    return report(
        audit, what,
        "the draw drew nothing: the scissor box (%s) %s. Move the box with glScissor, which counts "
        "rows from the bottom, or turn GL_SCISSOR_TEST off.",
        phrase_box(box).text,
        phrase_box_fault(box, &target, "misses all that the draw covers in").text);
}

static uint32_t explain_culling(struct audit *audit, struct audited_draw *draw,
                                bool is_only_cause) {
    GLenum mode = draw->action.rules.cull_mode, front = draw->action.rules.front_face;
    uint32_t by_mode = setter_of(audit, CALL_glCullFace, 0, 0),
             by_winding = setter_of(audit, CALL_glFrontFace, 0, 0);
    if (mode == GL_FRONT_AND_BACK)
        return report(audit, draw_report(draw, FINDING_CULLED, by_mode, false),
                      "the draw drew nothing: glCullFace(GL_FRONT_AND_BACK) culls every triangle. "
                      "Cull GL_BACK alone.");
    is_only_cause = is_only_cause &&
                    draw_shows_with(draw, (struct setting){CALL_glFrontFace,
                                                           {front == GL_CCW ? GL_CW : GL_CCW}});
    /* With the usual settings, it is the vertices that are unusual. */
    uint32_t blame = front == GL_CW     ? by_winding
                     : mode == GL_FRONT ? by_mode
                                        : setter_of(audit, CALL_glEnable, 0, GL_CULL_FACE);
    return report(audit, draw_report(draw, FINDING_CULLED, blame, !is_only_cause),
                  "the draw drew nothing: all its triangles are culled, since they wind %s on "
                  "screen, the front face is %s and %s is culled. %s.",
                  (front == GL_CCW) == (mode == GL_BACK) ? "clockwise" : "counter-clockwise",
                  front == GL_CCW ? "GL_CCW" : "GL_CW", mode == GL_BACK ? "GL_BACK" : "GL_FRONT",
                  is_only_cause ? "With the winding flipped they would show: unless they face away "
                                  "on purpose, reverse the vertices or change glFrontFace"
                                : "With the winding flipped they would still be hidden");
}

static uint32_t explain_rule(struct audit *audit, struct audited_draw *draw, enum rule rule) {
    bool is_only_cause = rule == RULE_DEPTH || shows_without(draw, RULE_BIT(rule));
    switch (rule) {
    case RULE_CULLING:
        return explain_culling(audit, draw, is_only_cause);
    case RULE_SCISSOR:
        return explain_scissor(audit, draw, is_only_cause);
    case RULE_WINDOW_RECTANGLES:
        return report(audit,
                      draw_report(draw, FINDING_SCISSOR,
                                  setter_of(audit, CALL_glWindowRectanglesEXT, 0, 0),
                                  !is_only_cause),
                      "the draw drew nothing: the window rectangles leave out all that it covers. "
                      "Check glWindowRectanglesEXT, which counts rows from the bottom.");
    case RULE_STENCIL:
        return stencil_explain(audit, draw, is_only_cause);
    case RULE_DEPTH:
        return depth_explain(audit, draw, is_only_cause);
    default:
        return report(audit,
                      draw_report(draw, FINDING_SAMPLE_COVERAGE,
                                  setter_of(audit, CALL_glEnable, 0, rule_switches[rule]),
                                  !is_only_cause),
                      "the draw drew nothing: %s leaves it no sample. Check %s, or turn that off.",
                      phrase_enum(rule_switches[rule]).text,
                      rule == RULE_SAMPLE_MASK       ? "glSampleMaski"
                      : rule == RULE_SAMPLE_COVERAGE ? "glSampleCoverage"
                                                     : "the shader's alpha");
    }
}

static uint32_t explain_geometry(struct audit *audit, struct audited_draw *draw) {
    struct target target = target_describe(audit);
    struct box box = draw->action.rules.viewport, part = part_within(box, &target);
    struct redraw whole = {RULES_FROM(RULE_CULLING),
                           .settings = {{CALL_glViewport, {0, 0, target.width, target.height}}},
                           .setting_count = 1};
    bool sticks_out = part.width < box.width || part.height < box.height;
    if (!target.width || draw->action.traits.picks_viewport ||
        (!misses(box, &target) && !(sticks_out && redraw_passes(&draw->action, whole))))
        return positions_explain(audit, draw);
    return report(
        audit, draw_report(draw, FINDING_VIEWPORT, setter_of(audit, CALL_glViewport, 0, 0), false),
        "the draw drew nothing: the viewport (%s) %s. Call glViewport with the size of the target.",
        phrase_box(box).text, phrase_box_fault(box, &target, "puts it outside").text);
}

/* Turns every test off, and then on again one by one in the pipeline's order. */
static uint32_t find_cause(struct audit *audit, struct audited_draw *draw) {
    /* A draw that is there for what it stores need not be in view, or keep a fragment. */
    if (!shows_without(draw, RULES_FROM(RULE_CULLING)))
        return draw->has_side_effects ? 0 : explain_geometry(audit, draw);
    for (enum rule rule = RULE_CULLING; rule < RULE_COUNT; rule++) {
        if (draw->action.rules.is_on[rule] && !shows_without(draw, RULES_FROM(rule + 1)))
            return explain_rule(audit, draw, rule);
    }
    return 0;
}

static void explain(struct audit *audit, struct audited_draw *draw) {
    const struct rules *rules = &draw->action.rules;
    uint64_t kind =
        KEY("kind", audit->frame->number, audit_object(audit, OBJECT_PROGRAM, draw->vertex->name),
            draw->state.framebuffer, rules->front_face, rules->depth_function,
            hash_bytes(rules->is_on, sizeof rules->is_on, 0));
    uint32_t latest = (uint32_t)map_get(&audit->notes, KEY("explained", kind));
    if (audit_count(audit, kind, 1) < EXPLANATIONS_PER_KIND ||
        audit_count(audit, KEY("explanations", audit->frame->number), 1) < EXPLANATIONS_PER_FRAME)
        map_put(&audit->notes, KEY("explained", kind), find_cause(audit, draw));
    else if (latest)
        report_again(audit, latest);
}

static int64_t vertices_needed(GLenum mode) {
    switch (mode) {
    case GL_POINTS:
        return 1;
    case GL_LINES:
    case GL_LINE_STRIP:
    case GL_LINE_LOOP:
        return 2;
    case GL_PATCHES:
        return gl_integer(GL_PATCH_VERTICES);
    default:
        return 3;
    }
}

/* True if the draw cannot draw, for a reason that takes no experiment. */
static bool check_plain_causes(struct audit *audit, struct audited_draw *draw) {
    bool is_indirect = call_arg_index(draw->action.call->info, "indirect") >= 0;
    if (!draw->vertex)
        report(
            audit,
            draw_report(draw, FINDING_NO_PROGRAM, setter_of(audit, CALL_glUseProgram, 0, 0), false),
            "the draw drew nothing: no program is in use. Call glUseProgram first.");
    else if (!draw->instances)
        report(audit, draw_report(draw, FINDING_NO_VERTICES, audit->call, is_indirect),
               "the draw drew nothing: it has 0 instances. Check where that number comes from, or "
               "leave the draw out.");
    else if (draw->count >= 0 &&
             draw->count < vertices_needed((GLenum)draw->action.call->args[0].u))
        report(audit, draw_report(draw, FINDING_NO_VERTICES, audit->call, is_indirect),
               "the draw drew nothing: its count is %lld, too few vertices for one primitive. "
               "Check where that number comes from, or leave the draw out.",
               (long long)draw->count);
    else if (!draw->has_side_effects && !draw->is_measured &&
             draw->action.rules.is_on[RULE_RASTERIZER_DISCARD])
        report(audit,
               draw_report(draw, FINDING_RASTERIZER_DISCARD,
                           setter_of(audit, CALL_glEnable, 0, GL_RASTERIZER_DISCARD), false),
               "the draw drew nothing: GL_RASTERIZER_DISCARD is on, and no transform feedback "
               "records it. Turn that off with glDisable.");
    else
        return false;
    return true;
}

/* Whether the draw may be of use though no fragment of it passes, or with no colour written. */
static bool has_other_purpose(const struct audited_draw *draw) {
    const struct shader_traits *traits = &draw->action.traits;
    const struct pipeline *state = &draw->state;
    return draw->is_measured || state->writes_stencil_on_failure ||
           (traits->tests_early && traits->may_drop_fragments &&
            (state->writes_depth || state->writes_stencil)) ||
           (draw->has_side_effects &&
            (draw->action.rules.is_on[RULE_RASTERIZER_DISCARD] || masks_need_explaining(draw)));
}

void empty_run_draw(struct audit *audit, struct audited_draw *draw) {
    uint64_t suspicion = audit->is_explaining && draw->vertex
                             ? map_get(&audit->first_walk, KEY("suspect", audit->call))
                             : 0;
    if (suspicion == LEFT_NO_PIXEL)
        explain(audit, draw);
    else if (suspicion == WRITES_NO_COLOR)
        masks_explain(audit, draw);
    bool is_watched = !audit->is_explaining && audit->is_wanted &&
                      !check_plain_causes(audit, draw) && !has_other_purpose(draw);
    if (is_watched && masks_need_explaining(draw)) {
        suspect(audit, audit->call, WRITES_NO_COLOR);
        is_watched = false;
    }
    if (audit->queries.size >= MAX_DUE_QUERIES * sizeof(struct due_query))
        empty_collect_results(audit);
    /* An error from a check must not be taken for the draw's own. */
    gl_take_error();
    if (is_watched)
        bytes_append(&audit->queries,
                     &(struct due_query){action_run_counted(&draw->action), audit->call},
                     sizeof(struct due_query));
    else
        draw->action.run(draw->action.call);
}
