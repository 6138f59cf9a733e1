/* Names the call that set each of a state's objects, bindings and uniforms. */
#include "replay/analysis/state/state.h"

uint32_t state_programs_call(const struct origin_view *view, uint32_t call) {
    return call && !capture_call(view->capture, call)->is_own ? call : 0;
}

static uint32_t setter_of(const struct origin_view *view, struct origin origin) {
    return state_programs_call(view, origin.call);
}

struct origin state_texture_binding(const struct origin_view *view,
                                    const struct state_texture *texture) {
    if (texture->type->is_image)
        return origin_of_binding(view, CALL_glBindImageTexture, 0, texture->unit, OBJECT_TEXTURE);
    return origin_of_binding(view, CALL_glBindTexture, texture->unit, texture->type->texture_target,
                             OBJECT_TEXTURE);
}

static void annotate_texture(const struct origin_view *view, struct state_texture *texture) {
    texture->set_by = setter_of(view, state_texture_binding(view, texture));
    for (size_t i = 0; i < PARAMETER_ROW_COUNT; i++) {
        const struct parameter_row *row = &parameter_rows[i];
        texture->parameters_set_by[i] = setter_of(
            view, texture->sampler && row->is_sampler_state
                      ? origin_find(view, CALL_glSamplerParameteri, texture->sampler, row->pname)
                      : origin_find(view, CALL_glTexParameteri, texture->texture.object.name,
                                    row->pname));
    }
}

uint32_t state_attribute_setter(const struct origin_view *view, GLuint array, GLuint location,
                                enum call_id setter) {
    if (setter != CALL_glBindVertexBuffer && setter != CALL_glVertexBindingDivisor)
        return origin_find(view, setter, setter == CALL_glVertexAttrib4f ? 0 : array, location)
            .call;
    /* These belong to a binding. Other calls pick the attribute's own only as they fill it. */
    struct origin picked = origin_find(view, CALL_glVertexAttribBinding, array, location);
    bool is_choice =
        picked.call && capture_signature(view->capture, picked.call)->info->canonical ==
                           CALL_glVertexAttribBinding;
    return later_call(is_choice ? picked.call : 0,
                      origin_find(view, setter, array, picked.call ? picked.value : location).call);
}

static void annotate_vertices(const struct origin_view *view, struct state_vertices *vertices) {
    GLuint array = vertices->array.name;
    vertices->set_by =
        setter_of(view, origin_of_binding(view, CALL_glBindVertexArray, 0, 0, OBJECT_VERTEX_ARRAY));
    vertices->element_buffer_set_by =
        setter_of(view, origin_of_binding(view, CALL_glBindVertexBuffer, array,
                                          GL_ELEMENT_ARRAY_BUFFER, OBJECT_BUFFER));
    EACH_OF (struct state_attribute, attribute, vertices->attributes) {
        uint32_t format = state_attribute_setter(view, array, attribute->location,
                                                 attribute->is_enabled ? CALL_glVertexAttribPointer
                                                                       : CALL_glVertexAttrib4f),
                 source =
                     state_attribute_setter(view, array, attribute->location,
                                            attribute->is_enabled ? CALL_glBindVertexBuffer
                                                                  : CALL_glEnableVertexAttribArray);
        attribute->set_by = state_programs_call(view, later_call(format, source));
    }
}

static uint32_t buffer_binder(const struct origin_view *view, GLenum target, GLuint index) {
    return origin_of_binding(view, CALL_glBindBufferBase, 0, (uint64_t)target << 32 | index,
                             OBJECT_BUFFER)
        .call;
}

static uint32_t program_setter(const struct origin_view *view) {
    struct origin used = origin_find(view, CALL_glUseProgram, 0, 0),
                  pipeline = origin_find(view, CALL_glBindProgramPipeline, 0, 0);
    return used.value
               ? used.call
               : later_call(later_call(used.call, pipeline.call),
                            origin_find(view, CALL_glUseProgramStages, pipeline.value, 0).call);
}

static void annotate_program(const struct origin_view *view, struct state_program *program) {
    program->set_by = state_programs_call(view, program_setter(view));
    EACH_OF (struct state_uniform, uniform, program->uniforms)
        uniform->set_by =
            setter_of(view, origin_of_uniform(view, program->object.name, uniform->name));
    EACH_OF (struct state_block, block, program->blocks)
        block->set_by = state_programs_call(
            view, later_call(buffer_binder(view, GL_UNIFORM_BUFFER, block->layout.binding),
                             origin_find(view, CALL_glBufferData, block->buffer, 0).call));
}

void state_annotate(const struct origin_view *view, struct draw_state *state) {
    struct state_framebuffer *framebuffer = &state->framebuffer;
    annotate_vertices(view, &state->vertices);
    framebuffer->set_by =
        setter_of(view, origin_of_binding(view, CALL_glBindFramebuffer, 0, GL_DRAW_FRAMEBUFFER,
                                          OBJECT_FRAMEBUFFER));
    EACH_OF (struct state_attachment, attachment, framebuffer->attachments)
        attachment->set_by =
            setter_of(view, origin_find(view, CALL_glFramebufferTexture, framebuffer->object.name,
                                        attachment->target.point));
    EACH_OF (struct state_program, program, state->programs)
        annotate_program(view, program);
    EACH_OF (struct state_texture, texture, state->textures)
        annotate_texture(view, texture);
    EACH_OF (struct state_buffer, buffer, state->buffers)
        buffer->set_by =
            state_programs_call(view, buffer_binder(view, buffer->target, buffer->index));
}
