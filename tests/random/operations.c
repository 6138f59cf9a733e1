#include "operations.h"

#include <stdio.h>

static const struct operation *const tables[] = {
    buffer_operations,        buffer_map_operations,
    context_operations,       draw_operations,
    error_operations,         feedback_operations,
    framebuffer_operations,   framebuffer_transfer_operations,
    program_operations,       query_operations,
    renderbuffer_operations,  sampling_operations,
    state_operations,         texture_operations,
    texture_image_operations, vertex_array_operations,
};

static int total_weight(void) {
    int total = 0;
    for (int i = 0; i < LENGTH(tables); i++)
        for (const struct operation *row = tables[i]; row->weight; row++)
            total += row->weight;
    return total;
}

void operations_run_one(void) {
    int ticket = random_below(total_weight());
    for (int i = 0; i < LENGTH(tables); i++) {
        for (const struct operation *row = tables[i]; row->weight; row++) {
            ticket -= row->weight;
            if (ticket < 0) {
                puts(row->name);
                row->run();
                return;
            }
        }
    }
}
