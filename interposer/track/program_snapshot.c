#include "interposer/track/program_snapshot.h"
#include "core/gl/program_interface.h"
#include "interposer/common/session.h"
#include <string.h>

struct visit {
    struct program_snapshot *snapshot;
    GLuint program;
    GLenum interface;
};

static void add_entry(const struct program_resource *resource, void *data) {
    const struct visit *visit = data;
    const struct uniform_type *type = uniform_type_find(resource->type);
    struct snapshot_entry entry = {visit->interface, resource->type, resource->slot,
                                   .name = visit->snapshot->names.size};
    if (visit->interface == GL_UNIFORM && type)
        program_read_uniform(visit->program, resource->slot, type, entry.values);
    else if (visit->interface == GL_UNIFORM_BLOCK)
        entry.values[0] =
            program_block_get(visit->program, GL_UNIFORM_BLOCK, (GLuint)resource->slot).binding;
    bytes_append(&visit->snapshot->names, resource->name, strlen(resource->name) + 1);
    bytes_append(&visit->snapshot->entries, &entry, sizeof entry);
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
    program_visit_uniforms(program, add_entry, &(struct visit){snapshot, program, GL_UNIFORM});
    program_visit_blocks(program, add_entry, &(struct visit){snapshot, program, GL_UNIFORM_BLOCK});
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
