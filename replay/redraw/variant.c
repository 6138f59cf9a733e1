#include "replay/redraw/variant.h"
#include "core/base/hash.h"
#include "core/gl/own_program.h"
#include "replay/glsl/link.h"
#include "replay/player/portability.h"
#include "replay/redraw/variant_desktop.h"

/* Each takes about a megabyte in the driver. */
#define MAX_VARIANTS 128

static void bind_attribute(const struct program_resource *attribute, void *data) {
    const struct copying *copying = data;
    gl.BindAttribLocation(copying->to, (GLuint)attribute->slot,
                          copying_rename(copying, attribute).name);
}

static void hash_resource(const struct program_resource *attribute, void *hash) {
    *(uint64_t *)hash =
        hash_bytes(attribute->name, strlen(attribute->name),
                   *(uint64_t *)hash + (GLuint)attribute->slot + ((uint64_t)attribute->type << 32));
}

static void copy_uniform(const struct program_resource *uniform, void *data) {
    const struct copying *copying = data;
    const struct uniform_type *type = uniform_type_find_even_wide(uniform->type);
    uint64_t values[UNIFORM_MAX_WORDS / 2];
    GLint location = gl.GetUniformLocation(copying->to, copying_rename(copying, uniform).name);
    if (!type || !uniform_type_is_settable(type) || location < 0 ||
        !functions_find(&call_table[type->setter]))
        return;
    program_read_uniform(copying->from, uniform->slot, type, values);
    struct call call = {.info = &call_table[type->setter],
                        .args = {{.u = copying->to}, {.i = location}, {.i = 1}}};
    call.args[call.info->arg_count - 1].p = values;
    call.info->invoke(functions_find(call.info), &call);
}

static void copy_block_binding(const struct program_resource *block, void *data) {
    const struct copying *copying = data;
    GLuint index = gl.GetUniformBlockIndex(copying->to, copying_rename(copying, block).name);
    GLint binding = 0;
    gl.GetActiveUniformBlockiv(copying->from, (GLuint)block->slot, GL_UNIFORM_BLOCK_BINDING,
                               &binding);
    if (index != GL_INVALID_INDEX)
        gl.UniformBlockBinding(copying->to, index, (GLuint)binding);
}

static uint64_t hash_variant(const struct variant_source *variant, GLuint vertex_program) {
    uint64_t hash = 0;
    for (int i = 0; i < variant->text->count; i++)
        hash = hash_bytes(variant->text->stages[i].text.data, variant->text->stages[i].text.size,
                          hash + variant->text->stages[i].stage);
    for (int i = 0; i < variant->varying_count; i++)
        hash = hash_bytes(variant->varyings[i], strlen(variant->varyings[i]), hash);
    program_visit_attributes(vertex_program, hash_resource, &hash);
    variant_visit_outputs(program_for_stage(GL_FRAGMENT_SHADER), hash_resource, &hash);
    return hash;
}

static void tell_failure(const struct program_text *text, GLuint program, struct error *error) {
    char log[512] = "";
    gl.GetProgramInfoLog(program, sizeof log, NULL, log);
    for (int i = 0; i < text->count; i++) {
        GLuint shader = gl.CreateShader(text->stages[i].stage);
        gl.ShaderSource(shader, 1, (const char *const *)&text->stages[i].text.data,
                        &(GLint){(GLint)text->stages[i].text.size});
        gl.CompileShader(shader);
        if (!gl_shader_parameter(shader, GL_COMPILE_STATUS))
            gl.GetShaderInfoLog(shader, sizeof log, NULL, log);
        gl.DeleteShader(shader);
    }
    error_set(error, "%.*s", (int)strcspn(log, "\n"), log);
}

static void name_varyings(struct player *player, const struct variant_source *variant,
                          GLuint program) {
    struct bytes names[VARIANT_MAX_VARYINGS] = {0};
    const char *varyings[VARIANT_MAX_VARYINGS];
    for (int i = 0; i < variant->varying_count; i++) {
        repair_rename(variant->renaming, variant->varyings[i], &names[i]);
        varyings[i] = text_of(&names[i]);
    }
    /* In the spare context, for QUIRK_VARYINGS_REFUSED_IN_FEEDBACK. */
    if (player_enter_spare(player, NULL))
        gl.TransformFeedbackVaryings(program, variant->varying_count, varyings,
                                     GL_INTERLEAVED_ATTRIBS);
    player_leave_spare(player);
    for (int i = 0; i < variant->varying_count; i++)
        bytes_finish(&names[i]);
}

static GLuint link_anew(const struct action *action, const struct variant_source *variant,
                        struct error *error) {
    GLuint program = gl.CreateProgram(), first = action->shaders->programs[0];
    program_visit_attributes(first, bind_attribute,
                             &(struct copying){first, program, variant->renaming, 0});
    GLuint last = program_for_stage(GL_FRAGMENT_SHADER);
    variant_visit_outputs(last, variant_bind_output,
                          &(struct copying){last, program, variant->renaming, 0});
    if (variant->varying_count)
        name_varyings(action->player, variant, program);
    if (link_text(program, variant->text))
        return program;
    tell_failure(variant->text, program, error);
    gl.DeleteProgram(program);
    return 0;
}

GLuint variant_link(const struct action *action, const struct variant_source *variant,
                    struct error *error) {
    const struct shaders *shaders = action->shaders;
    struct map *linked = player_group_programs(action->player);
    if (!shaders || !own_program_may_borrow())
        return error_set(error, "the draw has no program that can be put back");
    uint64_t key = hash_variant(variant, shaders->programs[0]);
    GLuint program = (GLuint)map_get(linked, key);
    if (!program && linked->count >= MAX_VARIANTS) {
        for (struct map_entry *entry = NULL; (entry = map_next(linked, entry));)
            gl.DeleteProgram((GLuint)entry->value);
        map_finish(linked);
    }
    if (!program)
        map_put(linked, key, program = link_anew(action, variant, error));
    for (int i = 0; program && i < shaders->program_count; i++) {
        struct copying copying = {shaders->programs[i], program, variant->renaming, i};
        program_visit_uniforms(copying.from, copy_uniform, &copying);
        program_visit_blocks(copying.from, copy_block_binding, &copying);
        variant_copy_storage_bindings(&copying);
    }
    gl_take_error();
    return program;
}

struct new_blocks {
    const struct shaders *shaders;
    struct bytes *names;
};

static void list_block(const struct program_resource *block, void *data) {
    const struct new_blocks *list = data;
    struct program_resource written = *block;
    repair_restore_name(written.name);
    for (int i = 0; i < list->shaders->program_count; i++) {
        if (gl.GetUniformBlockIndex(list->shaders->programs[i], written.name) != GL_INVALID_INDEX ||
            gl.GetUniformBlockIndex(list->shaders->programs[i], block->name) != GL_INVALID_INDEX)
            return;
    }
    bytes_append(list->names, written.name, strlen(written.name) + 1);
}

void variant_list_unset(const struct action *action, GLuint program, struct bytes *names) {
    struct map inputs = {0};
    for (int i = 0; i < action->shaders->program_count; i++)
        link_note_inputs(action->shaders->programs[i], &inputs);
    link_list_new_inputs(program, &inputs, names);
    program_visit_blocks(program, list_block, &(struct new_blocks){action->shaders, names});
    map_finish(&inputs);
}
