/* Reads the pieces of state that objects hold. */
#include "core/gl/attachment.h"
#include "core/gl/fixed_arrays.h"
#include "core/gl/texture_state.h"
#include "replay/player/rewind/setters.h"

struct program_list {
    GLuint program;
    struct bytes *list;
};

static void add_uniform(const struct program_resource *uniform, void *data) {
    const struct program_list *to = data;
    const struct uniform_type *type = uniform_type_find_even_wide(uniform->type);
    struct setter *setter =
        type && uniform_type_is_settable(type)
            ? setters_add(to->list, type->setter, (int64_t[]){to->program, uniform->slot, 1}, 3)
            : NULL;
    if (setter)
        program_read_uniform(to->program, uniform->slot, type, setter->data);
}

static void read_uniforms(GLuint program, struct bytes *list) {
    program_visit_uniforms(program, add_uniform, &(struct program_list){program, list});
    for (GLint i = 0; i < gl_program_parameter(program, GL_ACTIVE_UNIFORM_BLOCKS); i++)
        SET(list, glUniformBlockBinding, program, i,
            program_block_get(program, GL_UNIFORM_BLOCK, (GLuint)i).binding);
    GLint count = 0;
    if (gl_is_desktop())
        gl.GetProgramInterfaceiv(program, GL_SHADER_STORAGE_BLOCK, GL_ACTIVE_RESOURCES, &count);
    for (GLint i = 0; i < count; i++)
        SET(list, glShaderStorageBlockBinding, program, i,
            program_block_get(program, GL_SHADER_STORAGE_BLOCK, (GLuint)i).binding);
}

/* Of `sampler`, or if that is 0 of the texture bound to `target`. */
static void read_parameters(const struct player *player, GLenum target, GLuint sampler,
                            struct bytes *list) {
    struct parameters parameters = parameters_get(player_set_types(player), target, sampler);
    for (size_t i = 0; i <= PARAMETER_ROW_COUNT; i++) {
        struct call call = parameters_setter(&parameters, i, target, sampler);
        if (i == PARAMETER_ROW_COUNT || parameters.has[i])
            setters_add_call(list, &call,
                             i == PARAMETER_ROW_COUNT ? sizeof parameters.border.u : 0);
    }
}

static void read_pointer(GLuint index, const struct vertex_attribute *attribute, GLuint buffer,
                         struct bytes *list) {
    setters_mark_selector(SET(list, glBindBuffer, GL_ARRAY_BUFFER, buffer));
    struct call call = vertex_pointer_call(index, attribute, attribute->pointer);
    struct setter *setter = setters_add(list, call.info->id, NULL, 0);
    call.args[call.info->arg_count].u = buffer;
    if (setter)
        memcpy(setter->args, call.args, sizeof setter->args);
}

static void read_separate_format(GLuint index, const struct vertex_input *input,
                                 const struct vertex_binding *binding, struct bytes *list) {
    struct call format = vertex_format_call(index, &input->format, input->relative_offset);
    setters_add_call(list, &format, 0);
    SET(list, glVertexAttribBinding, index, input->binding);
    SET(list, glBindVertexBuffer, index, binding->buffer, binding->offset, binding->stride);
    SET(list, glVertexBindingDivisor, index, binding->divisor);
}

static void add_fixed_setter(struct fixed_setter *fixed, void *list) {
    int count = fixed->call.info->arg_count;
    struct setter *setter = setters_add(list, fixed->call.info->id, NULL, 0);
    fixed->call.args[count].u = fixed->buffer;
    if (setter)
        memcpy(setter->args, fixed->call.args, sizeof setter->args);
    if (fixed->is_selector)
        setters_mark_selector(setter);
}

/* Only the default array of OpenGL ES takes no separate formats. */
static void read_vertex_array(bool is_default, struct bytes *list) {
    struct vertex_array_state array;
    vertex_array_get(&array);
    for (GLuint index = 0; index < array.count; index++) {
        const struct vertex_attribute *attribute = &array.inputs[index].format;
        read_pointer(index, attribute,
                     is_default ? attribute->buffer : array.bindings[index].buffer, list);
        if (is_default)
            SET(list, glVertexAttribDivisor, index, attribute->divisor);
        else
            read_separate_format(index, &array.inputs[index], &array.bindings[index], list);
        if (attribute->is_enabled)
            SET(list, glEnableVertexAttribArray, index);
        else
            SET(list, glDisableVertexAttribArray, index);
    }
    fixed_arrays_visit_setters(add_fixed_setter, list);
    SET(list, glBindBuffer, GL_ELEMENT_ARRAY_BUFFER, array.element_buffer);
}

static void read_attachment(struct player *player, GLuint framebuffer, GLenum point,
                            struct bytes *list) {
    struct attachment_state held = attachment_get(GL_DRAW_FRAMEBUFFER, point);
    if (held.type != GL_TEXTURE) {
        SET(list, glFramebufferRenderbuffer, GL_FRAMEBUFFER, point, GL_RENDERBUFFER, held.name);
        return;
    }
    const struct tracked *texture = objects_find(player, OBJECT_TEXTURE, held.name);
    const struct texture_target *target = texture ? texture_target_find(texture->target) : NULL;
    if (!target || held.is_layered)
        SET(list, glFramebufferTexture, GL_FRAMEBUFFER, point, held.name, held.level);
    else if (target->is_layered)
        SET(list, glFramebufferTextureLayer, GL_FRAMEBUFFER, point, held.name, held.level,
            player_attached_layer(player, framebuffer, point));
    else if (target->dimensions == 1)
        SET(list, glFramebufferTexture1D, GL_FRAMEBUFFER, point, target->target, held.name,
            held.level);
    else
        SET(list, glFramebufferTexture2D, GL_FRAMEBUFFER, point,
            target->target == GL_TEXTURE_CUBE_MAP ? held.face : target->target, held.name,
            held.level);
}

static void read_framebuffer(struct player *player, GLuint name, struct bytes *list) {
    GLenum points[MAX_COLOR_BUFFERS + 2];
    struct buffer_choices choices = buffer_choices_get();
    for (int i = 0, count = attachment_points(points); i < count; i++)
        read_attachment(player, name, points[i], list);
    SET(list, glReadBuffer, choices.read);
    setters_add_call(list,
                     &(struct call){&call_table[CALL_glDrawBuffers],
                                    .args = {{.i = choices.draw_count}, {.p = choices.draw}}},
                     sizeof choices.draw);
}

void pieces_read_object(struct player *player, const struct piece_place *place,
                        struct bytes *list) {
    const struct tracked *owner = place->owner;
    if (place->piece == SAVED_UNIFORMS)
        read_uniforms(owner->host, list);
    else if (place->piece == SAVED_VERTEX_ARRAY)
        read_vertex_array(owner->kind == TRACKED_CONTEXT && !gl_is_desktop(), list);
    else if (place->piece == SAVED_FRAMEBUFFER)
        read_framebuffer(player, owner->host, list);
    else
        read_parameters(player, place->index, place->piece == SAVED_SAMPLER ? owner->host : 0,
                        list);
}
