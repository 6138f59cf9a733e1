#include "core/gl/uses.h"
#include "core/gl/buffer.h"
#include "core/gl/program_interface.h"
#include "core/api/texture_target.h"
#include "core/gl/vertex_input.h"

static void add(struct bytes *uses, struct use use) {
    if (use.name || use.target)
        bytes_append(uses, &use, sizeof use);
}

static void add_buffer(struct bytes *uses, uint64_t target, enum use_role role) {
    GLenum binding = gl_buffer_binding((GLenum)target);
    add(uses, (struct use){OBJECT_BUFFER, binding ? (GLuint)gl_integer(binding) : 0, .role = role});
}

static void add_indexed_buffer(struct bytes *uses, GLenum target, GLint index, enum use_role role) {
    add(uses, (struct use){OBJECT_BUFFER, indexed_buffer_get(target, (GLuint)index).name, role, 0,
                           (GLuint)index});
}

/* From the active unit. */
static void add_texture(struct bytes *uses, uint64_t face, enum use_role role) {
    const struct texture_target *target = texture_target_find(texture_target_of((GLenum)face));
    if (target)
        add(uses,
            (struct use){OBJECT_TEXTURE, (GLuint)gl_integer(target->binding), role, target->target,
                         (GLuint)gl_integer(GL_ACTIVE_TEXTURE) - GL_TEXTURE0});
}

struct program_uses {
    struct bytes *uses;
    GLuint program;
};

static void add_uniform(const struct program_resource *uniform, void *data) {
    const struct program_uses *found = data;
    const struct uniform_type *type = uniform_type_find(uniform->type);
    GLint unit = 0;
    if (!type || !type->texture_target)
        return;
    program_read_uniform(found->program, uniform->slot, type, &unit);
    if (type->is_image) {
        add(found->uses,
            (struct use){OBJECT_TEXTURE,
                         (GLuint)gl_indexed_integer(GL_IMAGE_BINDING_NAME, (GLuint)unit), USE_IMAGE,
                         0, (GLuint)unit});
        return;
    }
    GLenum active = (GLenum)gl_integer(GL_ACTIVE_TEXTURE);
    gl.ActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    add_texture(found->uses, type->texture_target, USE_SAMPLED);
    if (type->texture_target == GL_TEXTURE_BUFFER)
        add(found->uses,
            (struct use){OBJECT_BUFFER,
                         (GLuint)gl_level_parameter(GL_TEXTURE_BUFFER, 0,
                                                    GL_TEXTURE_BUFFER_DATA_STORE_BINDING),
                         USE_SAMPLED, 0, (GLuint)unit});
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
        for (GLint i = 0, binding = 0; i < count; i++) {
            gl.GetProgramResourceiv(program, blocks[kind].interface, (GLuint)i, 1,
                                    &(GLenum){GL_BUFFER_BINDING}, 1, NULL, &binding);
            add_indexed_buffer(uses, blocks[kind].target, binding, blocks[kind].role);
        }
    }
}

static void add_programs(struct bytes *uses, bool is_dispatch) {
    GLuint programs[PROGRAM_MAX_STAGES];
    for (int i = 0, count = programs_running(is_dispatch, programs); i < count; i++)
        add_program(uses, programs[i]);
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

static void add_framebuffer(struct bytes *uses, GLenum target, GLbitfield buffers) {
    bool is_read = target == GL_READ_FRAMEBUFFER;
    enum use_role role = is_read ? USE_COPY_SOURCE : USE_DRAWN;
    if (!gl_integer(is_read ? GL_READ_FRAMEBUFFER_BINDING : GL_DRAW_FRAMEBUFFER_BINDING))
        return;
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

static void add_draw(struct bytes *uses, const struct call *call) {
    uint32_t consumed = vertex_consumed_attributes();
    for (GLuint index = 0; index < MAX_VERTEX_ATTRIBUTES; index++) {
        if (consumed >> index & 1 && gl_attribute_parameter(index, GL_VERTEX_ATTRIB_ARRAY_ENABLED))
            add(uses, (struct use){OBJECT_BUFFER,
                                   (GLuint)gl_attribute_parameter(
                                       index, GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING),
                                   USE_VERTICES, 0, index});
    }
    if (call_arg_index(call->info, "type") >= 0)
        add_buffer(uses, GL_ELEMENT_ARRAY_BUFFER, USE_INDICES);
    if (call_arg_index(call->info, "indirect") >= 0)
        add_buffer(uses, GL_DRAW_INDIRECT_BUFFER, USE_INDIRECT);
    add_programs(uses, false);
    bool feeds_back = gl_feedback_is_recording();
    for (GLint i = 0; feeds_back && i < gl_integer(GL_MAX_TRANSFORM_FEEDBACK_SEPARATE_ATTRIBS); i++)
        add_indexed_buffer(uses, GL_TRANSFORM_FEEDBACK_BUFFER, i, USE_FEEDBACK);
    add_framebuffer(uses, GL_DRAW_FRAMEBUFFER,
                    GL_COLOR_BUFFER_BIT | (gl.IsEnabled(GL_DEPTH_TEST) ? GL_DEPTH_BUFFER_BIT : 0) |
                        (gl.IsEnabled(GL_STENCIL_TEST) ? GL_STENCIL_BUFFER_BIT : 0));
}

static GLbitfield cleared_buffers(const struct call *call) {
    if (call->info->canonical == CALL_glClear)
        return (GLbitfield)call->args[0].u;
    return call->args[0].u == GL_COLOR     ? GL_COLOR_BUFFER_BIT
           : call->args[0].u == GL_DEPTH   ? GL_DEPTH_BUFFER_BIT
           : call->args[0].u == GL_STENCIL ? GL_STENCIL_BUFFER_BIT
                                           : GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT;
}

static void add_named(struct bytes *uses, const struct call *call, int index, enum use_role role) {
    add(uses,
        (struct use){call_object_kind(call, index), (GLuint)call->args[index].u, .role = role});
}

static void add_transfer(struct bytes *uses, const struct call *call) {
    const union value *args = call->args;
    switch (call->info->canonical) {
    case CALL_glTexImage2D:
    case CALL_glTexImage3D:
    case CALL_glTexSubImage2D:
    case CALL_glTexSubImage3D:
    case CALL_glCompressedTexImage2D:
    case CALL_glCompressedTexImage3D:
    case CALL_glCompressedTexSubImage2D:
    case CALL_glCompressedTexSubImage3D:
        add_buffer(uses, GL_PIXEL_UNPACK_BUFFER, USE_COPY_SOURCE);
        add_texture(uses, args[0].u, USE_UPLOADED);
        break;
    case CALL_glClearTexImageEXT:
    case CALL_glClearTexSubImageEXT:
        add_named(uses, call, 0, USE_UPLOADED);
        break;
    case CALL_glCopyTexImage2D:
    case CALL_glCopyTexSubImage2D:
    case CALL_glCopyTexSubImage3D:
        add_framebuffer(uses, GL_READ_FRAMEBUFFER, GL_COLOR_BUFFER_BIT);
        add_texture(uses, args[0].u, USE_COPY_TARGET);
        break;
    case CALL_glGenerateMipmap:
        add_texture(uses, args[0].u, USE_COPY_SOURCE);
        add_texture(uses, args[0].u, USE_COPY_TARGET);
        break;
    case CALL_glCopyImageSubData:
        add_named(uses, call, 0, USE_COPY_SOURCE);
        add_named(uses, call, 6, USE_COPY_TARGET);
        break;
    case CALL_glReadPixels:
    case CALL_glReadnPixels:
        add_framebuffer(uses, GL_READ_FRAMEBUFFER, GL_COLOR_BUFFER_BIT);
        add_buffer(uses, GL_PIXEL_PACK_BUFFER, USE_COPY_TARGET);
        break;
    case CALL_glBufferData:
    case CALL_glBufferSubData:
    case CALL_glBufferStorageEXT:
    case CALL_glUnmapBuffer:
    case CALL_glFlushMappedBufferRange:
        add_buffer(uses, args[0].u, USE_UPLOADED);
        break;
    case CALL_glMapBufferRange:
    case CALL_glMapBufferOES:
        add_buffer(uses, args[0].u, USE_MAPPED);
        break;
    case CALL_glCopyBufferSubData:
        add_buffer(uses, args[0].u, USE_COPY_SOURCE);
        add_buffer(uses, args[1].u, USE_COPY_TARGET);
        break;
    default:
        break;
    }
}

void uses_collect(const struct call *call, struct bytes *uses) {
    uint32_t flags = call->info->flags;
    bytes_resize(uses, 0);
    if (flags & (CALL_DRAW | CALL_MULTI_DRAW)) {
        add_draw(uses, call);
    } else if (flags & CALL_DISPATCH) {
        add_programs(uses, true);
        if (call_arg_index(call->info, "indirect") >= 0)
            add_buffer(uses, GL_DISPATCH_INDIRECT_BUFFER, USE_INDIRECT);
    } else if (flags & CALL_CLEAR) {
        add_framebuffer(uses, GL_DRAW_FRAMEBUFFER, cleared_buffers(call));
    } else if (flags & CALL_BLIT) {
        add_framebuffer(uses, GL_READ_FRAMEBUFFER, (GLbitfield)call->args[8].u);
        add_framebuffer(uses, GL_DRAW_FRAMEBUFFER, (GLbitfield)call->args[8].u);
    } else {
        add_transfer(uses, call);
    }
    gl_take_error();
}
