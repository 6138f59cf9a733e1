#include "core/gl/uses.h"
#include "core/gl/buffer.h"
#include "core/api/texture_target.h"
#include "core/gl/fixed_textures.h"
#include "core/gl/texture_state.h"
#include "core/gl/vertex_input.h"

static void add(struct bytes *uses, struct use use) {
    if (use.name || use.target)
        bytes_append(uses, &use, sizeof use);
}

static void add_indexed_buffer(struct bytes *uses, GLenum target, GLint index, enum use_role role) {
    add(uses, (struct use){OBJECT_BUFFER, indexed_buffer_get(target, (GLuint)index).name, role, 0,
                           (GLuint)index});
}

GLenum uses_binding(struct reference bound) {
    static const GLenum bindings[OBJECT_KIND_COUNT] = {
        [OBJECT_RENDERBUFFER] = GL_RENDERBUFFER_BINDING,
        [OBJECT_FRAMEBUFFER] = GL_DRAW_FRAMEBUFFER_BINDING,
        [OBJECT_VERTEX_ARRAY] = GL_VERTEX_ARRAY_BINDING,
        [OBJECT_FEEDBACK] = GL_TRANSFORM_FEEDBACK_BINDING};
    if (bound.kind == OBJECT_TEXTURE) {
        const struct texture_target *target = texture_target_find(texture_target_of(bound.target));
        return target ? target->binding : 0;
    }
    return bound.kind == OBJECT_BUFFER           ? gl_buffer_binding(bound.target)
           : bound.target == GL_READ_FRAMEBUFFER ? GL_READ_FRAMEBUFFER_BINDING
                                                 : bindings[bound.kind];
}

GLuint uses_name(struct reference object) {
    if (!object.is_bound)
        return (GLuint)object.name;
    if (object.kind == OBJECT_PROGRAM)
        return program_for_stage(GL_ACTIVE_PROGRAM);
    GLenum binding = uses_binding(object);
    return binding ? (GLuint)gl_integer(binding) : 0;
}

static void add_object(struct bytes *uses, struct reference object, enum use_role role) {
    struct use use = {object.kind, uses_name(object), .role = role};
    if (object.kind == OBJECT_TEXTURE && object.is_bound && uses_binding(object)) {
        use.target = texture_target_of(object.target);
        use.unit = (GLuint)gl_integer(GL_ACTIVE_TEXTURE) - GL_TEXTURE0;
    }
    add(uses, use);
}

struct program_uses {
    struct bytes *uses;
    GLuint program;
};

static void add_uniform(const struct program_resource *uniform, void *data) {
    const struct program_uses *found = data;
    const struct uniform_type *type = uniform_type_find(uniform->type);
    if (!type || !type->texture_target)
        return;
    struct sampled_texture texture = sampled_texture_get(found->program, uniform->slot, type);
    add(found->uses,
        (struct use){OBJECT_TEXTURE, texture.name, type->is_image ? USE_IMAGE : USE_SAMPLED,
                     type->is_image ? 0 : type->texture_target, texture.unit});
    if (type->is_image || type->texture_target != GL_TEXTURE_BUFFER)
        return;
    GLenum active = (GLenum)gl_integer(GL_ACTIVE_TEXTURE);
    gl.ActiveTexture(GL_TEXTURE0 + texture.unit);
    add(found->uses, (struct use){OBJECT_BUFFER, texture_storage_get(GL_TEXTURE_BUFFER).buffer.name,
                                  USE_SAMPLED, 0, texture.unit});
    gl.ActiveTexture(active);
}

static void add_program(struct bytes *uses, GLuint program) {
    static const struct {
        GLenum interface, target;
        enum use_role role;
    } blocks[] = {{GL_UNIFORM_BLOCK, GL_UNIFORM_BUFFER, USE_UNIFORM_BLOCK},
                  {GL_SHADER_STORAGE_BLOCK, GL_SHADER_STORAGE_BUFFER, USE_STORAGE},
                  {GL_ATOMIC_COUNTER_BUFFER, GL_ATOMIC_COUNTER_BUFFER, USE_COUNTERS}};
    program_visit_uniforms(program, add_uniform, &(struct program_uses){uses, program});
    for (size_t kind = 0; kind < COUNT_OF(blocks); kind++) {
        GLint count = 0;
        gl.GetProgramInterfaceiv(program, blocks[kind].interface, GL_ACTIVE_RESOURCES, &count);
        for (GLuint i = 0; i < (GLuint)count; i++)
            add_indexed_buffer(uses, blocks[kind].target,
                               (GLint)program_block_get(program, blocks[kind].interface, i).binding,
                               blocks[kind].role);
    }
}

static void add_programs(struct bytes *uses, bool is_dispatch) {
    GLuint programs[PROGRAM_MAX_STAGES];
    for (int i = 0, count = programs_running(is_dispatch, programs); i < count; i++)
        add_program(uses, programs[i]);
    struct fixed_texture fixed[FIXED_MAX_TEXTURES];
    for (int i = 0, count = is_dispatch ? 0 : fixed_textures(fixed); i < count; i++)
        add(uses, (struct use){OBJECT_TEXTURE, fixed[i].name, USE_SAMPLED, fixed[i].target,
                               fixed[i].unit});
}

static void add_attachment(struct bytes *uses, GLenum target, GLenum point, enum use_role role) {
    GLint type =
        point ? gl_attachment_parameter(target, point, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) : 0;
    if (type == GL_TEXTURE || type == GL_RENDERBUFFER)
        add(uses, (struct use){object_kind_of((GLenum)type),
                               (GLuint)gl_attachment_parameter(
                                   target, point, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME),
                               role, 0, point});
}

static void add_framebuffer(struct bytes *uses, const struct effect *effect) {
    bool is_read = effect->verb == VERB_READS;
    enum use_role role = uses_role(effect);
    GLenum target = effect->owner.target;
    if (!uses_name(effect->owner))
        return;
    GLbitfield buffers = uses_buffers(effect);
    GLint colors = !(buffers & GL_COLOR_BUFFER_BIT) ? 0
                   : is_read                        ? 1
                                                    : gl_integer(GL_MAX_DRAW_BUFFERS);
    for (GLint i = 0; i < colors; i++)
        add_attachment(uses, target,
                       (GLenum)gl_integer(is_read ? GL_READ_BUFFER : GL_DRAW_BUFFER0 + (GLenum)i),
                       role);
    if (buffers & GL_DEPTH_BUFFER_BIT)
        add_attachment(uses, target, GL_DEPTH_ATTACHMENT, role);
    if (buffers & GL_STENCIL_BUFFER_BIT)
        add_attachment(uses, target, GL_STENCIL_ATTACHMENT, role);
}

static void add_vertices(struct bytes *uses) {
    EACH_ARRAY (index, vertex_consumed_attributes() & vertex_enabled_attributes())
        add(uses, (struct use){OBJECT_BUFFER, vertex_attribute_get(index).buffer, USE_VERTICES, 0,
                               index});
}

static void add_outputs(struct bytes *uses) {
    bool feeds_back = gl_feedback_is_recording();
    for (GLint i = 0; feeds_back && i < gl_integer(GL_MAX_TRANSFORM_FEEDBACK_SEPARATE_ATTRIBS); i++)
        add_indexed_buffer(uses, GL_TRANSFORM_FEEDBACK_BUFFER, i, USE_FEEDBACK);
}

enum use_role uses_role(const struct effect *effect) {
    bool is_action = effect->call->info->flags & (CALL_ACTION | CALL_MULTI_DRAW);
    if (effect->verb == VERB_WRITES)
        return effect->piece == PIECE_IMAGES ? USE_DRAWN : USE_COPY_TARGET;
    if (effect->verb != VERB_READS)
        return effect->verb == VERB_BEGINS ? USE_MAPPED : USE_UPLOADED;
    return !is_action || effect->piece == PIECE_IMAGES ||
                   effect->owner.target == GL_PIXEL_UNPACK_BUFFER
               ? USE_COPY_SOURCE
           : effect->owner.target == GL_ELEMENT_ARRAY_BUFFER ? USE_INDICES
                                                             : USE_INDIRECT;
}

GLbitfield uses_buffers(const struct effect *effect) {
    const struct call *call = effect->call;
    bool is_raster = call->info->flags & CALL_RASTER && effect->verb == VERB_WRITES;
    if (!is_raster && !(call->info->flags & (CALL_DRAW | CALL_MULTI_DRAW)))
        return effect->key;
    /* Pixels that hold stencil values are written as they are, with no test. */
    int64_t held =
        is_raster ? call_named_integer(call, "format", call_named_integer(call, "type", 0)) : 0;
    if (held == GL_STENCIL || held == GL_STENCIL_INDEX || held == GL_DEPTH_STENCIL)
        return GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT;
    return GL_COLOR_BUFFER_BIT | (gl.IsEnabled(GL_DEPTH_TEST) ? GL_DEPTH_BUFFER_BIT : 0) |
           (gl.IsEnabled(GL_STENCIL_TEST) ? GL_STENCIL_BUFFER_BIT : 0);
}

void uses_collect(const struct call *call, struct bytes *uses) {
    bytes_resize(uses, 0);
    if (call->info->flags & CALL_PSEUDO)
        return;
    EACH_EFFECT (effect, call) {
        enum state_piece piece = effect.piece;
        if (piece == PIECE_MIPMAPS)
            add_object(uses, effect.owner, USE_COPY_SOURCE);
        if (piece == PIECE_CONTENTS || piece == PIECE_MIPMAPS || piece == PIECE_MAPPING)
            add_object(uses, effect.owner, uses_role(&effect));
        else if (piece == PIECE_IMAGES && effect.verb != VERB_DISCARDS)
            add_framebuffer(uses, &effect);
        else if (piece == PIECE_VERTICES)
            add_vertices(uses);
        else if (piece == PIECE_RESOURCES)
            add_programs(uses, call->info->flags & CALL_DISPATCH);
        else if (piece == PIECE_OUTPUTS)
            add_outputs(uses);
    }
    gl_take_error();
}
