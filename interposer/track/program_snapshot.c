#include "interposer/track/program_snapshot.h"
#include "core/gl/subroutines.h"
#include "core/gl/program_interface.h"
#include "interposer/common/session.h"
#include <stdio.h>
#include <string.h>

struct visit {
    struct program_snapshot *snapshot;
    GLuint program;
    GLenum interface;
};

static void add_entry(const struct program_resource *resource, void *data) {
    const struct visit *visit = data;
    const struct uniform_type *type = uniform_type_find_even_wide(resource->type);
    struct snapshot_entry entry = {visit->interface, resource->type, resource->slot,
                                   .name = visit->snapshot->names.size};
    if (visit->interface == GL_UNIFORM && type)
        program_read_uniform(visit->program, resource->slot, type, entry.values);
    else if (visit->interface == GL_UNIFORM_BLOCK || visit->interface == GL_SHADER_STORAGE_BLOCK)
        entry.values[0] =
            program_block_get(visit->program, visit->interface, (GLuint)resource->slot).binding;
    /* A block of SPIR-V, whose binding cannot change. */
    if (!resource->name[0])
        return;
    bytes_append(&visit->snapshot->names, resource->name, strlen(resource->name) + 1);
    bytes_append(&visit->snapshot->entries, &entry, sizeof entry);
}

static void add_elements(const struct visit *visit, GLuint index,
                         struct program_resource *resource) {
    GLint values[2] = {-1, 1};
    size_t length = strcspn(resource->name, "[");
    gl.GetProgramResourceiv(visit->program, visit->interface, index, 2,
                            (GLenum[]){GL_LOCATION, GL_ARRAY_SIZE}, 2, NULL, values);
    for (GLint i = 0; values[0] >= 0 && i < (visit->interface == GL_PROGRAM_OUTPUT ? 1 : values[1]);
         i++) {
        if (i)
            snprintf(resource->name + length, sizeof resource->name - length, "[%d]", i);
        resource->slot = values[0] + i;
        add_entry(resource, (void *)visit);
    }
}

/* For the interfaces whose slots a program can use only in desktop OpenGL. */
static void add_resources(struct program_snapshot *snapshot, GLuint program, GLenum interface) {
    const struct subroutine_stage *stage = subroutine_stage_find(interface);
    struct visit visit = {snapshot, program, interface};
    struct program_resource resource = {.type = GL_NONE};
    GLint count = 0;
    if (gl_is_desktop())
        gl.GetProgramInterfaceiv(program, interface, GL_ACTIVE_RESOURCES, &count);
    for (GLuint i = 0; i < (GLuint)count; i++) {
        resource.name[0] = '\0';
        gl.GetProgramResourceName(program, interface, i, sizeof resource.name, NULL, resource.name);
        if (interface == GL_PROGRAM_OUTPUT || (stage && interface == stage->uniforms)) {
            add_elements(&visit, i, &resource);
            continue;
        }
        resource.slot =
            (GLint)(stage ? gl.GetSubroutineIndex(program, stage->stage, resource.name) : i);
        add_entry(&resource, &visit);
    }
}

static bool ends_with_fragments(GLuint program) {
    GLint count = 0, is_fragment = 0;
    if (gl_is_desktop())
        gl.GetProgramInterfaceiv(program, GL_PROGRAM_OUTPUT, GL_ACTIVE_RESOURCES, &count);
    if (count)
        gl.GetProgramResourceiv(program, GL_PROGRAM_OUTPUT, 0, 1,
                                &(GLenum){GL_REFERENCED_BY_FRAGMENT_SHADER}, 1, NULL, &is_fragment);
    return is_fragment;
}

static void add_members(struct program_snapshot *snapshot, GLuint program, GLenum interface) {
    char name[PROGRAM_NAME_MAX];
    for (GLint i = 0, count = block_member_count(program, interface); i < count; i++) {
        struct snapshot_member member = {interface, .name = snapshot->names.size};
        if (!block_member_get(program, interface, (GLuint)i, &member.layout, name))
            continue;
        bytes_append(&snapshot->names, name, strlen(name) + 1);
        bytes_append(&snapshot->members, &member, sizeof member);
    }
}

void program_snapshot_take(struct program_snapshot *snapshot, GLuint program) {
    *snapshot = (struct program_snapshot){0};
    program_visit_attributes(program, add_entry,
                             &(struct visit){snapshot, program, GL_PROGRAM_INPUT});
    if (ends_with_fragments(program))
        add_resources(snapshot, program, GL_PROGRAM_OUTPUT);
    program_visit_uniforms(program, add_entry, &(struct visit){snapshot, program, GL_UNIFORM});
    program_visit_blocks(program, add_entry, &(struct visit){snapshot, program, GL_UNIFORM_BLOCK});
    add_resources(snapshot, program, GL_SHADER_STORAGE_BLOCK);
    for (size_t i = 0; i < SUBROUTINE_STAGE_COUNT; i++) {
        add_resources(snapshot, program, subroutine_stages[i].functions);
        add_resources(snapshot, program, subroutine_stages[i].uniforms);
    }
    add_members(snapshot, program, GL_UNIFORM);
    add_members(snapshot, program, GL_BUFFER_VARIABLE);
    if (snapshot->entries.failed || snapshot->members.failed || snapshot->names.failed) {
        program_snapshot_finish(snapshot);
        session_abandon(SAW_NO_MEMORY);
    }
}

void program_snapshot_finish(struct program_snapshot *snapshot) {
    bytes_finish(&snapshot->entries);
    bytes_finish(&snapshot->members);
    bytes_finish(&snapshot->names);
}
