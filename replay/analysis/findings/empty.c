/* Finds the draws that leave no pixel, and the stage that stops each. */
#include "replay/analysis/findings/audit.h"
#include "replay/redraw/trial.h"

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

static GLuint run_counted(struct audited_draw *draw) {
    return trial_run_counted(&(struct trial){.call = draw->call, .run = draw->run});
}

void empty_collect_results(struct audit *audit) {
    for (size_t i = 0;
         player_has_context(audit->player) && i < ARRAY_COUNT(struct due_query, audit->queries);
         i++) {
        const struct due_query *query = &ARRAY_OF(struct due_query, audit->queries)[i];
        if (trial_take_result(query->name))
            map_put(&audit->first_walk, KEY("shows", audit->frame->number), true);
        else
            suspect(audit, query->call, LEFT_NO_PIXEL);
    }
    bytes_resize(&audit->queries, 0);
}

bool draw_would_show(struct audited_draw *draw, struct pipeline state) {
    pipeline_mask_all(&state);
    pipeline_change(&draw->state, &state);
    bool shows = trial_take_result(run_counted(draw));
    pipeline_change(&state, &draw->state);
    return shows;
}

static struct phrase phrase_box(const GLint box[4]) {
    return phrase("%dx%d at %d,%d", box[2], box[3], box[0], box[1]);
}

static bool misses(const GLint box[4], const struct target *target) {
    return box[0] >= target->width || box[1] >= target->height || (int64_t)box[0] + box[2] <= 0 ||
           (int64_t)box[1] + box[3] <= 0;
}

static struct phrase phrase_box_fault(const GLint box[4], const struct target *target,
                                      const char *otherwise) {
    return !box[2] || !box[3]
               ? phrase("is empty")
               : phrase("%s the %dx%d target", misses(box, target) ? "lies outside" : otherwise,
                        target->width, target->height);
}

static uint32_t explain_scissor(struct audit *audit, struct audited_draw *draw,
                                bool is_only_cause) {
    struct target target = target_describe(audit);
    uint32_t box = setter_of(audit, CALL_glScissor, 0, 0);
    return report(
        audit,
        draw_report(draw, FINDING_SCISSOR,
                    box ? box : setter_of(audit, CALL_glEnable, 0, GL_SCISSOR_TEST),
                    !is_only_cause),
        "the draw drew nothing: the scissor box (%s) %s. Move the box with glScissor, which counts "
        "rows from the bottom, or turn GL_SCISSOR_TEST off.",
        phrase_box(draw->state.scissor).text,
        phrase_box_fault(draw->state.scissor, &target, "misses all that the draw covers in").text);
}

static uint32_t explain_culling(struct audit *audit, struct audited_draw *draw,
                                bool is_only_cause) {
    GLenum mode = (GLenum)gl_integer(GL_CULL_FACE_MODE), front = draw->state.front_face;
    uint32_t by_mode = setter_of(audit, CALL_glCullFace, 0, 0),
             by_winding = setter_of(audit, CALL_glFrontFace, 0, 0);
    if (mode == GL_FRONT_AND_BACK)
        return report(audit, draw_report(draw, FINDING_CULLED, by_mode, false),
                      "the draw drew nothing: glCullFace(GL_FRONT_AND_BACK) culls every triangle. "
                      "Cull GL_BACK alone.");
    struct pipeline flipped = draw->state;
    flipped.front_face = front == GL_CCW ? GL_CW : GL_CCW;
    is_only_cause = is_only_cause && draw_would_show(draw, flipped);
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

static uint32_t explain_test(struct audit *audit, struct audited_draw *draw, enum test test) {
    struct pipeline without = draw->state;
    without.tests[test] = false;
    bool is_only_cause = test == TEST_DEPTH || draw_would_show(draw, without);
    switch (test) {
    case TEST_SCISSOR:
        return explain_scissor(audit, draw, is_only_cause);
    case TEST_CULL:
        return explain_culling(audit, draw, is_only_cause);
    case TEST_STENCIL:
        return stencil_explain(audit, draw, is_only_cause);
    case TEST_DEPTH:
        return depth_explain(audit, draw, is_only_cause);
    default:
        return report(audit,
                      draw_report(draw, FINDING_SAMPLE_COVERAGE,
                                  setter_of(audit, CALL_glEnable, 0, test_switches[test]),
                                  !is_only_cause),
                      "the draw drew nothing: %s leaves it no sample. Check %s, or turn that off.",
                      phrase_enum(test_switches[test]).text,
                      test == TEST_SAMPLE_MASK       ? "glSampleMaski"
                      : test == TEST_SAMPLE_COVERAGE ? "glSampleCoverage"
                                                     : "the shader's alpha");
    }
}

static uint32_t explain_geometry(struct audit *audit, struct audited_draw *draw,
                                 const struct pipeline *relaxed) {
    struct target target = target_describe(audit);
    struct pipeline whole = *relaxed;
    const GLint *box = draw->state.viewport;
    whole.viewport[0] = whole.viewport[1] = 0;
    whole.viewport[2] = target.width;
    whole.viewport[3] = target.height;
    bool sticks_out = box[0] < 0 || box[1] < 0 || (int64_t)box[0] + box[2] > target.width ||
                      (int64_t)box[1] + box[3] > target.height;
    if (!target.width || (box[2] && box[3] && !misses(box, &target) &&
                          !(sticks_out && draw_would_show(draw, whole))))
        return positions_explain(audit, draw, relaxed);
    return report(
        audit, draw_report(draw, FINDING_VIEWPORT, setter_of(audit, CALL_glViewport, 0, 0), false),
        "the draw drew nothing: the viewport (%s) %s. Call glViewport with the size of the target.",
        phrase_box(box).text, phrase_box_fault(box, &target, "puts it outside").text);
}

/* Turns every test off, and then on again one by one in the pipeline's order. */
static uint32_t find_cause(struct audit *audit, struct audited_draw *draw) {
    struct pipeline state = draw->state;
    for (int test = 0; test < TEST_COUNT; test++)
        state.tests[test] = false;
    if (!draw_would_show(draw, state))
        return explain_geometry(audit, draw, &state);
    for (int test = 0; test < TEST_COUNT; test++) {
        if ((state.tests[test] = draw->state.tests[test]) && !draw_would_show(draw, state))
            return explain_test(audit, draw, test);
    }
    return 0;
}

static void explain(struct audit *audit, struct audited_draw *draw) {
    const struct pipeline *state = &draw->state;
    uint64_t kind =
        KEY("kind", audit->frame->number, audit_object(audit, OBJECT_PROGRAM, draw->vertex->name),
            state->framebuffer, state->front_face, state->depth_function,
            hash_bytes(state->tests, sizeof state->tests, 0));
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
    bool is_indirect = call_arg_index(draw->call->info, "indirect") >= 0;
    if (!draw->vertex)
        report(
            audit,
            draw_report(draw, FINDING_NO_PROGRAM, setter_of(audit, CALL_glUseProgram, 0, 0), false),
            "the draw drew nothing: no program is in use. Call glUseProgram first.");
    else if (!draw->instances)
        report(audit, draw_report(draw, FINDING_NO_VERTICES, audit->call, is_indirect),
               "the draw drew nothing: it has 0 instances. Check where that number comes from, or "
               "leave the draw out.");
    else if (draw->count >= 0 && draw->count < vertices_needed((GLenum)draw->call->args[0].u))
        report(audit, draw_report(draw, FINDING_NO_VERTICES, audit->call, is_indirect),
               "the draw drew nothing: its count is %lld, too few vertices for one primitive. "
               "Check where that number comes from, or leave the draw out.",
               (long long)draw->count);
    else if (!draw->has_side_effects && !draw->is_measured && gl.IsEnabled(GL_RASTERIZER_DISCARD))
        report(audit,
               draw_report(draw, FINDING_RASTERIZER_DISCARD,
                           setter_of(audit, CALL_glEnable, 0, GL_RASTERIZER_DISCARD), false),
               "the draw drew nothing: GL_RASTERIZER_DISCARD is on, and no transform feedback "
               "records it. Turn that off with glDisable.");
    else
        return false;
    return true;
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
                      !check_plain_causes(audit, draw) && !draw->has_side_effects &&
                      !draw->is_measured && !draw->state.writes_stencil_on_failure;
    if (is_watched && masks_need_explaining(draw)) {
        suspect(audit, audit->call, WRITES_NO_COLOR);
        is_watched = false;
    }
    if (audit->queries.size >= MAX_DUE_QUERIES * sizeof(struct due_query))
        empty_collect_results(audit);
    /* An error from a check must not be taken for the draw's own. */
    gl_take_error();
    if (is_watched)
        bytes_append(&audit->queries, &(struct due_query){run_counted(draw), audit->call},
                     sizeof(struct due_query));
    else
        draw->run(draw->call);
}
