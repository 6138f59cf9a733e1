/* Programs in the "state" query, and the "shader" query. */
#include "replay/query/programs.h"
#include "core/gl/fixed_textures.h"
#include "replay/glsl/repair.h"
#include "replay/player/names.h"
#include "replay/query/describe.h"
#include "replay/query/query.h"
#include "replay/query/shader_edits.h"
#include "replay/player/replacements.h"
#include <string.h>
#include <strings.h>

const GLenum programs_stages[MAX_PROGRAMS] = {
    GL_VERTEX_SHADER,   GL_TESS_CONTROL_SHADER, GL_TESS_EVALUATION_SHADER,
    GL_GEOMETRY_SHADER, GL_FRAGMENT_SHADER,     GL_COMPUTE_SHADER,
};

int programs_in_use(GLuint programs[MAX_PROGRAMS]) {
    int count = 0;
    for (size_t i = 0; i < MAX_PROGRAMS; i++) {
        GLuint program = program_for_stage(programs_stages[i]);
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

json_t *programs_describe_shaders(struct player *player, GLuint program) {
    json_t *shaders = json_array(), *shader;
    struct bytes source = {0};
    for (size_t i = 0; i < MAX_PROGRAMS; i++) {
        if ((shader = describe_shader(player, program, programs_stages[i], false, &source)))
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

bool programs_find_texture(struct player *player, GLuint program,
                           const struct program_resource *uniform,
                           struct sampled_texture *texture) {
    const struct uniform_type *type = uniform_type_find(
        external_is_rewritten(player, program, uniform) ? GL_SAMPLER_EXTERNAL_OES : uniform->type);
    if (!type || !type->texture_target)
        return false;
    *texture = sampled_texture_get(program, uniform->slot, type);
    if (type->texture_target == GL_TEXTURE_EXTERNAL_OES)
        texture->name = external_bound(player, texture->unit);
    return true;
}

const struct texture_target *programs_bind_texture(const struct sampled_texture *texture) {
    if (texture->name)
        return texture_bind(texture->name);
    gl.BindTexture(texture->type->texture_target, 0);
    return texture_target_find(texture->type->texture_target);
}

void programs_visit_fixed_textures(void (*visit)(const char *name,
                                                 const struct sampled_texture *texture, void *data),
                                   void *data) {
    static const GLenum samplers[] = {GL_SAMPLER_1D, GL_SAMPLER_2D, GL_SAMPLER_3D, GL_SAMPLER_CUBE,
                                      GL_SAMPLER_2D_RECT};
    struct fixed_texture fixed[FIXED_MAX_TEXTURES];
    for (int i = 0, count = fixed_textures(fixed); i < count; i++) {
        struct sampled_texture texture = {NULL, fixed[i].unit, fixed[i].name,
                                          .sampler = fixed[i].sampler};
        char name[32];
        snprintf(name, sizeof name, "texture[%u]", texture.unit);
        for (size_t kind = 0; kind < COUNT_OF(samplers); kind++) {
            if ((texture.type = uniform_type_find(samplers[kind])) &&
                texture.type->texture_target == fixed[i].target)
                visit(name, &texture, data);
        }
    }
}

json_t *query_shader(struct workspace *workspace) {
    const char *wanted = query_text(workspace, "stage");
    bool wants_fixed = query_is_true(workspace, "fixed");
    json_t *answer = query_seek(workspace), *shader;
    for (size_t i = 0; answer && wanted && i < MAX_PROGRAMS; i++) {
        if (strcasecmp(wanted, stage_name(programs_stages[i])) == 0 &&
            (shader = describe_shader(workspace->player, program_for_stage(programs_stages[i]),
                                      programs_stages[i], wants_fixed, &workspace->payload))) {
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
