/* Reads the pieces of state that objects hold. */
#include "core/gl/program_interface.h"
#include "core/gl/state_table.h"
#include "replay/player/rewind/setters.h"
#include <string.h>

struct program_list {
    GLuint program;
    struct bytes *list;
};

static void add_uniform(const struct program_resource *uniform, void *data) {
    const struct program_list *to = data;
    const struct uniform_type *type = uniform_type_find(uniform->type);
    /* An image's unit is fixed in the shader. */
    struct setter *setter =
        type && !type->is_image
            ? setters_add(to->list, type->setter, (int64_t[]){to->program, uniform->slot, 1}, 3)
            : NULL;
    if (setter)
        program_read_uniform(to->program, uniform->slot, type, setter->data);
}

static void read_uniforms(GLuint program, struct bytes *list) {
    program_visit_uniforms(program, add_uniform, &(struct program_list){program, list});
    for (GLint i = 0, binding = 0; i < gl_program_parameter(program, GL_ACTIVE_UNIFORM_BLOCKS);
         i++) {
        gl.GetActiveUniformBlockiv(program, (GLuint)i, GL_UNIFORM_BLOCK_BINDING, &binding);
        SET(list, glUniformBlockBinding, program, i, binding);
    }
}

/* Of `sampler`, or if that is 0 of the texture bound to `target`. */
static void read_parameters(const struct player *player, GLenum target, GLuint sampler,
                            struct bytes *list) {
    static const enum call_id setters[2][2] = {
        {CALL_glTexParameteri, CALL_glTexParameterf},
        {CALL_glSamplerParameteri, CALL_glSamplerParameterf}};
    for (const struct parameter_row *row = parameter_rows;
         row < parameter_rows + parameter_row_count; row++) {
        union value value;
        if (parameter_read(row, target, sampler, &value))
            setters_add(list, setters[sampler != 0][row->type == VALUE_FLOAT],
                        (int64_t[]){sampler ? sampler : target, row->pname, value.i}, 3);
    }
    struct typed_values color = border_color_get(player_set_types(player), target, sampler);
    struct setter *border =
        setters_add(list, border_color_setter(&color, sampler),
                    (int64_t[]){sampler ? sampler : target, GL_TEXTURE_BORDER_COLOR}, 2);
    if (border)
        memcpy(border->data, color.u, sizeof color.u);
}

static void read_pointer(GLuint index, const struct vertex_attribute *attribute, GLuint buffer,
                         struct bytes *list) {
    setters_mark_selector(SET(list, glBindBuffer, GL_ARRAY_BUFFER, buffer));
    if (attribute->is_integer)
        SET(list, glVertexAttribIPointer, index, attribute->size, attribute->type,
            attribute->stride, (intptr_t)attribute->pointer, buffer);
    else
        SET(list, glVertexAttribPointer, index, attribute->size, attribute->type,
            attribute->is_normalized, attribute->stride, (intptr_t)attribute->pointer, buffer);
}

static void read_separate_format(GLuint index, const struct vertex_attribute *attribute,
                                 GLuint buffer, struct bytes *list) {
    GLint offset = gl_attribute_parameter(index, GL_VERTEX_ATTRIB_RELATIVE_OFFSET);
    if (attribute->is_integer)
        SET(list, glVertexAttribIFormat, index, attribute->size, attribute->type, offset);
    else
        SET(list, glVertexAttribFormat, index, attribute->size, attribute->type,
            attribute->is_normalized, offset);
    SET(list, glVertexAttribBinding, index,
        gl_attribute_parameter(index, GL_VERTEX_ATTRIB_BINDING));
    SET(list, glBindVertexBuffer, index, buffer,
        gl_indexed_integer64(GL_VERTEX_BINDING_OFFSET, index),
        gl_indexed_integer(GL_VERTEX_BINDING_STRIDE, index));
    SET(list, glVertexBindingDivisor, index, gl_indexed_integer(GL_VERTEX_BINDING_DIVISOR, index));
}

static void read_vertex_array(bool is_default, struct bytes *list) {
    for (GLuint index = 0, count = (GLuint)vertex_attribute_count(); index < count; index++) {
        struct vertex_attribute attribute = vertex_attribute_get(index);
        GLuint buffer = is_default ? attribute.buffer
                                   : (GLuint)gl_indexed_integer(GL_VERTEX_BINDING_BUFFER, index);
        read_pointer(index, &attribute, buffer, list);
        if (is_default)
            SET(list, glVertexAttribDivisor, index, attribute.divisor);
        else
            read_separate_format(index, &attribute, buffer, list);
        if (attribute.is_enabled)
            SET(list, glEnableVertexAttribArray, index);
        else
            SET(list, glDisableVertexAttribArray, index);
    }
    SET(list, glBindBuffer, GL_ELEMENT_ARRAY_BUFFER,
        (GLuint)gl_integer(GL_ELEMENT_ARRAY_BUFFER_BINDING));
}

static GLint attached(GLenum point, GLenum pname) {
    return gl_attachment_parameter(GL_DRAW_FRAMEBUFFER, point, pname);
}

static void read_attachment(struct player *player, GLuint framebuffer, GLenum point,
                            struct bytes *list) {
    GLint type = attached(point, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE);
    GLuint name = type ? (GLuint)attached(point, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME) : 0;
    if (type != GL_TEXTURE) {
        SET(list, glFramebufferRenderbuffer, GL_FRAMEBUFFER, point, GL_RENDERBUFFER, name);
        return;
    }
    const struct tracked *texture = objects_find(player, OBJECT_TEXTURE, name);
    const struct texture_target *target = texture ? texture_target_find(texture->target) : NULL;
    GLint level = attached(point, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL),
          face = attached(point, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_CUBE_MAP_FACE);
    if (!target || attached(point, GL_FRAMEBUFFER_ATTACHMENT_LAYERED))
        SET(list, glFramebufferTexture, GL_FRAMEBUFFER, point, name, level);
    else if (target->is_layered)
        SET(list, glFramebufferTextureLayer, GL_FRAMEBUFFER, point, name, level,
            (int64_t)map_get(&player->context->attached_layers,
                             (uint64_t)framebuffer << 32 | point));
    else
        SET(list, glFramebufferTexture2D, GL_FRAMEBUFFER, point,
            target->target == GL_TEXTURE_CUBE_MAP ? (GLenum)face : target->target, name, level);
}

static void read_framebuffer(struct player *player, GLuint name, struct bytes *list) {
    for (GLint i = 0; i < gl_integer(GL_MAX_COLOR_ATTACHMENTS); i++)
        read_attachment(player, name, GL_COLOR_ATTACHMENT0 + (GLenum)i, list);
    read_attachment(player, name, GL_DEPTH_ATTACHMENT, list);
    read_attachment(player, name, GL_STENCIL_ATTACHMENT, list);
    SET(list, glReadBuffer, gl_integer(GL_READ_BUFFER));
    struct setter *buffers = SET(list, glDrawBuffers, 0);
    for (GLint i = 0;
         buffers && i < gl_integer(GL_MAX_DRAW_BUFFERS) && i < (GLint)COUNT_OF(buffers->data); i++)
        buffers->data[buffers->args[0].i++] = (GLuint)gl_integer(GL_DRAW_BUFFER0 + (GLenum)i);
}

void pieces_read_object(struct player *player, const struct piece_place *place,
                        struct bytes *list) {
    const struct tracked *owner = place->owner;
    if (place->piece == PIECE_UNIFORMS)
        read_uniforms(owner->host, list);
    else if (place->piece == PIECE_VERTEX_ARRAY)
        read_vertex_array(owner->kind == TRACKED_CONTEXT, list);
    else if (place->piece == PIECE_FRAMEBUFFER)
        read_framebuffer(player, owner->host, list);
    else
        read_parameters(player, place->index, place->piece == PIECE_SAMPLER ? owner->host : 0,
                        list);
}
