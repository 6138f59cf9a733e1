#include "operations.h"

#include <stdio.h>

static const struct operation *const tables[] = {
    buffer_operations,
    buffer_map_operations,
    context_operations,
    draw_operations,
    error_operations,
    feedback_operations,
    framebuffer_operations,
    framebuffer_transfer_operations,
    program_operations,
    query_operations,
    renderbuffer_operations,
    sampling_operations,
    state_operations,
    texture_operations,
    texture_image_operations,
    vertex_array_operations,
    NULL,
};

void operations_run_one(void) {
    const struct operation *operation = operation_pick(tables);
    puts(operation->name);
    operation->run();
}
