/* Reads the objects that a draw runs with. */
#include "replay/analysis/state/state.h"
#include "core/gl/fixed_arrays.h"
#include "replay/glsl/repair.h"
#include "replay/player/names.h"
#include "replay/player/portability.h"

const struct attribute_part_row attribute_parts[PART_COUNT] = {
    {"values", GL_CURRENT_VERTEX_ATTRIB, CALL_glVertexAttrib4f},
    {"buffer", GL_VERTEX_BINDING_BUFFER, CALL_glBindVertexBuffer},
    {"offset", GL_VERTEX_BINDING_OFFSET, CALL_glBindVertexBuffer},
    {"stride", GL_VERTEX_BINDING_STRIDE, CALL_glBindVertexBuffer},
    {"size", GL_VERTEX_ATTRIB_ARRAY_SIZE, CALL_glVertexAttribPointer},
    {"type", GL_VERTEX_ATTRIB_ARRAY_TYPE, CALL_glVertexAttribPointer},
    {"normalized", GL_VERTEX_ATTRIB_ARRAY_NORMALIZED, CALL_glVertexAttribPointer},
    {"integer", GL_VERTEX_ATTRIB_ARRAY_INTEGER, CALL_glVertexAttribPointer},
    {"divisor", GL_VERTEX_ATTRIB_ARRAY_DIVISOR, CALL_glVertexBindingDivisor},
};

struct reading {
    struct player *player;
    struct draw_state *state;
    struct state_program *program;
    bool has_failed;
};

const char *state_keep_name(struct draw_state *state, const char *name) {
    char written[PROGRAM_NAME_MAX];
    snprintf(written, sizeof written, "%s", name);
    repair_restore_name(written);
    return texts_keep(&state->texts, "%s", written);
}

#define ADD(reading, list, item)                                                                   \
    (bytes_append(list, item, sizeof *(item)), (reading)->has_failed |= (list)->failed)

static void add_attribute(const struct program_resource *resource, void *data) {
    struct reading *reading = data;
    struct vertex_input input = vertex_input_get((GLuint)resource->slot);
    const struct vertex_attribute *format = &input.format;
    struct state_attribute attribute = {state_keep_name(reading->state, resource->name),
                                        (GLuint)resource->slot, format->is_enabled,
                                        .has_buffer = format->buffer};
    struct datum *parts = attribute.parts;
    if (format->is_enabled) {
        struct vertex_binding binding = vertex_binding_get(input.binding);
        parts[PART_BUFFER] =
            datum_of(VALUE_INT, names_in_capture(reading->player, OBJECT_BUFFER, format->buffer));
        parts[PART_OFFSET] = datum_of(VALUE_INT, binding.offset + input.relative_offset);
        parts[PART_STRIDE] = datum_of(VALUE_INT, binding.stride);
        parts[PART_SIZE] = datum_of(format->size == GL_BGRA ? VALUE_ENUM : VALUE_INT, format->size);
        parts[PART_TYPE] = datum_of(VALUE_ENUM, format->type);
        parts[PART_NORMALIZED] = datum_of(FORM_TRUTH, format->is_normalized);
        parts[PART_INTEGER] = datum_of(FORM_TRUTH, format->is_integer);
        parts[PART_DIVISOR] = datum_of(VALUE_INT, format->divisor);
    } else {
        struct typed_values constant =
            vertex_constant_get(player_set_types(reading->player), attribute.location);
        /* Older captures restore every constant as floats, with an integer's bits unchanged. */
        const struct uniform_type *read_as = uniform_type_find(resource->type);
        if (constant.type == VALUE_FLOAT && read_as)
            constant.type = read_as->base;
        parts[PART_VALUES] = constant.type == VALUE_DOUBLE
                                 ? datum_of_wide(constant.type, constant.d, 4)
                                 : datum_of_components(constant.type, constant.u, 4);
    }
    ADD(reading, &reading->state->vertices.attributes, &attribute);
}

static void read_vertices(struct reading *reading) {
    struct state_vertices *vertices = &reading->state->vertices;
    GLuint program = program_for_stage(GL_VERTEX_SHADER);
    vertices->array = object_facts_get(reading->player, OBJECT_VERTEX_ARRAY,
                                       (GLuint)gl_integer(GL_VERTEX_ARRAY_BINDING));
    vertices->element_buffer = names_in_capture(
        reading->player, OBJECT_BUFFER, (GLuint)gl_integer(GL_ELEMENT_ARRAY_BUFFER_BINDING));
    if (program)
        program_visit_attributes(program, add_attribute, reading);
    EACH_ARRAY (index, fixed_arrays_enabled()) {
        struct program_resource array = {.slot = (GLint)index};
        snprintf(array.name, sizeof array.name, "%s", fixed_array_name(index));
        add_attribute(&array, reading);
    }
}

static void read_buffers(struct reading *reading) {
    for (const struct indexed_target *row = indexed_targets;
         row < indexed_targets + INDEXED_TARGET_COUNT; row++) {
        for (GLuint index = 0, count = (GLuint)gl_integer(row->limit); index < count; index++) {
            struct indexed_buffer bound =
                portable_program_binding(reading->player, row->target, index);
            if (!bound.name)
                continue;
            struct state_buffer buffer = {
                object_facts_get(reading->player, OBJECT_BUFFER, bound.name), row->target, index,
                bound.start, .size = bound.size};
            ADD(reading, &reading->state->buffers, &buffer);
        }
    }
}

static void add_texture(struct reading *reading, const char *name,
                        const struct sampled_texture *sampled) {
    struct bindings bindings;
    bindings_enter(&bindings);
    const struct texture_target *target = programs_bind_texture(sampled);
    if (target) {
        struct state_texture texture = {
            name,           sampled->type,
            sampled->unit,  names_in_capture(reading->player, OBJECT_SAMPLER, sampled->sampler),
            sampled->image, .texture = texture_facts_get(reading->player, target, sampled->name)};
        texture.parameters =
            parameters_get(player_set_types(reading->player), target->target, sampled->sampler);
        ADD(reading, &reading->state->textures, &texture);
    }
    bindings_leave(&bindings);
}

static void add_uniform(const struct program_resource *resource, void *data) {
    struct reading *reading = data;
    const struct uniform_type *type = uniform_type_find_even_wide(resource->type);
    struct state_uniform uniform = {state_keep_name(reading->state, resource->name), resource->type,
                                    .values.is_list = true};
    struct sampled_texture sampled;
    _Alignas(GLdouble) uint32_t values[UNIFORM_MAX_WORDS] = {0};
    if (type) {
        program_read_uniform(reading->program->host_name, resource->slot, type, values);
        uniform.values = type->is_wide ? datum_of_wide(type->base, values, type->components)
                                       : datum_of_components(type->base, values, type->components);
    }
    ADD(reading, &reading->program->uniforms, &uniform);
    if (programs_find_texture(reading->player, reading->program->host_name, resource, &sampled))
        add_texture(reading, uniform.name, &sampled);
}

static void add_block(const struct program_resource *resource, void *data) {
    struct reading *reading = data;
    GLuint program = reading->program->host_name, index = (GLuint)resource->slot;
    struct state_block block = {state_keep_name(reading->state, resource->name),
                                .layout = program_block_get(program, GL_UNIFORM_BLOCK, index)};
    struct indexed_buffer bound =
        portable_program_binding(reading->player, GL_UNIFORM_BUFFER, block.layout.binding);
    block.buffer = names_in_capture(reading->player, OBJECT_BUFFER, bound.name);
    block.start = bound.start;
    state_read_members(reading->player, program, index, bound, reading->state, &block);
    reading->has_failed |= block.members.failed;
    ADD(reading, &reading->program->blocks, &block);
}

static void read_programs(struct reading *reading) {
    GLuint names[MAX_PROGRAMS];
    for (int i = 0, count = programs_in_use(names); i < count; i++) {
        struct bindings bindings;
        struct state_program program = {object_facts_get(reading->player, OBJECT_PROGRAM, names[i]),
                                        .host_name = names[i]};
        reading->program = &program;
        program_visit_uniforms(names[i], add_uniform, reading);
        bindings_enter(&bindings);
        program_visit_blocks(names[i], add_block, reading);
        bindings_leave(&bindings);
        ADD(reading, &reading->state->programs, &program);
        reading->program = NULL;
    }
}

static void add_fixed_texture(const char *name, const struct sampled_texture *texture, void *data) {
    struct reading *reading = data;
    add_texture(reading, texts_keep(&reading->state->texts, "%s", name), texture);
}

static void read_framebuffer(struct reading *reading) {
    struct state_framebuffer *framebuffer = &reading->state->framebuffer;
    struct render_target targets[MAX_RENDER_TARGETS];
    struct bindings bindings;
    bindings_enter(&bindings);
    framebuffer->object =
        object_facts_get(reading->player, OBJECT_FRAMEBUFFER, (GLuint)bindings.draw_framebuffer);
    for (int i = 0, count = targets_list(reading->player, targets); i < count; i++) {
        const struct image *image = &targets[i].image;
        struct state_attachment attachment = {
            targets[i], .object = object_facts_get(reading->player, object_kind_of(image->target),
                                                   image->name)};
        attachment.target.image = portable_program_image(reading->player, image);
        ADD(reading, &framebuffer->attachments, &attachment);
    }
    framebuffer->status = gl.CheckFramebufferStatus(GL_DRAW_FRAMEBUFFER);
    bindings_leave(&bindings);
}

bool state_read_objects(struct player *player, struct draw_state *state) {
    struct reading reading = {player, .state = state};
    read_vertices(&reading);
    read_buffers(&reading);
    read_programs(&reading);
    programs_visit_fixed_textures(add_fixed_texture, &reading);
    read_framebuffer(&reading);
    gl_take_error();
    return !reading.has_failed;
}

void state_finish(struct draw_state *state) {
    EACH_OF (struct state_program, program, state->programs) {
        EACH_OF (struct state_block, block, program->blocks)
            bytes_finish(&block->members);
        bytes_finish(&program->uniforms);
        bytes_finish(&program->blocks);
    }
    bytes_finish(&state->entries);
    bytes_finish(&state->buffers);
    bytes_finish(&state->programs);
    bytes_finish(&state->textures);
    bytes_finish(&state->vertices.attributes);
    bytes_finish(&state->framebuffer.attachments);
    bytes_finish(&state->edited);
    texts_finish(&state->texts);
    *state = (struct draw_state){0};
}
