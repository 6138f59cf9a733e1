#include "core/gl/texture_state.h"
#include "core/api/texture_target.h"

struct parameters parameters_get(struct set_types types, GLenum target, GLuint sampler) {
    struct parameters parameters = {.border = border_color_get(types, target, sampler)};
    for (size_t i = 0; i < PARAMETER_ROW_COUNT; i++) {
        const struct parameter_row *row = &parameter_rows[i];
        parameters.has[i] = parameter_read(
            row, target, row->is_sampler_state || !target ? sampler : 0, &parameters.values[i]);
    }
    return parameters;
}

GLint parameters_find(const struct parameters *parameters, GLenum pname) {
    for (size_t i = 0; i < PARAMETER_ROW_COUNT; i++) {
        if (parameter_rows[i].pname == pname)
            return (GLint)parameters->values[i].i;
    }
    return 0;
}

struct call parameters_setter(const struct parameters *parameters, size_t row, GLenum target,
                              GLuint sampler) {
    static const enum call_id setters[2][2] = {
        {CALL_glTexParameteri, CALL_glTexParameterf},
        {CALL_glSamplerParameteri, CALL_glSamplerParameterf}};
    union value owner = {.u = sampler ? sampler : target};
    if (row == PARAMETER_ROW_COUNT)
        return (struct call){
            &call_table[border_color_setter(&parameters->border, sampler)],
            .args = {owner, {.u = GL_TEXTURE_BORDER_COLOR}, {.p = (void *)parameters->border.u}}};
    return (struct call){
        &call_table[setters[sampler != 0][parameter_rows[row].type == VALUE_FLOAT]],
        .args = {owner, {.u = parameter_rows[row].pname}, parameters->values[row]}};
}

struct texture_storage texture_storage_get(GLenum target) {
    struct texture_storage storage = {
        .format = (GLenum)gl_level_parameter(texture_face_target(target, 0), 0,
                                             GL_TEXTURE_INTERNAL_FORMAT)};
    if (target == GL_TEXTURE_BUFFER) {
        storage.buffer = (struct indexed_buffer){
            (GLuint)gl_level_parameter(target, 0, GL_TEXTURE_BUFFER_DATA_STORE_BINDING),
            gl_level_parameter(target, 0, GL_TEXTURE_BUFFER_OFFSET),
            gl_level_parameter(target, 0, GL_TEXTURE_BUFFER_SIZE)};
    } else if ((texture_target_find(target)->is_multisample && !gl_is_desktop()) ||
               gl_texture_parameter(target, GL_TEXTURE_IMMUTABLE_FORMAT)) {
        storage.is_immutable = true;
        storage.levels = gl_texture_parameter(target, GL_TEXTURE_IMMUTABLE_LEVELS);
        storage.view.first_level =
            (GLuint)gl_texture_parameter(target, GL_TEXTURE_VIEW_MIN_LEVEL_OES);
        storage.view.levels = (GLuint)gl_texture_parameter(target, GL_TEXTURE_VIEW_NUM_LEVELS_OES);
        storage.view.first_layer =
            (GLuint)gl_texture_parameter(target, GL_TEXTURE_VIEW_MIN_LAYER_OES);
        storage.view.layers = (GLuint)gl_texture_parameter(target, GL_TEXTURE_VIEW_NUM_LAYERS_OES);
    }
    gl_take_error();
    return storage;
}

struct image_unit image_unit_get(GLuint unit) {
    return (struct image_unit){
        .name = (GLuint)gl_indexed_integer(GL_IMAGE_BINDING_NAME, unit),
        .level = gl_indexed_integer(GL_IMAGE_BINDING_LEVEL, unit),
        .layer = gl_indexed_integer(GL_IMAGE_BINDING_LAYER, unit),
        .is_layered = gl_indexed_integer(GL_IMAGE_BINDING_LAYERED, unit),
        .access = (GLenum)gl_indexed_integer(GL_IMAGE_BINDING_ACCESS, unit),
        .format = (GLenum)gl_indexed_integer(GL_IMAGE_BINDING_FORMAT, unit),
    };
}

struct sampled_texture sampled_texture_get(GLuint program, GLint location,
                                           const struct uniform_type *type) {
    struct sampled_texture texture = {.type = type};
    program_read_uniform(program, location, type, &texture.unit);
    if (type->is_image) {
        texture.image = image_unit_get(texture.unit);
        texture.name = texture.image.name;
        return texture;
    }
    GLenum active = (GLenum)gl_integer(GL_ACTIVE_TEXTURE);
    gl.ActiveTexture(GL_TEXTURE0 + texture.unit);
    texture.name = (GLuint)gl_integer(texture_target_find(type->texture_target)->binding);
    texture.sampler = (GLuint)gl_integer(GL_SAMPLER_BINDING);
    gl.ActiveTexture(active);
    return texture;
}
