#include "replay/redraw/variant.h"
#include "core/base/hash.h"
#include "core/gl/program_interface.h"
#include "core/base/text.h"
#include "replay/player/names.h"
#include "replay/glsl/link.h"
#include "replay/player/replacements.h"
#include <stdio.h>
#include <string.h>

/* Each takes about a megabyte in the driver. */
#define MAX_VARIANTS 128

struct bytes *variant_stage(struct program_text *text, GLenum stage) {
    for (int i = 0; i < text->count; i++) {
        if (text->stages[i].stage == stage)
            return &text->stages[i].text;
    }
    return NULL;
}

static bool read_stages(struct player *player, GLuint program, struct program_text *text) {
    const struct linked_program *linked = names_linked_program(player, program);
    bool is_whole = linked && linked->running.count;
    for (int i = 0; is_whole && i < linked->running.count; i++) {
        GLenum stage = linked->running.stages[i].stage;
        if (program_for_stage(stage) != program || text->count == REPAIR_MAX_STAGES)
            continue;
        struct stage_text *copy = &text->stages[text->count++];
        copy->stage = stage;
        if (linked->repair)
            bytes_append(&copy->text, linked->repair->fixed.stages[i].text.data,
                         linked->repair->fixed.stages[i].text.size);
        else
            is_whole =
                relink_append_source(player, linked->running.stages[i].source_call, &copy->text);
        is_whole &= !copy->text.failed;
    }
    return is_whole;
}

bool variant_read(struct player *player, bool is_dispatch, struct program_text *text) {
    GLuint programs[PROGRAM_MAX_STAGES];
    int count = programs_running(is_dispatch, programs);
    bool is_whole = count;
    *text = (struct program_text){0};
    for (int i = 0; is_whole && i < count; i++)
        is_whole = read_stages(player, programs[i], text);
    return is_whole;
}

struct copying {
    GLuint from, to;
    const struct repair *renaming;
};

/* What the variant calls one of the program's resources. */
static struct program_resource renamed(const struct copying *copying,
                                       const struct program_resource *resource) {
    struct program_resource copy = *resource;
    struct bytes name = {0};
    repair_rename(copying->renaming, resource->name, &name);
    snprintf(copy.name, sizeof copy.name, "%s", text_of(&name));
    bytes_finish(&name);
    return copy;
}

static void bind_attribute(const struct program_resource *attribute, void *data) {
    const struct copying *copying = data;
    gl.BindAttribLocation(copying->to, (GLuint)attribute->slot, renamed(copying, attribute).name);
}

static void hash_attribute(const struct program_resource *attribute, void *hash) {
    *(uint64_t *)hash = hash_bytes(attribute->name, strlen(attribute->name),
                                   *(uint64_t *)hash + (GLuint)attribute->slot);
}

static void copy_uniform(const struct program_resource *uniform, void *data) {
    const struct copying *copying = data;
    const struct uniform_type *type = uniform_type_find(uniform->type);
    GLuint values[16];
    GLint location = gl.GetUniformLocation(copying->to, renamed(copying, uniform).name);
    if (!type || type->is_image || location < 0)
        return;
    program_read_uniform(copying->from, uniform->slot, type, values);
    struct call call = {.info = &call_table[type->setter],
                        .args = {{.u = copying->to}, {.i = location}, {.i = 1}}};
    call.args[call.info->arg_count - 1].p = values;
    call.info->invoke(host_get()->lookup(call.info->name), &call);
}

static void copy_block_binding(const struct program_resource *block, void *data) {
    const struct copying *copying = data;
    GLuint index = gl.GetUniformBlockIndex(copying->to, renamed(copying, block).name);
    GLint binding = 0;
    gl.GetActiveUniformBlockiv(copying->from, (GLuint)block->slot, GL_UNIFORM_BLOCK_BINDING,
                               &binding);
    if (index != GL_INVALID_INDEX)
        gl.UniformBlockBinding(copying->to, index, (GLuint)binding);
}

static uint64_t hash_variant(const struct variant *variant, GLuint vertex_program) {
    uint64_t hash = 0;
    for (int i = 0; i < variant->text->count; i++)
        hash = hash_bytes(variant->text->stages[i].text.data, variant->text->stages[i].text.size,
                          hash + variant->text->stages[i].stage);
    for (int i = 0; i < variant->varying_count; i++)
        hash = hash_bytes(variant->varyings[i], strlen(variant->varyings[i]), hash);
    program_visit_attributes(vertex_program, hash_attribute, &hash);
    return hash;
}

static void read_log(const struct program_text *text, GLuint program, char *log, GLsizei size) {
    gl.GetProgramInfoLog(program, size, NULL, log);
    for (int i = 0; i < text->count; i++) {
        GLuint shader = gl.CreateShader(text->stages[i].stage);
        gl.ShaderSource(shader, 1, (const char *const *)&text->stages[i].text.data,
                        &(GLint){(GLint)text->stages[i].text.size});
        gl.CompileShader(shader);
        if (!gl_shader_parameter(shader, GL_COMPILE_STATUS))
            gl.GetShaderInfoLog(shader, size, NULL, log);
        gl.DeleteShader(shader);
    }
}

static GLuint link_variant(struct player *player, struct variant *variant, GLuint vertex_program) {
    GLuint program = gl.CreateProgram();
    program_visit_attributes(vertex_program, bind_attribute,
                             &(struct copying){vertex_program, program, variant->renaming});
    /* Mesa refuses to set any program's varyings in a context whose feedback is active. */
    if (variant->varying_count && player_enter_spare(player, NULL))
        gl.TransformFeedbackVaryings(program, variant->varying_count, variant->varyings,
                                     GL_INTERLEAVED_ATTRIBS);
    if (variant->varying_count)
        player_leave_spare(player);
    if (link_text(program, variant->text))
        return program;
    read_log(variant->text, program, variant->log, sizeof variant->log);
    gl.DeleteProgram(program);
    return 0;
}

bool variant_begin(struct player *player, struct variant *variant) {
    struct map *linked = player_group_programs(player);
    GLuint programs[PROGRAM_MAX_STAGES];
    int count = programs_running(variant->text->stages[0].stage == GL_COMPUTE_SHADER, programs);
    snprintf(variant->log, sizeof variant->log, "the draw has no program that can be put back");
    if (!count || !own_program_may_borrow())
        return false;
    uint64_t key = hash_variant(variant, programs[0]);
    if (!map_get(linked, key) && linked->count >= MAX_VARIANTS) {
        for (struct map_entry *entry = NULL; (entry = map_next(linked, entry));)
            gl.DeleteProgram((GLuint)entry->value);
        map_finish(linked);
    }
    if (!(variant->program = (GLuint)map_get(linked, key)))
        map_put(linked, key, variant->program = link_variant(player, variant, programs[0]));
    for (int i = 0; variant->program && i < count; i++) {
        struct copying copying = {programs[i], variant->program, variant->renaming};
        program_visit_uniforms(programs[i], copy_uniform, &copying);
        program_visit_blocks(programs[i], copy_block_binding, &copying);
    }
    if (variant->program && own_program_borrow(&variant->borrowed))
        gl.UseProgram(variant->program);
    gl_take_error();
    return variant->program;
}

void variant_end(const struct variant *variant) {
    own_program_return(&variant->borrowed);
}
