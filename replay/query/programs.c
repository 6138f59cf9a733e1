/* Programs in the "state" query, and the "shader" query. */
#include "replay/query/programs.h"
#include "core/gl/buffer.h"
#include "core/gl/program_interface.h"
#include "replay/player/names.h"
#include "replay/player/portability.h"
#include "replay/query/blocks.h"
#include "replay/query/describe.h"
#include "replay/query/query.h"
#include "replay/query/shader_edits.h"
#include "replay/player/replacements.h"
#include <string.h>
#include <strings.h>

static const GLenum stages[MAX_PROGRAMS] = {
    GL_VERTEX_SHADER,   GL_TESS_CONTROL_SHADER, GL_TESS_EVALUATION_SHADER,
    GL_GEOMETRY_SHADER, GL_FRAGMENT_SHADER,     GL_COMPUTE_SHADER,
};

int programs_in_use(GLuint programs[MAX_PROGRAMS]) {
    int count = 0;
    for (size_t i = 0; i < MAX_PROGRAMS; i++) {
        GLuint program = program_for_stage(stages[i]);
        int known = 0;
        while (known < count && programs[known] != program)
            known++;
        if (program && known == count)
            programs[count++] = program;
    }
    return count;
}

static json_t *describe_source(const struct bytes *source) {
    return describe_bytes_as_text((const char *)source->data, source->size);
}

/* The stage's text as replayed, or NULL if that is the original. */
static const struct bytes *fixed_source(const struct repair *repair, GLenum stage,
                                        const struct bytes *original) {
    for (int i = 0; repair && i < repair->fixed.count; i++) {
        const struct bytes *text = &repair->fixed.stages[i].text;
        if (repair->fixed.stages[i].stage == stage &&
            (text->size != original->size ||
             (text->size && memcmp(text->data, original->data, text->size) != 0)))
            return text;
    }
    return NULL;
}

static json_t *describe_edit(const struct replacement *edit) {
    json_t *answer = shader_edits_describe(edit);
    json_object_set_new(answer, "source", describe_source(&edit->text));
    return answer;
}

/* NULL if the program lacks the stage. Leaves one of its sources in `source`, byte for byte. */
static json_t *describe_shader(struct player *player, GLuint name, GLenum stage, bool wants_fixed,
                               struct bytes *source) {
    const struct linked_program *program = names_linked_program(player, name);
    source->size = 0;
    for (int i = 0; program && i < program->running.count; i++) {
        const struct linked_stage *linked = &program->running.stages[i];
        if (linked->stage != stage || !relink_append_source(player, linked->source_call, source))
            continue;
        const struct replacement *edit = replacement_find(player, name, stage);
        const struct bytes *fixed =
            fixed_source(program->repair, stage, edit && edit->is_applied ? &edit->text : source);
        json_t *shader = json_pack("{s:s,s:o,s:o,s:o}", "stage", stage_name(stage), "source",
                                   describe_source(source), "fixed_source",
                                   fixed ? describe_source(fixed) : json_null(), "edit",
                                   edit ? describe_edit(edit) : json_null());
        if (fixed && wants_fixed) {
            source->size = 0;
            bytes_append(source, fixed->data, fixed->size);
        }
        return shader;
    }
    return NULL;
}

static json_t *describe_shaders(struct player *player, GLuint program) {
    json_t *shaders = json_array(), *shader;
    struct bytes source = {0};
    for (size_t i = 0; i < MAX_PROGRAMS; i++) {
        if ((shader = describe_shader(player, program, stages[i], false, &source)))
            json_array_append_new(shaders, shader);
    }
    bytes_finish(&source);
    return shaders;
}

json_t *programs_describe_name(const char *name) {
    char written[PROGRAM_NAME_MAX];
    snprintf(written, sizeof written, "%s", name);
    repair_restore_name(written);
    return describe_text(written);
}

struct listing {
    struct player *player;
    GLuint program;
    json_t *list;
};

static void add_uniform(const struct program_resource *uniform, void *data) {
    const struct listing *listing = data;
    const struct uniform_type *type = uniform_type_find(uniform->type);
    uint32_t values[16] = {0};
    json_t *list = json_array();
    if (type)
        program_read_uniform(listing->program, uniform->slot, type, values);
    for (int i = 0; type && i < type->components; i++)
        json_array_append_new(list, describe_component(type->base, values[i]));
    json_array_append_new(
        listing->list,
        json_pack("{s:o,s:o,s:o}", "name", programs_describe_name(uniform->name), "type",
                  type ? json_string(type->glsl) : describe_enum(uniform->type), "values", list));
}

static void add_block(const struct program_resource *block, void *data) {
    const struct listing *listing = data;
    GLint binding = 0, size = 0;
    gl.GetActiveUniformBlockiv(listing->program, (GLuint)block->slot, GL_UNIFORM_BLOCK_BINDING,
                               &binding);
    gl.GetActiveUniformBlockiv(listing->program, (GLuint)block->slot, GL_UNIFORM_BLOCK_DATA_SIZE,
                               &size);
    struct indexed_buffer bound =
        portable_program_binding(listing->player, GL_UNIFORM_BUFFER, (GLuint)binding);
    json_array_append_new(
        listing->list,
        json_pack("{s:o,s:i,s:i,s:I,s:I,s:o}", "name", programs_describe_name(block->name),
                  "binding", binding, "bytes", size, "buffer",
                  (json_int_t)names_in_capture(listing->player, OBJECT_BUFFER, bound.name),
                  "offset", (json_int_t)bound.start, "members",
                  blocks_describe_members(listing->player, listing->program, (GLuint)block->slot,
                                          bound, size)));
}

json_t *programs_describe(struct player *player, GLuint program) {
    struct listing uniforms = {player, program, json_array()},
                   blocks = {player, program, json_array()};
    program_visit_uniforms(program, add_uniform, &uniforms);
    program_visit_blocks(program, add_block, &blocks);
    json_t *answer = describe_object(player, OBJECT_PROGRAM, program);
    json_object_update_new(answer,
                           json_pack("{s:o,s:o,s:o}", "shaders", describe_shaders(player, program),
                                     "uniforms", uniforms.list, "blocks", blocks.list));
    return answer;
}

json_t *query_shader(struct workspace *workspace) {
    const char *wanted = query_text(workspace, "stage");
    bool wants_fixed = query_is_true(workspace, "fixed");
    json_t *answer = query_seek(workspace), *shader;
    for (size_t i = 0; answer && wanted && i < MAX_PROGRAMS; i++) {
        if (strcasecmp(wanted, stage_name(stages[i])) == 0 &&
            (shader = describe_shader(workspace->player, program_for_stage(stages[i]), stages[i],
                                      wants_fixed, &workspace->payload))) {
            json_object_update_new(answer, shader);
            json_object_set_new(answer, "notices", query_notices(workspace));
            return answer;
        }
    }
    if (!answer)
        return NULL;
    json_decref(answer);
    return query_fail(workspace,
                      "no %s shader is in use there. The stages are vertex, control, evaluation, "
                      "geometry, fragment and compute.",
                      wanted ? wanted : "such");
}
