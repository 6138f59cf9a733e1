/* Takes a draw's fragments through GL's tests, one after another. */
#include "core/base/text.h"
#include "replay/analysis/pixel/event.h"
#include "replay/query/describe.h"
#include <math.h>
#include <stdlib.h>

struct judging {
    struct event *event;
    const struct evidence *evidence;
    const struct rules *rules;
    json_t *blend;
    float depth; /* the pixel's, as the fragments so far have left it */
    GLuint stencil;
    size_t depth_candidates;
    enum outcome outcome; /* of the latest fragment */
};

static const char *name_of(GLenum value) {
    const char *name = enum_name(NULL, value);
    return name ? name : "?";
}

static json_t *reject(struct judging *judging, enum outcome outcome, json_t *reason,
                      json_t *decided_by) {
    judging->outcome = outcome;
    return verdict_describe(outcome, reason, decided_by);
}

static bool is_covering(const struct evidence *evidence, const struct fragment *fragment) {
    return !evidence->samples || fragment->samples & fragment->kept_samples & evidence->samples;
}

static void update_stencil(struct judging *judging, const struct stencil_face *face,
                           GLenum operation) {
    GLuint old = judging->stencil, reference = (GLuint)face->reference,
           next = operation == GL_ZERO        ? 0
                  : operation == GL_REPLACE   ? (reference < 255 ? reference : 255)
                  : operation == GL_INCR      ? old + (old < 255)
                  : operation == GL_DECR      ? old - (old > 0)
                  : operation == GL_INCR_WRAP ? old + 1
                  : operation == GL_DECR_WRAP ? old - 1
                  : operation == GL_INVERT    ? ~old
                                              : old;
    if (judging->rules->is_on[RULE_STENCIL])
        judging->stencil = (old & ~face->write_mask) | (next & face->write_mask);
}

static json_t *test_stencil(struct judging *judging, const struct stencil_face *face) {
    GLuint stored = judging->stencil, mask = face->value_mask,
           reference = (GLuint)(face->reference < 0     ? 0
                                : face->reference < 255 ? face->reference
                                                        : 255);
    if (!judging->rules->is_on[RULE_STENCIL] || !judging->event->before.has[PLANE_STENCIL] ||
        rules_compare(face->function, reference & mask, stored & mask))
        return NULL;
    update_stencil(judging, face, face->on_fail);
    return reject(judging, OUTCOME_STENCIL,
                  json_sprintf("the reference %u is not %s the stored %u, under mask 0x%02x",
                               reference, name_of(face->function), stored, mask),
                  json_pack("{s:s,s:i,s:i,s:i}", "function", name_of(face->function), "reference",
                            (int)reference, "mask", (int)mask, "stored", (int)stored));
}

/* The driver has the last word wherever its answer for the whole draw settles the fragment's: it
 * rounds in its own way, and tests each sample at a depth that no shader sees. */
static bool passes_depth(const struct judging *judging, float depth) {
    double steps = rules_depth_steps(&judging->event->view.planes[PLANE_DEPTH]);
    if (!judging->evidence->passes_depth || judging->depth_candidates == 1)
        return judging->evidence->passes_depth;
    return steps ? rules_compare(judging->rules->depth_function, rint(depth * steps),
                                 rint(judging->depth * steps))
                 : rules_compare(judging->rules->depth_function, depth, judging->depth);
}

static json_t *test_depth(struct judging *judging, const struct stencil_face *face,
                          float unclamped) {
    const char *function = name_of(judging->rules->depth_function);
    float depth = fminf(fmaxf(unclamped, 0), 1);
    bool is_tested =
        judging->rules->is_on[RULE_DEPTH] && judging->event->view.planes[PLANE_DEPTH].width;
    if (!is_tested || passes_depth(judging, depth)) {
        update_stencil(judging, face, face->on_pass);
        judging->depth = is_tested && judging->rules->writes_depth ? depth : judging->depth;
        return NULL;
    }
    update_stencil(judging, face, face->on_depth_fail);
    int digits = fabsf(depth - judging->depth) < 1e-4f ? 8 : 5;
    return reject(judging, OUTCOME_DEPTH,
                  json_sprintf("%.*g is not %s the stored %.*g", digits, depth, function, digits,
                               judging->depth),
                  json_pack("{s:s,s:o,s:o}", "function", function, "depth", describe_float(depth),
                            "stored", describe_float(judging->depth)));
}

static json_t *test_shader(struct judging *judging, const struct fragment *fragment) {
    if (fragment->is_discarded)
        return reject(judging, OUTCOME_DISCARD, json_string("the fragment shader reached discard"),
                      NULL);
    if (!is_covering(judging->evidence, fragment) || !judging->evidence->keeps_coverage)
        return reject(
            judging, OUTCOME_COVERAGE,
            json_string(!(fragment->samples & judging->evidence->samples)
                            ? "the primitive covers other samples of the pixel, and not this one"
                        : !is_covering(judging->evidence, fragment)
                            ? "gl_SampleMask leaves this sample out"
                            : "alpha to coverage, glSampleCoverage or glSampleMaski leaves this "
                              "sample out"),
            NULL);
    return NULL;
}

static json_t *write_fragment(struct judging *judging, const struct fragment *fragment) {
    const struct event *event = judging->event;
    json_t *verdict = verdict_mask(event, judging->rules, fragment->is_front, false);
    struct bytes text = {0};
    union texel output = fragment->output;
    bool is_color = event->subject->plane == PLANE_COLOR, has_nan = false, has_infinity = false;
    char kept[64];
    judging->outcome = verdict ? OUTCOME_MASK : OUTCOME_WRITTEN;
    if (verdict)
        return verdict;
    for (int i = 0; i < 4 && is_color && judging->evidence->output_type == VALUE_FLOAT; i++) {
        has_nan |= isnan(output.f[i]);
        has_infinity |= isinf(output.f[i]) != 0;
        if (event->before.is_in_bytes)
            output.f[i] = fminf(fmaxf(output.f[i], 0), 1);
    }
    if (has_nan || has_infinity)
        text_append(&text, "the shader's output is %s; ", has_nan ? "NaN" : "infinite");
    else if (is_color && judging->evidence->output_type == VALUE_VOID)
        text_append(&text, "the shader has no output for this image; ");
    if (json_is_object(judging->blend))
        blend_append_text(&text, judging->blend, output.f);
    else
        text_append(&text, is_color ? "stored without blending" : "passed every test");
    verdict = verdict_describe(
        OUTCOME_WRITTEN,
        json_sprintf("%s%s", text_of(&text), verdict_kept_channels(event, judging->rules, kept)),
        NULL);
    bytes_finish(&text);
    return verdict;
}

static json_t *judge(struct judging *judging, const struct fragment *fragment) {
    const struct rules *rules = judging->rules;
    const struct stencil_face *face = &rules->stencil[!fragment->is_front];
    struct spot spot = judging->event->spot;
    bool tests_early = judging->evidence->traits->tests_early;
    json_t *verdict = NULL;
    if (rules->is_on[RULE_RASTERIZER_DISCARD]) {
        judging->outcome = OUTCOME_RASTERIZER_DISCARD;
        return verdict_rasterizer_discard();
    }
    if (rules_cull(rules, judging->evidence->primitive, fragment->is_front))
        return reject(
            judging, OUTCOME_CULLING,
            json_sprintf("it winds %s, a %s face under glFrontFace(%s), and glCullFace is %s",
                         (rules->front_face == GL_CCW) == (fragment->is_front != 0)
                             ? "counter-clockwise"
                             : "clockwise",
                         fragment->is_front ? "front" : "back", name_of(rules->front_face),
                         name_of(rules->cull_mode)),
            json_pack("{s:s,s:s}", "front_face", name_of(rules->front_face), "cull_face",
                      name_of(rules->cull_mode)));
    if (rules->is_on[RULE_SCISSOR] && !box_holds(rules->scissor, spot.x, spot.y)) {
        judging->outcome = OUTCOME_SCISSOR;
        return verdict_scissor(rules, spot);
    }
    if (!tests_early || !is_covering(judging->evidence, fragment))
        verdict = test_shader(judging, fragment);
    verdict = verdict ? verdict : test_stencil(judging, face);
    verdict = verdict ? verdict : test_depth(judging, face, fragment->depth);
    if (!verdict && tests_early)
        verdict = test_shader(judging, fragment);
    return verdict ? verdict : write_fragment(judging, fragment);
}

static json_t *describe_fragment(const struct evidence *evidence, const struct fragment *fragment) {
    enum value_type type = fragment->is_discarded ? VALUE_VOID : evidence->output_type;
    return json_pack(
        "{s:o,s:o,s:b,s:o,s:o}", "primitive", describe_count(fragment->primitive), "instance",
        describe_count(fragment->instance), "front_facing", fragment->is_front, "output",
        type == VALUE_VOID
            ? json_null()
            : values_describe_color(&fragment->output, type == VALUE_FLOAT ? TEXEL_FLOAT
                                                       : type == VALUE_INT ? TEXEL_INT
                                                                           : TEXEL_UINT),
        "depth",
        fragment->is_discarded && evidence->traits->writes_depth ? json_null()
                                                                 : describe_float(fragment->depth));
}

/* Shaders run in any order, but GL tests and blends in that of the primitives. */
static int compare_order(const void *left, const void *right) {
    const struct fragment *a = left, *b = right;
    if (a->instance != b->instance)
        return a->instance < b->instance ? -1 : 1;
    if (a->primitive != b->primitive)
        return a->primitive < b->primitive ? -1 : 1;
    return a->arrival < b->arrival ? -1 : 1;
}

void fragments_judge(struct event *event, const struct evidence *evidence,
                     struct fragment *fragments, size_t count) {
    struct judging judging = {event,
                              evidence,
                              evidence->rules,
                              blend_describe(event),
                              event->before.depth,
                              .stencil = event->before.stencil};
    json_t *list = json_array();
    qsort(fragments, count, sizeof *fragments, compare_order);
    for (size_t i = 0; i < count; i++)
        judging.depth_candidates +=
            (!fragments[i].is_discarded || evidence->traits->tests_early) &&
            is_covering(evidence, &fragments[i]) &&
            !rules_cull(evidence->rules, evidence->primitive, fragments[i].is_front);
    event->fields = json_object();
    for (size_t i = 0; i < count; i++) {
        json_t *verdict = judge(&judging, &fragments[i]),
               *fragment = describe_fragment(evidence, &fragments[i]);
        /* The draw goes by the last of the fragments that got furthest. */
        if (!i || judging.outcome >= event->outcome) {
            event->outcome = judging.outcome;
            json_object_update(event->fields, verdict);
        }
        json_object_update_new(fragment, verdict);
        json_array_append_new(list, fragment);
    }
    json_object_set_new(event->fields, "fragments", list);
    json_object_set_new(event->fields, "blend", judging.blend);
}
