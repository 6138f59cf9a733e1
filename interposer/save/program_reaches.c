#include "interposer/save/program_reaches.h"
#include "core/api/effects.h"
#include "interposer/save/block_writes.h"
#include "interposer/track/programs.h"
#include "interposer/track/tracker.h"

#define MAX_KEPT 4096

static struct map *reaches(void) {
    return &this_thread.context->group->program_reaches;
}

static bool is_read_only(GLuint name, GLuint index) {
    const struct tracked_program *program =
        map_get_pointer(&this_thread.context->group->programs, name);
    bool is_declared = false;
    char block[256] = "";
    gl.GetProgramResourceName(name, GL_SHADER_STORAGE_BLOCK, index, sizeof block, NULL, block);
    block[strcspn(block, "[")] = '\0';
    for (int i = 0; program && i < program->latest.source_count; i++) {
        const struct source *source = program->latest.sources[i];
        if (source->is_spirv || source->string_count ||
            block_may_be_written(source->text, block, &is_declared))
            return false;
    }
    return is_declared;
}

static void add_texture(const struct program_resource *uniform, void *list) {
    struct texture_uniform texture = {uniform->slot, uniform_type_find(uniform->type)};
    if (texture.type && texture.type->texture_target)
        bytes_append(list, &texture, sizeof texture);
}

static struct program_reach *ask(GLuint program) {
    static const GLenum interfaces[BLOCK_KIND_COUNT] = {GL_UNIFORM_BLOCK, GL_SHADER_STORAGE_BLOCK,
                                                        GL_ATOMIC_COUNTER_BUFFER};
    struct bytes textures = {0};
    program_visit_uniforms(program, add_texture, &textures);
    size_t size = sizeof(struct program_reach) + textures.size;
    struct program_reach *reach =
        !textures.failed && budget_has_room(BUDGET_OBJECTS, size + ((size_t)1 << 20))
            ? tracker_allocate(size)
            : NULL;
    for (int kind = 0; reach && kind < BLOCK_KIND_COUNT; kind++)
        gl.GetProgramInterfaceiv(program, interfaces[kind], GL_ACTIVE_RESOURCES,
                                 &reach->block_counts[kind]);
    for (GLint i = 0; reach && i < reach->block_counts[BLOCK_STORAGE] && i < 64; i++)
        reach->read_only_blocks |= (uint64_t)is_read_only(program, (GLuint)i) << i;
    if (reach && (reach->texture_count = ARRAY_COUNT(struct texture_uniform, textures)))
        memcpy(reach->textures, textures.data, textures.size);
    bytes_finish(&textures);
    gl_take_error();
    return reach;
}

const struct program_reach *program_reach_get(GLuint program) {
    /* After a failed link the old code still runs, but can no longer be asked about. */
    if (!map_get(reaches(), program) && gl_program_parameter(program, GL_LINK_STATUS)) {
        if (reaches()->count >= MAX_KEPT)
            tracker_finish_owned(reaches());
        tracker_put_owned(reaches(), program, ask(program));
    }
    return map_get_pointer(reaches(), program);
}

void program_reaches_follow(const struct call *call) {
    if (!reaches()->count)
        return;
    if (call->info->result->object == OBJECT_PROGRAM)
        tracker_put_owned(reaches(), call->result.u, NULL);
    else if (call_changes(call->info, PIECE_BIT(EXECUTABLE)))
        tracker_put_owned(reaches(), call->args[0].u, NULL);
}
