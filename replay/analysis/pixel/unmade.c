/* The fragments that a draw would have on the pixel but for clipping, the polygon mode or a
 * stipple. */
#include "replay/analysis/pixel/event.h"
#include "replay/query/describe.h"
#include <math.h>

/* Clipping makes new triangles, whose depths are rounded otherwise. */
#define SAME_DEPTH 1e-3f

static bool is_same(const struct record *fragment, const struct unmade_fragment *other) {
    return fragment->instance == other->instance && fragment->primitive == other->primitive &&
           (fragment->primitive >= 0 || fabsf(fragment->depth - other->depth) < SAME_DEPTH);
}

static bool is_known(const struct event *event, const struct unmade_fragment *found) {
    EACH_OF (struct record *, fragment, event->fragments) {
        if (is_same(*fragment, found))
            return true;
    }
    EACH_OF (const struct unmade_fragment, earlier, event->unmade) {
        struct record as_record = {.depth = earlier->depth, earlier->instance, earlier->primitive};
        if (earlier->rule != found->rule && is_same(&as_record, found))
            return true;
    }
    return false;
}

/* The rules are lifted from the last to the first, so each fragment goes to the first that stops
 * it.
 */
void unmade_find(struct event *event, const struct action *action) {
    unsigned shaping = rules_shaping(&action->rules, action->call);
    struct recording lifted = event->recording;
    struct bytes fragments = {0};
    lifted.results = (struct bytes){0};
    for (int rule = RULE_RASTERIZER_DISCARD - 1; lifted.variant.program && rule >= 0; rule--) {
        lifted.lifted = RULES_FROM(rule);
        if (!(shaping & RULE_BIT(rule)) || !recording_run(&lifted, action))
            continue;
        recording_sort(&lifted, &fragments);
        EACH_OF (struct record *, each, fragments) {
            const struct record *fragment = *each;
            struct unmade_fragment found = {rule, fragment->depth, fragment->instance,
                                            fragment->primitive, fragment->flags & RECORD_FRONT};
            if ((fragment->layer < 0 || fragment->layer == event->view.layer) &&
                !is_known(event, &found))
                bytes_append(&event->unmade, &found, sizeof found);
        }
    }
    bytes_finish(&lifted.results);
    bytes_finish(&fragments);
}

enum outcome unmade_outcome(enum rule rule) {
    return rule == RULE_CLIP_DISTANCES ? OUTCOME_CLIPPING
           : rule == RULE_POLYGON_MODE ? OUTCOME_POLYGON_MODE
                                       : OUTCOME_STIPPLE;
}

static json_t *describe_clipping(const struct action *action) {
    bool by_shader = action->traits.writes_clip_distance;
    struct bytes names = {0};
    json_t *planes = json_array();
    for (int i = 0; action->rules.clip_distances >> i; i++) {
        if (!(action->rules.clip_distances >> i & 1))
            continue;
        text_append(&names, by_shader ? "%sgl_ClipDistance[%d]" : "%sGL_CLIP_PLANE%d",
                    names.size ? " or " : "", i);
        json_array_append_new(planes, json_integer(i));
    }
    json_t *reason = json_sprintf("%s cuts the primitive away here", text_of(&names));
    bytes_finish(&names);
    return verdict_describe(OUTCOME_CLIPPING, reason, json_pack("{s:o}", "planes", planes));
}

json_t *unmade_verdict(const struct action *action, enum rule rule, bool is_front) {
    const GLenum *modes = action->rules.polygon_modes;
    GLenum mode = modes[modes[!is_front] == GL_FILL ? is_front : !is_front];
    if (rule == RULE_CLIP_DISTANCES)
        return describe_clipping(action);
    if (rule == RULE_POLYGON_MODE)
        return verdict_describe(
            OUTCOME_POLYGON_MODE,
            json_string(mode == GL_LINE
                            ? "glPolygonMode is GL_LINE, so only the polygon's edges are drawn"
                            : "glPolygonMode is GL_POINT, so only the polygon's corners are drawn"),
            json_pack("{s:s}", "polygon_mode", mode == GL_LINE ? "GL_LINE" : "GL_POINT"));
    if (rule == RULE_POLYGON_STIPPLE)
        return verdict_describe(OUTCOME_STIPPLE,
                                json_string("the pattern of glPolygonStipple has a 0 here"), NULL);
    GLint factor = gl_integer(GL_LINE_STIPPLE_REPEAT),
          pattern = gl_integer(GL_LINE_STIPPLE_PATTERN) & 0xffff;
    return verdict_describe(
        OUTCOME_STIPPLE,
        json_sprintf("it falls in a gap of glLineStipple(%d, 0x%04x)", factor, (unsigned)pattern),
        json_pack("{s:i,s:i}", "factor", factor, "pattern", pattern));
}
