/* Overrides the parameters of the textures that a draw samples. */
#include "core/gl/fixed_textures.h"
#include "core/gl/texture_state.h"
#include "replay/glsl/repair.h"
#include "replay/player/external.h"
#include "replay/player/overrides/setting.h"
#include <stdio.h>

static void put_parameter(const struct undo *undo) {
    GLenum previous = (GLenum)gl_integer(GL_ACTIVE_TEXTURE);
    gl.ActiveTexture(GL_TEXTURE0 + undo->parameter.unit);
    setting_invoke(undo->parameter.call);
    gl.ActiveTexture(previous);
}

static bool find_fixed_texture(const char *name, size_t length, struct fixed_texture *texture,
                               struct uniform *uniform) {
    struct fixed_texture textures[FIXED_MAX_TEXTURES];
    for (int i = 0, count = fixed_textures(textures); i < count; i++) {
        *texture = textures[i];
        snprintf(uniform->name, sizeof uniform->name, "texture[%u]", texture->unit);
        if (setting_is_named(name, length, uniform->name))
            return true;
    }
    return false;
}

static bool find_texture(struct setting *setting, size_t length, struct fixed_texture *texture,
                         struct uniform *uniform) {
    const char *name = setting->override->name;
    if (!setting->program)
        return find_fixed_texture(name, length, texture, uniform);
    if (!setting_find_uniform(setting, name, length, uniform) || !uniform->type->texture_target ||
        uniform->type->is_image)
        return false;
    struct program_resource resource = {.slot =
                                            gl.GetUniformLocation(setting->program, uniform->name),
                                        .type = uniform->type->type};
    memcpy(resource.name, uniform->name, sizeof resource.name);
    if (external_is_rewritten(setting->player, setting->program, &resource))
        return error_set(&setting->error, "this driver cannot set %s.", name);
    struct sampled_texture sampled =
        sampled_texture_get(setting->program, resource.slot, uniform->type);
    *texture = (struct fixed_texture){sampled.unit, sampled.name, uniform->type->texture_target,
                                      sampled.sampler};
    return true;
}

static bool set_parameter(struct setting *setting, struct fixed_texture texture, size_t index) {
    const struct parameter_row *row = &parameter_rows[index];
    GLuint sampler = row->is_sampler_state ? texture.sampler : 0;
    GLenum previous = (GLenum)gl_integer(GL_ACTIVE_TEXTURE);
    struct parameters parameters = {0};
    struct words words;
    gl.ActiveTexture(GL_TEXTURE0 + texture.unit);
    bool exists = parameter_read(row, texture.target, sampler, &parameters.values[index]);
    gl.ActiveTexture(previous);
    struct undo undo = {put_parameter,
                        .parameter = {texture.unit, parameters_setter(&parameters, index,
                                                                      texture.target, sampler)}};
    if (!exists || !setting_keep_undo(setting, &undo) || !setting_split(setting, 1, 1, &words) ||
        !setting_parse(setting, words.items[0], row->type, NULL, false,
                       &undo.parameter.call.args[2]))
        return false;
    put_parameter(&undo);
    return setting_was_taken(setting);
}

bool setting_apply_parameter(struct setting *setting) {
    const char *name = setting->override->name, *dot = strrchr(name, '.');
    struct fixed_texture texture = {0};
    struct uniform uniform;
    for (size_t i = 0; dot && i < PARAMETER_ROW_COUNT; i++) {
        const char *parameter = enum_name(NULL, parameter_rows[i].pname);
        if (!setting_is_named(dot + 1, strlen(dot + 1), parameter) ||
            !find_texture(setting, (size_t)(dot - name), &texture, &uniform) ||
            !set_parameter(setting, texture, i))
            continue;
        repair_restore_name(uniform.name);
        setting_note_name(setting, "%s.%s", uniform.name, parameter);
        return true;
    }
    return false;
}
