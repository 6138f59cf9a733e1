#include "replay/redraw/variant_desktop.h"
#include "core/base/text.h"
#include <stdio.h>

struct program_resource copying_rename(const struct copying *copying,
                                       const struct program_resource *resource) {
    struct program_resource copy = *resource;
    struct bytes name = {0};
    for (int i = 0; i < copying->owner; i++)
        text_append(&name, RENAMED_PREFIX);
    repair_rename(copying->renaming, resource->name, &name);
    snprintf(copy.name, sizeof copy.name, "%s", text_of(&name));
    bytes_finish(&name);
    return copy;
}

static GLuint count_resources(GLuint program, GLenum interface) {
    GLint count = 0;
    if (program && gl_is_desktop())
        gl.GetProgramInterfaceiv(program, interface, GL_ACTIVE_RESOURCES, &count);
    return (GLuint)count;
}

/* With that property as its `slot`. */
static struct program_resource read_resource(GLuint program, GLenum interface, GLuint index,
                                             GLenum property) {
    struct program_resource resource = {.slot = -1};
    gl.GetProgramResourceName(program, interface, index, sizeof resource.name, NULL, resource.name);
    if (property)
        gl.GetProgramResourceiv(program, interface, index, 1, &property, 1, NULL, &resource.slot);
    return resource;
}

void variant_visit_outputs(GLuint program, program_visitor visit, void *data) {
    for (GLuint i = 0; i < count_resources(program, GL_PROGRAM_OUTPUT); i++) {
        struct program_resource output = read_resource(program, GL_PROGRAM_OUTPUT, i, GL_LOCATION);
        GLint index = gl.GetFragDataIndex(program, output.name);
        output.name[strcspn(output.name, "[")] = '\0';
        output.type = (GLenum)index;
        if (output.slot >= 0 && index >= 0)
            visit(&output, data);
    }
}

void variant_bind_output(const struct program_resource *output, void *data) {
    const struct copying *copying = data;
    gl.BindFragDataLocationIndexed(copying->to, (GLuint)output->slot, output->type,
                                   copying_rename(copying, output).name);
}

void variant_copy_storage_bindings(const struct copying *copying) {
    const GLenum interface = GL_SHADER_STORAGE_BLOCK;
    for (GLuint i = 0; i < count_resources(copying->from, interface); i++) {
        struct program_resource block =
            read_resource(copying->from, interface, i, GL_BUFFER_BINDING);
        GLuint index = gl.GetProgramResourceIndex(copying->to, interface,
                                                  copying_rename(copying, &block).name);
        if (index != GL_INVALID_INDEX)
            gl.ShaderStorageBlockBinding(copying->to, index, (GLuint)block.slot);
    }
}

/* Both the uniforms and the functions can have other numbers in the variant. */
static void map_choices(const struct copying *copying, const struct subroutine_stage *stage,
                        const struct bytes *from, struct bytes *to) {
    for (GLuint i = 0; i < count_resources(copying->from, stage->uniforms); i++) {
        struct program_resource uniform =
            read_resource(copying->from, stage->uniforms, i, GL_ARRAY_SIZE);
        GLint first = gl.GetSubroutineUniformLocation(copying->from, stage->stage, uniform.name),
              moved = gl.GetSubroutineUniformLocation(copying->to, stage->stage, uniform.name);
        for (GLint k = 0; first >= 0 && moved >= 0 && k < uniform.slot &&
                          (size_t)first + (size_t)k < ARRAY_COUNT(GLuint, *from) &&
                          (size_t)moved + (size_t)k < ARRAY_COUNT(GLuint, *to);
             k++) {
            struct program_resource function = {.slot = -1};
            gl.GetActiveSubroutineName(copying->from, stage->stage,
                                       ARRAY_OF(GLuint, *from)[first + k], sizeof function.name,
                                       NULL, function.name);
            GLuint index = gl.GetSubroutineIndex(copying->to, stage->stage, function.name);
            if (index == GL_INVALID_INDEX)
                index = gl.GetSubroutineIndex(copying->to, stage->stage,
                                              copying_rename(copying, &function).name);
            /* A driver may have no name for an index that the shader states, which then stays. */
            ARRAY_OF(GLuint, *to)
            [moved + k] = index == GL_INVALID_INDEX ? ARRAY_OF(GLuint, *from)[first + k] : index;
        }
    }
}

void variant_choose_subroutines(const struct shaders *shaders, GLuint variant,
                                const struct subroutine_choices *chosen) {
    struct subroutine_choices own;
    if (!subroutines_get(&own))
        return;
    for (size_t i = 0; i < SUBROUTINE_STAGE_COUNT; i++) {
        int index = shaders_stage(shaders, subroutine_stages[i].stage);
        if (index >= 0 && own.indices[i].size)
            map_choices(&(struct copying){shaders->programs[shaders->owners[index]], variant,
                                          &shaders->renaming, 0},
                        &subroutine_stages[i], &chosen->indices[i], &own.indices[i]);
    }
    subroutines_set(&own);
    subroutines_finish(&own);
}
