/* Such a call goes on after an object that it cannot bind, so the bindings are read back. */
#include "interposer/record/multi_bind.h"
#include "core/api/texture_target.h"
#include "core/gl/buffer.h"
#include "core/gl/texture_state.h"
#include "core/gl/vertex_input.h"
#include "emit.h"
#include "interposer/common/quiet.h"
#include "interposer/common/session.h"
#include "interposer/record/recorder.h"
#include "interposer/record/selection.h"
#include "interposer/save/save.h"

/* More than any driver has of one kind of binding. */
#define MAX_BINDINGS 512

struct bindings_run {
    enum call_id twin;
    GLenum target; /* of buffers */
    GLuint first, count;
    const GLuint *names;
    /* For each unit that gets no texture, a bit for each target that had one. */
    uint16_t emptied[MAX_BINDINGS];
};

static GLenum limit_of(const struct bindings_run *run) {
    for (size_t i = 0; run->target && i < INDEXED_TARGET_COUNT; i++) {
        if (indexed_targets[i].target == run->target)
            return indexed_targets[i].limit;
    }
    return run->target                            ? GL_NONE
           : run->twin == CALL_glBindImageTexture ? GL_MAX_IMAGE_UNITS
           : run->twin == CALL_glBindVertexBuffer ? GL_MAX_VERTEX_ATTRIB_BINDINGS
                                                  : GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS;
}

static GLuint name_at(const struct bindings_run *run, GLuint i) {
    return run->names ? run->names[i] : 0;
}

static void note_emptied(struct bindings_run *run) {
    GLenum active = (GLenum)gl_integer(GL_ACTIVE_TEXTURE);
    for (GLuint i = 0; i < run->count; i++) {
        run->emptied[i] = 0;
        if (name_at(run, i))
            continue;
        gl.ActiveTexture(GL_TEXTURE0 + run->first + i);
        for (size_t t = 0; t < TEXTURE_TARGET_COUNT; t++)
            run->emptied[i] |= (uint16_t)((gl_integer(texture_targets[t].binding) != 0) << t);
    }
    gl.ActiveTexture(active);
}

static void write_units(const struct bindings_run *run) {
    GLenum active = (GLenum)gl_integer(GL_ACTIVE_TEXTURE), written = active;
    for (GLuint i = 0; i < run->count; i++) {
        GLenum unit = GL_TEXTURE0 + run->first + i;
        gl.ActiveTexture(unit);
        if (run->twin == CALL_glBindSampler)
            selection_write(
                &STEP(glBindSampler, {run->first + i}, {(GLuint)gl_integer(GL_SAMPLER_BINDING)}));
        GLenum own =
            run->twin == CALL_glBindTexture ? selection_texture_target(name_at(run, i)) : 0;
        for (size_t t = 0; run->twin == CALL_glBindTexture && t < TEXTURE_TARGET_COUNT; t++) {
            if (texture_targets[t].target != own && !(run->emptied[i] >> t & 1))
                continue;
            if (written != unit)
                emit_glActiveTexture(written = unit);
            selection_write(&STEP(glBindTexture, {texture_targets[t].target},
                                  {(GLuint)gl_integer(texture_targets[t].binding)}));
        }
    }
    gl.ActiveTexture(active);
    if (written != active)
        emit_glActiveTexture(active);
}

static struct call binding_at(const struct bindings_run *run, GLuint index) {
    if (run->twin == CALL_glBindImageTexture) {
        struct image_unit image = image_unit_get(index);
        return STEP(glBindImageTexture, {index}, {image.name}, {.i = image.level},
                    {image.is_layered}, {.i = image.layer}, {image.access}, {image.format});
    }
    if (run->twin == CALL_glBindVertexBuffer) {
        struct vertex_binding binding = vertex_binding_get(index);
        return STEP(glBindVertexBuffer, {index}, {binding.buffer}, {.i = binding.offset},
                    {.i = binding.stride});
    }
    struct indexed_buffer buffer = indexed_buffer_get(run->target, index);
    return buffer.size ? STEP(glBindBufferRange, {run->target}, {index}, {buffer.name},
                              {.i = buffer.start}, {.i = buffer.size})
                       : STEP(glBindBufferBase, {run->target}, {index}, {buffer.name});
}

static void write_bindings(const struct bindings_run *run) {
    if (run->twin == CALL_glBindTexture || run->twin == CALL_glBindSampler) {
        write_units(run);
        return;
    }
    for (GLuint i = 0; i < run->count; i++) {
        struct call binding = binding_at(run, run->first + i);
        selection_write(&binding);
    }
    /* The twin sets the plain binding too. */
    if (run->target)
        selection_write(&STEP(glBindBuffer, {run->target},
                              {(GLuint)gl_integer(gl_buffer_binding(run->target))}));
}

/* Beforehand, so that nothing comes between the call and its bindings. */
static void save_objects(const struct bindings_run *run) {
    struct call twin = {.info = &call_table[run->twin]};
    for (GLuint i = 0; i < run->count; i++) {
        for (int arg = 0; arg < twin.info->arg_count; arg++)
            twin.args[arg].u = name_at(run, i);
        save_named_objects(&twin);
    }
}

void multi_bind_record(struct call *call, int first_arg) {
    const union value *args = call->args + first_arg;
    bool is_single = call->info->id == CALL_glBindTextureUnit;
    GLuint single = (GLuint)args[1].u;
    uint32_t epoch = session.epoch;
    struct bindings_run run = {.twin = named_calls[call->info->id].twin};
    if (run.twin == CALL_glBindBufferBase || run.twin == CALL_glBindBufferRange)
        run.target = (GLenum)(args++)->u;
    run.first = (GLuint)args[0].u;
    run.names = is_single ? &single : args[2].p;
    int64_t count = is_single ? 1 : args[1].i;
    quiet_begin();
    if (count > 0 && count <= MAX_BINDINGS && run.first + count <= gl_integer(limit_of(&run)))
        run.count = (GLuint)count;
    if (run.twin == CALL_glBindTexture)
        note_emptied(&run);
    quiet_end();
    save_objects(&run);
    recorder_record(call);
    if (!run.count || !session.is_recording || session.epoch != epoch)
        return;
    quiet_begin();
    write_bindings(&run);
    quiet_end();
}
