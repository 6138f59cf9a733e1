/* Runs the probing shaders, and tells which of their records lies on top. */
#include "replay/analysis/probe/probe.h"
#include "replay/redraw/stand_ins.h"

static size_t record_size(const struct probe *probe) {
    return sizeof(struct record) + probe->slot_room * sizeof(union slot);
}

bool probe_run(struct probe *probe, int vertex, int instance) {
    int64_t turn = query_number(probe->workspace, "turn", 0);
    const GLint ask[8] = {turn < INT32_MAX ? (GLint)turn : INT32_MAX,
                          (GLint)probe->slot_room,
                          (GLint)probe->room,
                          0,
                          vertex,
                          instance};
    size_t words = (sizeof(struct tally) + probe->room * record_size(probe)) / sizeof(GLuint);
    struct trial_storage storage;
    /* Each run starts from the storage that the draw really had. */
    if (probe->results.size && probe->traits.stores) {
        stand_ins_unbind(&probe->trial.stand_ins);
        probe->trial.stand_ins = (struct bytes){0};
        stand_ins_bind(&probe->trial.stand_ins, probe->trial.call);
    }
    gl.Uniform4iv(gl.GetUniformLocation(probe->variant.program, "jgfx_ask"), 2, ask);
    if (!trial_storage_bind(&storage, probe->binding, 0, words))
        return false;
    gl_take_error();
    trial_run(&probe->trial);
    GLenum error = gl_take_error();
    trial_storage_unbind(&storage);
    if (!trial_take_words(storage.buffer, words, &probe->results) || error)
        return query_fail(probe->workspace,
                          "this driver would not run the draw with a probe in it.");
    return true;
}

const struct tally *probe_tally(const struct probe *probe) {
    return (const struct tally *)probe->results.data;
}

const struct record *probe_record(const struct probe *probe, size_t index) {
    return (const struct record *)(probe->results.data + sizeof(struct tally) +
                                   index * record_size(probe));
}

/* Where the primitives have no numbers, the depth keeps the order the same from run to run. */
int record_compare(const void *left, const void *right) {
    const struct record *a = *(const struct record *const *)left,
                        *b = *(const struct record *const *)right;
    if (a->instance != b->instance)
        return a->instance < b->instance ? -1 : 1;
    if (a->primitive != b->primitive)
        return a->primitive < b->primitive ? -1 : 1;
    if (a->depth != b->depth)
        return a->depth > b->depth ? -1 : 1;
    return (a > b) - (a < b);
}

bool record_hides(const struct rules *rules, const struct record *record,
                  const struct record *other) {
    if ((record->flags ^ other->flags) & RECORD_DISCARDED)
        return other->flags & RECORD_DISCARDED;
    bool is_later = record_compare(&record, &other) > 0;
    const struct record *later = is_later ? record : other, *earlier = is_later ? other : record;
    bool later_passes = !rules->is_on[RULE_DEPTH] || !rules->writes_depth ||
                        rules_compare(rules->depth_function, later->depth, earlier->depth);
    return is_later == later_passes;
}

static void clip(GLint *start, GLint *size, GLint limit_start, GLint limit_size) {
    int64_t end = *start + *size, limit_end = (int64_t)limit_start + limit_size;
    *start = *start > limit_start ? *start : limit_start;
    end = end < limit_end ? end : limit_end;
    *size = end > *start ? (GLint)(end - *start) : 0;
}

void probe_limit(const struct probe *probe, struct box box) {
    const struct rules *rules = &probe->trial.rules;
    if (rules->is_on[RULE_SCISSOR]) {
        clip(&box.x, &box.width, rules->scissor.x, rules->scissor.width);
        clip(&box.y, &box.height, rules->scissor.y, rules->scissor.height);
    }
    if (rules->is_on[RULE_CULLING])
        gl.Enable(GL_CULL_FACE);
    if (rules->is_on[RULE_RASTERIZER_DISCARD])
        gl.Enable(GL_RASTERIZER_DISCARD);
    gl.Enable(GL_SCISSOR_TEST);
    gl.Scissor(box.x, box.y, box.width, box.height);
}
