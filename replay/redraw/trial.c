#include "replay/redraw/trial.h"
#include "core/gl/buffer.h"
#include "replay/redraw/stand_ins.h"
#include <stdlib.h>
#include <string.h>

static const GLenum occlusion_targets[] = {GL_ANY_SAMPLES_PASSED,
                                           GL_ANY_SAMPLES_PASSED_CONSERVATIVE};

/* glScissor and glEnable set every viewport's, where there are several. */
static void save_scissors(struct trial *trial) {
    int count = gl_integer(GL_MAX_VIEWPORTS_OES);
    trial->viewport_count = count < TRIAL_MAX_VIEWPORTS ? count : TRIAL_MAX_VIEWPORTS;
    for (int i = 0; i < trial->viewport_count; i++) {
        gl.GetIntegeri_v(GL_SCISSOR_BOX, (GLuint)i, trial->scissors[i].box);
        trial->scissors[i].is_on = gl.IsEnabledi(GL_SCISSOR_TEST, (GLuint)i);
    }
}

static void restore_scissors(const struct trial *trial) {
    struct box box = trial->rules.scissor;
    gl.Scissor(box.x, box.y, box.width, box.height);
    for (int i = 1; i < trial->viewport_count; i++) {
        if (memcmp(trial->scissors[i].box, trial->scissors[0].box, sizeof(GLint[4])) != 0)
            ((PFNGLSCISSORINDEXEDVOESPROC)player_host(trial->player)
                 ->lookup("glScissorIndexedvOES"))((GLuint)i, trial->scissors[i].box);
        if (trial->scissors[i].is_on != trial->scissors[0].is_on)
            (trial->scissors[i].is_on ? gl.Enablei : gl.Disablei)(GL_SCISSOR_TEST, (GLuint)i);
    }
}

void trial_begin(struct trial *trial, bool has_side_effects) {
    rules_read(&trial->rules);
    save_scissors(trial);
    trial->stand_ins = (struct bytes){0};
    trial->paused_feedback = gl_feedback_is_recording();
    if (trial->paused_feedback)
        gl.PauseTransformFeedback();
    /* Replay never reads the results of the program's queries, so they can start again. */
    for (size_t i = 0; i < COUNT_OF(occlusion_targets); i++) {
        GLint query = 0;
        gl.GetQueryiv(occlusion_targets[i], GL_CURRENT_QUERY, &query);
        if ((trial->paused_queries[i] = (GLuint)query))
            gl.EndQuery(occlusion_targets[i]);
    }
    if (has_side_effects)
        stand_ins_bind(&trial->stand_ins, trial->call);
    for (int i = 0; i < RULE_COUNT; i++)
        gl.Disable(rule_switches[i]);
    gl.ColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    gl.DepthMask(GL_FALSE);
    gl.StencilOp(GL_KEEP, GL_KEEP, GL_KEEP);
    gl_take_error();
}

void trial_end(struct trial *trial) {
    const struct rules *rules = &trial->rules;
    for (int i = 0; i < RULE_COUNT; i++)
        gl_set_enabled(rule_switches[i], rules->is_on[i]);
    restore_scissors(trial);
    for (int i = 0; i < rules->buffer_count; i++) {
        const GLboolean *mask = rules->color_masks[i];
        gl.ColorMaski((GLuint)i, mask[0], mask[1], mask[2], mask[3]);
    }
    for (int i = 0; i < 2; i++)
        gl.StencilOpSeparate(i ? GL_BACK : GL_FRONT, rules->stencil[i].on_fail,
                             rules->stencil[i].on_depth_fail, rules->stencil[i].on_pass);
    gl.DepthMask(rules->writes_depth);
    gl.SampleMaski(0, rules->sample_mask);
    for (size_t i = 0; i < COUNT_OF(occlusion_targets); i++) {
        if (trial->paused_queries[i])
            gl.BeginQuery(occlusion_targets[i], trial->paused_queries[i]);
    }
    stand_ins_unbind(&trial->stand_ins);
    if (trial->paused_feedback)
        gl.ResumeTransformFeedback();
    gl_take_error();
}

void trial_apply_rule(const struct trial *trial, enum rule rule) {
    gl_set_enabled(rule_switches[rule], trial->rules.is_on[rule]);
}

void trial_limit_to_pixel(int x, int y) {
    gl.Enable(GL_SCISSOR_TEST);
    gl.Scissor(x, y, 1, 1);
}

GLuint trial_run_counted(const struct trial *trial) {
    GLuint query;
    gl.GenQueries(1, &query);
    gl.BeginQuery(GL_ANY_SAMPLES_PASSED, query);
    trial_run(trial);
    gl.EndQuery(GL_ANY_SAMPLES_PASSED);
    return query;
}

bool trial_take_result(GLuint query) {
    GLuint has_passed = GL_TRUE;
    gl.GetQueryObjectuiv(query, GL_QUERY_RESULT, &has_passed);
    gl.DeleteQueries(1, &query);
    return has_passed;
}

GLuint trial_free_binding(void) {
    GLuint count = (GLuint)gl_integer(GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS);
    for (GLuint binding = count; binding--;) {
        if (!gl_indexed_integer(GL_SHADER_STORAGE_BUFFER_BINDING, binding))
            return binding;
    }
    return count - 1;
}

bool trial_storage_bind(struct trial_storage *storage, GLuint binding, GLuint buffer,
                        size_t words) {
    const GLenum target = GL_SHADER_STORAGE_BUFFER;
    struct indexed_buffer displaced = indexed_buffer_get(target, binding);
    void *zeros = buffer ? NULL : calloc(words, sizeof(GLuint));
    if (!buffer && !zeros)
        return false;
    *storage =
        (struct trial_storage){buffer,          binding,
                               displaced.name,  (GLuint)gl_integer(gl_buffer_binding(target)),
                               displaced.start, displaced.size};
    if (zeros)
        gl.GenBuffers(1, &storage->buffer);
    gl.BindBufferBase(target, binding, storage->buffer);
    if (zeros)
        gl.BufferData(target, (GLsizeiptr)(words * sizeof(GLuint)), zeros, GL_STREAM_READ);
    free(zeros);
    return true;
}

void trial_storage_unbind(const struct trial_storage *storage) {
    gl.MemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT | GL_SHADER_STORAGE_BARRIER_BIT);
    indexed_buffer_bind(GL_SHADER_STORAGE_BUFFER, storage->binding,
                        (struct indexed_buffer){storage->displaced, storage->displaced_start,
                                                storage->displaced_size});
    gl.BindBuffer(GL_SHADER_STORAGE_BUFFER, storage->plain);
}

bool trial_take_words(GLuint buffer, size_t words, struct bytes *contents) {
    GLuint bound = (GLuint)gl_integer(GL_COPY_READ_BUFFER_BINDING);
    gl.BindBuffer(GL_COPY_READ_BUFFER, buffer);
    bool was_read = buffer_read(GL_COPY_READ_BUFFER, 0, words * sizeof(GLuint), contents);
    gl.BindBuffer(GL_COPY_READ_BUFFER, bound);
    gl.DeleteBuffers(1, &buffer);
    return was_read;
}
