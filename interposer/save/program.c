/* Saves programs and pipelines. */
#include "core/gl/program_interface.h"
#include "core/gl/subroutines.h"
#include "core/format/record.h"
#include "interposer/save/objects.h"
#include "interposer/track/programs.h"
#include <stdlib.h>
#include <string.h>

#define MAX_VARYINGS 256

static const struct source *compiled_source(GLuint shader) {
    return map_get_pointer(&this_thread.context->group->shaders, shader);
}

/* Attributes come first: to move one, replay must link again. */
static void emit_interface(GLuint program, const struct program_snapshot *snapshot) {
    emit_jgfxLinked(program);
    EACH_OF (const struct snapshot_entry, entry, snapshot->entries)
        emit_jgfxInterface(program, entry->interface, entry->slot,
                           (const char *)snapshot->names.data + entry->name);
    for (size_t i = 0; i < snapshot->members.size / sizeof(struct snapshot_member); i++) {
        const struct snapshot_member *member =
            (const struct snapshot_member *)snapshot->members.data + i;
        const struct block_member *layout = &member->layout;
        emit_jgfxBlockMember(program, member->interface,
                             (const char *)snapshot->names.data + member->name, layout->offset,
                             layout->array_size, layout->array_stride, layout->matrix_stride,
                             layout->is_row_major != 0, layout->outer_size, layout->outer_stride);
    }
}

void save_interface(GLuint program) {
    struct program_snapshot snapshot;
    quiet_begin();
    if (gl_program_parameter(program, GL_LINK_STATUS)) {
        program_snapshot_take(&snapshot, program);
        emit_interface(program, &snapshot);
        program_snapshot_finish(&snapshot);
    }
    quiet_end();
}

static void emit_uniform_value(GLuint program, const struct snapshot_entry *uniform) {
    static const GLuint zeros[UNIFORM_MAX_WORDS];
    const struct uniform_type *type = uniform_type_find_even_wide(uniform->type);
    if (!type)
        stream_object_notice(NOTICE_STATE_LOST, OBJECT_PROGRAM, program);
    /* Numbers start at 0, unless desktop GLSL gives them a value. A sampler's unit need not. */
    if (!type || !uniform_type_is_settable(type) ||
        (!type->texture_target && !gl_is_desktop() &&
         memcmp(uniform->values, zeros, sizeof zeros) == 0))
        return;
    struct call call = {.info = &call_table[type->setter],
                        .args = {{.u = program}, {.i = uniform->slot}, {.i = 1}}};
    call.args[call.info->arg_count - 1].p = (void *)uniform->values;
    emit_call(&call);
}

static void emit_values(GLuint program, const struct program_snapshot *snapshot) {
    EACH_OF (const struct snapshot_entry, entry, snapshot->entries) {
        if (entry->interface == GL_UNIFORM)
            emit_uniform_value(program, entry);
        else if (entry->interface == GL_UNIFORM_BLOCK)
            emit_glUniformBlockBinding(program, (GLuint)entry->slot, entry->values[0]);
        else if (entry->interface == GL_SHADER_STORAGE_BLOCK)
            emit_glShaderStorageBlockBinding(program, (GLuint)entry->slot, entry->values[0]);
    }
}

static void emit_name_bindings(GLuint name, const struct tracked_program *program, bool linked) {
    for (const struct name_binding *binding = program->bindings; binding; binding = binding->next) {
        if (binding->is_linked == linked && binding->is_output)
            emit_glBindFragDataLocationIndexedEXT(name, binding->location, binding->index,
                                                  binding->name);
        else if (binding->is_linked == linked)
            emit_glBindAttribLocation(name, binding->location, binding->name);
    }
}

static void emit_linked_varyings(GLuint program) {
    GLint count = gl_program_parameter(program, GL_TRANSFORM_FEEDBACK_VARYINGS);
    GLint room = gl_program_parameter(program, GL_TRANSFORM_FEEDBACK_VARYING_MAX_LENGTH);
    char *text = count > 0 && count <= MAX_VARYINGS
                     ? tracker_allocate((size_t)count * (size_t)room + 1)
                     : NULL;
    const char *names[MAX_VARYINGS];
    if (!text)
        return;
    for (GLint i = 0; i < count; i++) {
        GLsizei size;
        GLenum type;
        gl.GetTransformFeedbackVarying(program, (GLuint)i, room, NULL, &size, &type,
                                       text + i * room);
        names[i] = text + i * room;
    }
    emit_glTransformFeedbackVaryings(
        program, count, names,
        (GLenum)gl_program_parameter(program, GL_TRANSFORM_FEEDBACK_BUFFER_MODE));
    free(text);
}

static void emit_next_varyings(GLuint name, const struct tracked_program *program) {
    const char *names[MAX_VARYINGS];
    GLsizei count = 0;
    GLint length;
    if (!program->varying_mode)
        return;
    struct cursor joined = {program->varyings.data, program->varyings.data + program->varyings.size,
                            false};
    while (count < MAX_VARYINGS && (names[count] = record_next_string(&joined, &length)))
        count++;
    emit_glTransformFeedbackVaryings(name, count, names, program->varying_mode);
}

struct attached {
    GLuint shaders[MAX_SHADERS];
    GLsizei count;
};

/* The attached shader if it still holds what was linked, else a stand-in. */
static GLuint shader_for(const struct source *source, const struct attached *attached) {
    for (GLsizei i = 0; i < attached->count; i++) {
        if (compiled_source(attached->shaders[i]) == source)
            return attached->shaders[i];
    }
    GLuint stand_in = save_spare_name();
    emit_glCreateShader(source->stage, stand_in);
    save_compile(stand_in, source);
    return stand_in;
}

static void emit_link(GLuint name, const struct link *link, const struct program_snapshot *snapshot,
                      const struct attached *attached) {
    GLuint shaders[MAX_SHADERS];
    if (!link->source_count)
        stream_object_notice(NOTICE_NO_SOURCE, OBJECT_PROGRAM, name);
    if (link->is_separable)
        emit_glProgramParameteri(name, GL_PROGRAM_SEPARABLE, GL_TRUE);
    for (int i = 0; i < link->source_count; i++)
        emit_glAttachShader(name, shaders[i] = shader_for(link->sources[i], attached));
    /* SPIR-V says in the shader what it records. */
    if (!link->source_count || !link->sources[0]->is_spirv)
        emit_linked_varyings(name);
    if (link->binary_format)
        emit_glProgramBinary(name, link->binary_format, link->binary.data,
                             (GLsizei)link->binary.size);
    else
        emit_glLinkProgram(name);
    emit_interface(name, snapshot);
    emit_values(name, snapshot);
    for (int i = 0; i < link->source_count; i++)
        emit_glDetachShader(name, shaders[i]);
}

void save_program(GLuint name) {
    static const struct tracked_program untracked;
    const struct tracked_program *program =
        map_get_pointer(&this_thread.context->group->programs, name);
    struct attached attached = {0};
    struct bindings bindings;
    if (!program)
        program = &untracked;
    gl.GetAttachedShaders(name, MAX_SHADERS, &attached.count, attached.shaders);
    for (GLsizei i = 0; i < attached.count; i++)
        save_object(OBJECT_SHADER, attached.shaders[i]);
    save_begin(&bindings, OBJECT_PROGRAM, name);
    emit_glCreateProgram(name);
    emit_name_bindings(name, program, true);
    if (gl_program_parameter(name, GL_LINK_STATUS)) {
        struct program_snapshot snapshot;
        program_snapshot_take(&snapshot, name);
        emit_link(name, &program->latest, &snapshot, &attached);
        program_snapshot_finish(&snapshot);
    } else if ((GLuint)gl_integer(GL_CURRENT_PROGRAM) == name) {
        /* Its link failed while it was in use, so the old code still runs. */
        emit_link(name, &program->last_good, &program->last_good.snapshot, &attached);
    }
    /* What the next link will take. */
    for (GLsizei i = 0; i < attached.count; i++)
        emit_glAttachShader(name, attached.shaders[i]);
    emit_name_bindings(name, program, false);
    emit_next_varyings(name, program);
    if (program->wants_separable != program->latest.is_separable ||
        (program->wants_separable && !gl_program_parameter(name, GL_LINK_STATUS)))
        emit_glProgramParameteri(name, GL_PROGRAM_SEPARABLE, program->wants_separable);
    save_label(OBJECT_PROGRAM, name);
    save_end(&bindings);
}

void save_subroutines(void) {
    struct subroutine_choices choices;
    subroutines_get(&choices);
    for (size_t i = 0; i < SUBROUTINE_STAGE_COUNT; i++) {
        if (choices.indices[i].size)
            emit_glUniformSubroutinesuiv(subroutine_stages[i].stage,
                                         (GLsizei)ARRAY_COUNT(GLuint, choices.indices[i]),
                                         ARRAY_OF(GLuint, choices.indices[i]));
    }
    subroutines_finish(&choices);
}

void save_pipeline(GLuint name) {
    static const GLenum stages[][2] = {
        {GL_VERTEX_SHADER, GL_VERTEX_SHADER_BIT},
        {GL_TESS_CONTROL_SHADER, GL_TESS_CONTROL_SHADER_BIT},
        {GL_TESS_EVALUATION_SHADER, GL_TESS_EVALUATION_SHADER_BIT},
        {GL_GEOMETRY_SHADER, GL_GEOMETRY_SHADER_BIT},
        {GL_FRAGMENT_SHADER, GL_FRAGMENT_SHADER_BIT},
        {GL_COMPUTE_SHADER, GL_COMPUTE_SHADER_BIT},
        {GL_ACTIVE_PROGRAM, 0},
    };
    GLint programs[COUNT_OF(stages)] = {0};
    struct bindings bindings;
    for (size_t i = 0; i < COUNT_OF(stages); i++) {
        gl.GetProgramPipelineiv(name, stages[i][0], &programs[i]);
        save_object(OBJECT_PROGRAM, (GLuint)programs[i]);
    }
    save_begin(&bindings, OBJECT_PIPELINE, name);
    for (size_t i = 0; i < COUNT_OF(stages); i++) {
        if (stages[i][1] && programs[i])
            emit_glUseProgramStages(name, stages[i][1], (GLuint)programs[i]);
        else if (!stages[i][1])
            emit_glActiveShaderProgram(name, (GLuint)programs[i]);
    }
    save_label(OBJECT_PIPELINE, name);
    save_end(&bindings);
}
