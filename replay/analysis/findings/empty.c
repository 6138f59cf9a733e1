/* Finds the draws that leave no pixel, and has each explained. */
#include "replay/analysis/findings/audit.h"
#include "replay/redraw/fixed_stages.h"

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
    uint64_t culling;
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

static uint64_t culling_key(const struct audit *audit, const struct rules *rules) {
    return KEY("shows with culling", audit->frame->number, rules->is_on[RULE_CULLING],
               rules->front_face, rules->cull_mode);
}

bool frame_shows_with_culling(const struct audit *audit, const struct rules *rules) {
    return map_get(&audit->first_walk, culling_key(audit, rules));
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
        if (redraw_take_passed(query->name)) {
            map_put(&audit->first_walk, KEY("shows", audit->frame->number), true);
            map_put(&audit->first_walk, query->culling, true);
        } else {
            suspect(audit, query->call, LEFT_NO_PIXEL);
        }
    }
    bytes_resize(&audit->queries, 0);
}

static void explain(struct audit *audit, struct audited_draw *draw) {
    const struct rules *rules = &draw->action.rules;
    uint64_t kind = KEY("kind", audit->frame->number,
                        audit_object(audit, OBJECT_PROGRAM, draw->vertex ? draw->vertex->name : 0),
                        draw->state.framebuffer, rules->front_face, rules->depth_function,
                        hash_bytes(rules->is_on, sizeof rules->is_on, 0));
    uint32_t latest = (uint32_t)map_get(&audit->notes, KEY("explained", kind));
    if (audit_count(audit, kind, 1) < EXPLANATIONS_PER_KIND ||
        audit_count(audit, KEY("explanations", audit->frame->number), 1) < EXPLANATIONS_PER_FRAME)
        map_put(&audit->notes, KEY("explained", kind), causes_explain(audit, draw));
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
    case GL_QUADS:
    case GL_QUAD_STRIP:
        return 4;
    case GL_PATCHES:
        return gl_integer(GL_PATCH_VERTICES);
    default:
        return 3;
    }
}

static bool lacks_positions(const struct action *action) {
    return action->vertex_stage != STAGE_SHADER && action->call->info->id != CALL_glBeginEnd &&
           !(draw_inputs_given(action->call) & ((uint64_t)1 << ARRAY_POSITION | 1));
}

/* True if the draw cannot draw, for a reason that takes no experiment. */
static bool check_plain_causes(struct audit *audit, struct audited_draw *draw) {
    bool is_indirect = call_arg_index(draw->action.call->info, "indirect") >= 0,
         is_empty_block = draw->action.call->info->id == CALL_glBeginEnd && !draw->count;
    if (!draw->can_run)
        report(
            audit,
            draw_report(draw, FINDING_NO_PROGRAM, setter_of(audit, CALL_glUseProgram, 0, 0), false),
            "the draw drew nothing: no program is in use. Call glUseProgram first.");
    else if (lacks_positions(&draw->action))
        report(audit, draw_report(draw, FINDING_NO_VERTEX_ARRAY, 0, false),
               "the draw drew nothing: GL_VERTEX_ARRAY is off, so it has no vertices. Call "
               "glEnableClientState(GL_VERTEX_ARRAY).");
    else if (!draw->instances)
        report(audit, draw_report(draw, FINDING_NO_VERTICES, audit->call, is_indirect),
               "the draw drew nothing: it has 0 instances. Check where that number comes from, or "
               "leave the draw out.");
    else if (draw->count >= 0 &&
             draw->count < vertices_needed((GLenum)draw->action.call->args[0].u))
        report(audit,
               draw_report(draw, FINDING_NO_VERTICES, audit->call, is_indirect || is_empty_block),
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
    uint64_t suspicion = audit->is_explaining && draw->can_run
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
                     &(struct due_query){action_run_counted(&draw->action), audit->call,
                                         culling_key(audit, &draw->action.rules)},
                     sizeof(struct due_query));
    else
        draw->action.run(draw->action.call);
}
