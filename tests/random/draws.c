// Every kind of draw, under whatever state earlier operations left.
#include <stdio.h>

#include "operations.h"

enum {
    MAX_BASE_VERTEX = 6,
};

static void fill_empty_unit(int unit, enum texture_shape shape, enum sampled_as sampled_as) {
    if (!current->units[unit][shape])
        texture_bind(texture_pick_for(shape, sampled_as), unit);
}

static bool is_feedback_loop(int unit, enum texture_shape shape) {
    return framebuffer_holds(current->draw_framebuffer, current->units[unit][shape]);
}

void draw_prepare(void) {
    const struct program *program = program_prepare();
    const struct material *material = program->material;
    // The detail comes last, because making a texture can evict one, and it must not be empty.
    fill_empty_unit(program->base_unit, SHAPE_2D, AS_FLOAT);
    fill_empty_unit(program->detail_unit, material->shape, material->sampled_as);
    bool loops = is_feedback_loop(program->base_unit, SHAPE_2D) ||
                 is_feedback_loop(program->detail_unit, material->shape);
    // The shaders write floats, which are undefined in an integer attachment.
    if (loops || framebuffer_has_integers(current->draw_framebuffer))
        framebuffer_bind(GL_DRAW_FRAMEBUFFER, current->framebuffers[0]);
    vertex_array_prepare();
}

static void draw_arrays(GLenum mode, int count) {
    int first = random_below(8);
    if (random_chance(50))
        glDrawArrays(mode, first, count);
    else
        glDrawArraysInstanced(mode, first, count, random_between(1, 3));
}

static void prepare_indices(struct buffer *indices) {
    buffer_make_usable(indices);
    // Otherwise the restart index would name a vertex far past the end.
    if (indices->has_restarts && !glIsEnabled(GL_PRIMITIVE_RESTART_FIXED_INDEX))
        glEnable(GL_PRIMITIVE_RESTART_FIXED_INDEX);
}

static void draw_elements(GLenum mode, int count) {
    uint32_t client_indices[MAX_DRAW_COUNT];
    struct buffer client = {.contents = HOLDS_INDICES};
    struct buffer *source = current->vertex_array->indices;
    const void *indices = as_pointer(4 * random_below(32));
    if (!source) {
        source = &client;
        client.index_type = ONE_OF(GL_UNSIGNED_BYTE, GL_UNSIGNED_SHORT, GL_UNSIGNED_INT);
        client.has_restarts = random_chance(30);
        buffer_fill(&client, client_indices, count * index_size(client.index_type));
        indices = client_indices;
    }
    prepare_indices(source);

    GLenum type = source->index_type;
    int instances = random_between(1, 3), base_vertex = random_between(0, MAX_BASE_VERTEX);
    switch (random_below(6)) {
    case 0:
        glDrawElements(mode, count, type, indices);
        break;
    case 1:
        glDrawRangeElements(mode, 0, MAX_INDEX, count, type, indices);
        break;
    case 2:
        glDrawElementsInstanced(mode, count, type, indices, instances);
        break;
    case 3:
        glDrawElementsBaseVertex(mode, count, type, indices, base_vertex);
        break;
    case 4:
        glDrawRangeElementsBaseVertex(mode, 0, MAX_INDEX, count, type, indices, base_vertex);
        break;
    default:
        glDrawElementsInstancedBaseVertex(mode, count, type, indices, instances, base_vertex);
    }
}

static void draw_indirect(GLenum mode) {
    struct buffer *indices = current->vertex_array->indices;
    const void *command = as_pointer(COMMAND_SIZE * random_below(16));
    buffer_make_usable(current->command_buffer);
    if (indices && random_chance(50)) {
        prepare_indices(indices);
        glDrawElementsIndirect(mode, indices->index_type, command);
    } else {
        glDrawArraysIndirect(mode, command);
    }
}

static void bind_command_buffer(void) {
    struct buffer *buffer = buffer_pick(HOLDS_COMMANDS);
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, buffer->name);
    current->command_buffer = buffer;
}

static GLenum pick_mode(void) {
    if (random_chance(85))
        return ONE_OF(GL_TRIANGLES, GL_TRIANGLE_STRIP, GL_TRIANGLE_FAN);
    return ONE_OF(GL_POINTS, GL_LINES, GL_LINE_STRIP, GL_LINE_LOOP);
}

// Several draws under one state cost llvmpipe a single compile.
static void draw(void) {
    feedback_pause();
    // Only the default vertex array may take indices from client memory.
    bool named_array = current->vertex_array->name != 0;
    if (named_array && !current->vertex_array->indices)
        vertex_array_bind_indices();
    if (named_array && !current->command_buffer)
        bind_command_buffer();
    draw_prepare();
    bool has_indices = !named_array || current->vertex_array->indices;

    for (int remaining = random_between(2, 4); remaining > 0; remaining--) {
        GLenum mode = pick_mode();
        int count = random_chance(4) ? 0 : random_between(3, MAX_DRAW_COUNT);
        if (named_array && current->command_buffer && random_chance(25))
            draw_indirect(mode);
        else if (has_indices && random_chance(60))
            draw_elements(mode, count);
        else
            draw_arrays(mode, count);
        if (random_chance(25))
            program_change_uniforms();
    }
}

static void draw_to_framebuffer(void) {
    if (!current->draw_framebuffer->name)
        framebuffer_bind(GL_DRAW_FRAMEBUFFER, framebuffer_pick());
    draw();
}

void draw_to_window(void) {
    puts("draw_to_window");
    if (current->draw_framebuffer->name)
        framebuffer_bind(GL_DRAW_FRAMEBUFFER, current->framebuffers[0]);
    state_relax();
    draw();
}

const struct operation draw_operations[] = {
    OPERATION(1, draw),
    OPERATION(5, draw_to_framebuffer),
    OPERATION(3, bind_command_buffer),
    OPERATIONS_END,
};
