/* Finds by redraws the stage that stops a draw which left no pixel. */
#include "replay/analysis/findings/audit.h"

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
    /* Without shaders a solid is often drawn one side at a time, and some sides always face away.
     */
    bool is_far_side = !draw->vertex && frame_shows_with_culling(audit, &draw->action.rules);
    return report(audit, draw_report(draw, FINDING_CULLED, blame, !is_only_cause || is_far_side),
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
    case RULE_ALPHA_TEST:
        return report(
            audit,
            draw_report(draw, FINDING_ALPHA_TEST, setter_of(audit, CALL_glAlphaFunc, 0, 0),
                        !is_only_cause),
            "the draw drew nothing: every fragment fails the alpha test %s %g. Check where "
            "its alpha comes from, or turn GL_ALPHA_TEST off.",
            phrase_enum(draw->action.rules.alpha_function).text,
            draw->action.rules.alpha_reference);
    case RULE_DEPTH_BOUNDS:
        return report(
            audit,
            draw_report(draw, FINDING_DEPTH_TEST, setter_of(audit, CALL_glDepthBoundsEXT, 0, 0),
                        true),
            "the draw drew nothing: the depths under it all lie outside glDepthBoundsEXT.");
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

static uint32_t explain_shaping(struct audit *audit, struct audited_draw *draw, enum rule rule) {
    uint32_t blame = 0;
    if (rule == RULE_POLYGON_MODE)
        return report(audit,
                      draw_report(draw, FINDING_UNFILLED,
                                  setter_of(audit, CALL_glPolygonModeNV, 0, 0), false),
                      "the draw drew nothing: glPolygonMode keeps its polygons from being filled, "
                      "and their edges are out of view. Set it to GL_FILL.");
    if (rule != RULE_CLIP_DISTANCES)
        return report(
            audit,
            draw_report(draw, FINDING_UNFILLED,
                        setter_of(audit, CALL_glEnable, 0, rule_switches[rule]),
                        frame_shows_something(audit)),
            "the draw drew nothing: the pattern of %s leaves out all its pixels. Check the "
            "pattern, or turn that off.",
            phrase_enum(rule_switches[rule]).text);
    for (GLenum i = 0; draw->action.rules.clip_distances >> i; i++) {
        if (draw->action.rules.clip_distances >> i & 1)
            blame = later_call(blame, setter_of(audit, CALL_glEnable, 0, GL_CLIP_PLANE0 + i));
    }
    return report(
        audit, draw_report(draw, FINDING_CLIPPED, blame, frame_shows_something(audit)),
        "the draw drew nothing: it is in view, but the clip planes cut all of it away. If it "
        "should show, check glClipPlane, which takes a plane under the modelview matrix "
        "of its own moment, or disable the plane.");
}

/* For a draw that has no fragment at all. */
static uint32_t explain_absence(struct audit *audit, struct audited_draw *draw) {
    unsigned shaping = rules_shaping(&draw->action.rules, draw->action.call);
    if (draw->action.traits.writes_clip_distance)
        shaping &= ~RULE_BIT(RULE_CLIP_DISTANCES);
    for (int rule = RULE_RASTERIZER_DISCARD - 1; rule >= 0; rule--) {
        if (shaping & RULE_BIT(rule) && shows_without(draw, RULES_FROM(rule)))
            return explain_shaping(audit, draw, rule);
    }
    return explain_geometry(audit, draw);
}

/* Turns every test off, and then on again one by one in the pipeline's order. */
uint32_t causes_explain(struct audit *audit, struct audited_draw *draw) {
    /* A draw that is there for what it stores need not be in view, or keep a fragment. */
    if (!shows_without(draw, RULES_FROM(RULE_CULLING)))
        return draw->has_side_effects ? 0 : explain_absence(audit, draw);
    for (enum rule rule = RULE_CULLING; rule < RULE_COUNT; rule++) {
        if (draw->action.rules.is_on[rule] && !shows_without(draw, RULES_FROM(rule + 1)))
            return explain_rule(audit, draw, rule);
    }
    return 0;
}
