/* Names the stage of each piece of state, and the call that set it. */
#include "core/gl/buffer.h"
#include "core/api/texture_target.h"
#include "replay/analysis/state/state.h"
#include <stdlib.h>
#include <string.h>

const char *state_stage_of(const struct state_row *row) {
    static const char *const stages[][2] = {{"Vertices", STAGE_VERTEX_INPUT},
                                            {"Viewport", STAGE_RASTERIZER},
                                            {"Clip distances", STAGE_RASTERIZER},
                                            {"Rasterizer", STAGE_RASTERIZER},
                                            {"Multisample", STAGE_RASTERIZER},
                                            {"Depth", STAGE_DEPTH_STENCIL},
                                            {"Stencil", STAGE_DEPTH_STENCIL},
                                            {"Blend", STAGE_OUTPUT},
                                            {"Clear", STAGE_OUTPUT}};
    for (size_t i = 0; i < COUNT_OF(stages); i++) {
        if (strcmp(stages[i][0], row->group) == 0)
            return stages[i][1];
    }
    return STAGE_OTHER;
}

json_t *state_describe_setter(const struct origin_view *view, uint32_t call) {
    return call && !capture_call(view->capture, call)->is_own ? json_integer(call) : json_null();
}

uint32_t state_row_setter(const struct origin_view *view, const struct state_row *row,
                          GLuint index) {
    bool is_face =
        row->selector == GL_FRONT || row->selector == GL_BACK || row->selector == GL_FRONT_AND_BACK;
    return origin_of_index(view, row->setter, is_face ? 0 : row->selector,
                           is_face ? row->selector == GL_BACK : index);
}

static void mark(const struct origin_view *view, json_t *item, uint32_t call) {
    json_object_set_new(item, "set_by", state_describe_setter(view, call));
}

static bool is_named(const json_t *item, const char *field, GLenum value) {
    return strcmp(state_text(item, field), enum_name(NULL, value)) == 0;
}

struct origin state_texture_binding(const struct origin_view *view, const json_t *texture) {
    GLuint unit = state_number(texture, "unit");
    GLenum target = GL_TEXTURE_EXTERNAL_OES;
    if (strstr(state_text(texture, "type"), "image"))
        return origin_of_binding(view, CALL_glBindImageTexture, 0, unit, OBJECT_TEXTURE);
    for (size_t i = 0; i < TEXTURE_TARGET_COUNT && !strstr(state_text(texture, "type"), "External");
         i++)
        target = is_named(texture, "target", texture_targets[i].target) ? texture_targets[i].target
                                                                        : target;
    return origin_of_binding(view, CALL_glBindTexture, unit, target, OBJECT_TEXTURE);
}

static void annotate_texture(const struct origin_view *view, json_t *texture) {
    GLuint sampler = state_number(texture, "sampler");
    json_t *parameter;
    mark(view, texture, state_texture_binding(view, texture).call);
    FOR_EACH (parameter, texture, "parameters") {
        const struct parameter_row *row = parameter_rows;
        while (row + 1 < parameter_rows + PARAMETER_ROW_COUNT &&
               !is_named(parameter, "name", row->pname))
            row++;
        mark(
            view, parameter,
            sampler && row->is_sampler_state
                ? origin_find(view, CALL_glSamplerParameteri, sampler, row->pname).call
                : origin_find(view, CALL_glTexParameteri, state_number(texture, "name"), row->pname)
                      .call);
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

static void annotate_vertices(const struct origin_view *view, json_t *vertices) {
    GLuint array = state_number(vertices, "name");
    json_t *attribute;
    mark(view, vertices,
         origin_of_binding(view, CALL_glBindVertexArray, 0, 0, OBJECT_VERTEX_ARRAY).call);
    json_object_set_new(
        vertices, "element_buffer_set_by",
        state_describe_setter(view, origin_of_binding(view, CALL_glBindVertexBuffer, array,
                                                      GL_ELEMENT_ARRAY_BUFFER, OBJECT_BUFFER)
                                        .call));
    FOR_EACH (attribute, vertices, "attributes") {
        bool is_constant = json_object_get(attribute, "values");
        GLuint location = state_number(attribute, "location");
        mark(view, attribute,
             later_call(state_attribute_setter(view, array, location,
                                               is_constant ? CALL_glVertexAttrib4f
                                                           : CALL_glVertexAttribPointer),
                        state_attribute_setter(view, array, location,
                                               is_constant ? CALL_glEnableVertexAttribArray
                                                           : CALL_glBindVertexBuffer)));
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

static void annotate_program(const struct origin_view *view, json_t *program) {
    json_t *item;
    mark(view, program, program_setter(view));
    FOR_EACH (item, program, "uniforms") {
        mark(view, item,
             origin_of_uniform(view, state_number(program, "name"), state_text(item, "name")).call);
    }
    FOR_EACH (item, program, "blocks") {
        mark(
            view, item,
            later_call(buffer_binder(view, GL_UNIFORM_BUFFER, state_number(item, "binding")),
                       origin_find(view, CALL_glBufferData, state_number(item, "buffer"), 0).call));
    }
}

static void annotate_framebuffer(const struct origin_view *view, json_t *framebuffer) {
    json_t *attachment;
    mark(view, framebuffer,
         origin_of_binding(view, CALL_glBindFramebuffer, 0, GL_DRAW_FRAMEBUFFER, OBJECT_FRAMEBUFFER)
             .call);
    FOR_EACH (attachment, framebuffer, "attachments") {
        const char *name = state_text(attachment, "attachment");
        GLenum point = name[0] == 'c' ? GL_COLOR_ATTACHMENT0 +
                                            (GLenum)strtoul(name + strlen("color"), NULL, 10)
                       : name[0] == 'd' ? GL_DEPTH_ATTACHMENT
                                        : GL_STENCIL_ATTACHMENT;
        mark(view, attachment,
             origin_find(view, CALL_glFramebufferTexture, state_number(framebuffer, "name"), point)
                 .call);
    }
}

void state_annotate(const struct origin_view *view, json_t *state) {
    json_t *item;
    annotate_vertices(view, json_object_get(state, "vertices"));
    annotate_framebuffer(view, json_object_get(state, "framebuffer"));
    FOR_EACH (item, state, "programs") {
        annotate_program(view, item);
    }
    FOR_EACH (item, state, "textures") {
        annotate_texture(view, item);
    }
    FOR_EACH (item, state, "buffers") {
        for (const struct indexed_target *row = indexed_targets;
             row < indexed_targets + INDEXED_TARGET_COUNT; row++) {
            if (is_named(item, "target", row->target))
                mark(view, item, buffer_binder(view, row->target, state_number(item, "index")));
        }
    }
}
