#include "replay/player/state/name_tables.h"
#include "core/base/text.h"
#include "replay/glsl/repair.h"
#include <stdlib.h>
#include <string.h>

struct name_table *names_table(struct player *player, enum object_kind kind) {
    return object_is_shared(kind) ? &player->context->group->names : &player->context->names;
}

uint64_t names_find(struct player *player, enum object_kind kind, uint64_t name) {
    /* A name with high bits could pass for another kind's key,
     * and a number for a sync's address. */
    return name >> 56 ? 0 : map_get(&names_table(player, kind)->to_host, object_key(kind, name));
}

const struct map *names_all(struct player *player, enum object_kind kind) {
    return &names_table(player, kind)->to_host;
}

void names_set(struct player *player, enum object_kind kind, uint64_t name, uint64_t host_name) {
    struct name_table *table = names_table(player, kind);
    if (!name || name >> 56)
        return;
    player->hooks->note_name(player, kind, name, host_name);
    map_put(&table->to_host, object_key(kind, name), host_name);
    if (host_name && kind != OBJECT_SYNC)
        map_put(&table->to_capture, object_key(kind, host_name), name);
}

GLuint names_get(struct player *player, enum object_kind kind, GLuint name) {
    void (*const generators[OBJECT_KIND_COUNT])(GLsizei, GLuint *) = {
        [OBJECT_BUFFER] = gl.GenBuffers,
        [OBJECT_TEXTURE] = gl.GenTextures,
        [OBJECT_RENDERBUFFER] = gl.GenRenderbuffers,
        [OBJECT_SAMPLER] = gl.GenSamplers,
        [OBJECT_FRAMEBUFFER] = gl.GenFramebuffers,
        [OBJECT_VERTEX_ARRAY] = gl.GenVertexArrays,
        [OBJECT_FEEDBACK] = gl.GenTransformFeedbacks,
        [OBJECT_PIPELINE] = gl.GenProgramPipelines,
        [OBJECT_QUERY] = gl.GenQueries,
    };
    GLuint host_name = (GLuint)names_find(player, kind, name);
    if (name && !host_name && generators[kind]) {
        generators[kind](1, &host_name);
        names_set(player, kind, name, host_name);
    }
    return host_name;
}

GLuint names_in_capture(struct player *player, enum object_kind kind, GLuint host_name) {
    return (GLuint)map_get(&names_table(player, kind)->to_capture, object_key(kind, host_name));
}

void names_finish(struct name_table *table) {
    map_finish(&table->to_host);
    map_finish(&table->to_capture);
}

struct linked_program *names_linked_program(struct player *player, GLuint program) {
    return map_get_pointer(&player->context->group->programs, program);
}

struct linked_program *names_add_program(struct player *player, GLuint name) {
    struct linked_program *program = names_linked_program(player, name);
    if (!program && (program = calloc(1, sizeof *program)) &&
        !map_put_pointer(&player->context->group->programs, name, program)) {
        free(program);
        return NULL;
    }
    return program;
}

/* A program that is in use outlives a link that fails. */
static void follow_link(struct player *player, GLuint name, struct link_inputs inputs) {
    struct linked_program *program = names_add_program(player, name);
    if (!program)
        return;
    program->attempted = inputs;
    if (gl_program_parameter(name, GL_LINK_STATUS)) {
        program->running = inputs;
        program->repair = NULL;
    }
}

static struct link_inputs attached_inputs(struct player *player, GLuint name) {
    struct link_inputs inputs = {0};
    GLuint shaders[COUNT_OF(inputs.stages)];
    /* Better none than a part that passes for the whole. */
    if ((size_t)gl_program_parameter(name, GL_ATTACHED_SHADERS) <= COUNT_OF(shaders))
        gl.GetAttachedShaders(name, COUNT_OF(shaders), &inputs.count, shaders);
    for (GLsizei i = 0; i < inputs.count; i++)
        inputs.stages[i] = (struct linked_stage){
            (GLenum)gl_shader_parameter(shaders[i], GL_SHADER_TYPE),
            (uint32_t)map_get(&player->context->group->compiled_calls, shaders[i]) - 1};
    return inputs;
}

/* No repair is known yet, so the output is also bound under the name that one would give it. */
static void bind_renamed_output(struct player *player, struct call call) {
    const struct call_info *info = &call_table[call.info->canonical];
    struct bytes name = {0};
    text_append(&name, RENAMED_PREFIX "%s", (const char *)call.args[info->arg_count - 1].p);
    call.args[info->arg_count - 1].p = (void *)text_of(&name);
    api_function bind = player->host->lookup(info->name);
    if (bind)
        info->invoke(bind, &call);
    bytes_finish(&name);
}

void names_follow_program_call(struct player *player, const struct call *call) {
    struct player_group *group = player->context->group;
    struct linked_program *program;
    GLuint name = (GLuint)call->args[0].u;
    switch (call->info->canonical) {
    case CALL_glShaderSource:
        map_put(&group->source_calls, name, player->position + 1);
        break;
    case CALL_glCompileShader:
    case CALL_glCompileShaderIncludeARB:
        map_put(&group->compiled_calls, name, map_get(&group->source_calls, name));
        break;
    case CALL_glSpecializeShader:
        map_put(&group->compiled_calls, name, 0);
        break;
    case CALL_glTransformFeedbackVaryings:
        if ((program = names_add_program(player, name)))
            program->varyings_call = player->position + 1;
        break;
    case CALL_glBindFragDataLocationEXT:
    case CALL_glBindFragDataLocationIndexedEXT:
        if (!gl_is_desktop())
            bind_renamed_output(player, *call);
        break;
    case CALL_glLinkProgram:
        follow_link(player, name, attached_inputs(player, name));
        break;
    case CALL_glProgramBinary:
        follow_link(player, name, (struct link_inputs){0});
        break;
    case CALL_glCreateShaderProgramv:
        name = (GLuint)call->result.u;
        /* A driver may leave this unset when the shader does not compile. */
        gl.ProgramParameteri(name, GL_PROGRAM_SEPARABLE, GL_TRUE);
        follow_link(player, name,
                    (struct link_inputs){{{(GLenum)call->args[0].u, player->position}}, 1});
        break;
    default:
        break;
    }
}

bool names_has_rewritten_samplers(struct player *player, GLuint host_program) {
    const struct linked_program *program = names_linked_program(player, host_program);
    return program && program->repair && program->repair->external_samplers.count;
}

bool names_sampler_was_external(struct player *player, GLuint host_program,
                                const char *uniform_name) {
    return names_has_rewritten_samplers(player, host_program) &&
           repair_was_external(names_linked_program(player, host_program)->repair, uniform_name);
}
