/* Only a multi-draw gives gl_DrawID a value, so a single draw gets its own by coming last in one
 * whose other draws are empty. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

/* The empty draws make the time for a whole multi-draw grow with the square of this. */
#define MAX_DRAW_ID 65535
#define MAX_DRAW_ID_TEXT "65,535"

/* Exported programs see this beside GL's own prototypes, so it goes without core/api/gl.h. */
struct numbered_draw {
    uint32_t id;
    uint32_t mode, index_type; /* 0 without indices */
    bool is_indirect;
    const void *pointer; /* to the command, or to the indices */
    int32_t first, base_vertex, count, instances;
    uint32_t base_instance;
};

/* Raises GL_INVALID_ENUM if it cannot be drawn. */
void draw_numbered(const struct numbered_draw *draw);
