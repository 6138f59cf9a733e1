#include "model.h"

struct context *current;

void *model_allocate(size_t size) {
    static max_align_t arena[8192];
    static size_t used;
    size_t cells = (size + sizeof(arena[0]) - 1) / sizeof(arena[0]);
    if (used + cells > LENGTH(arena))
        fail("the model is full; enlarge the arena in model.c");
    used += cells;
    return &arena[used - cells];
}

GLuint model_new_name(PFNGLGENBUFFERSPROC generate, PFNGLISBUFFERPROC is_in_use) {
    // Always starting from one place brings the names of deleted objects back into use.
    GLuint name = 500;
    if (random_chance(88)) {
        generate(1, &name);
        return name;
    }
    while (is_in_use(name))
        name++;
    return name;
}

const void *as_pointer(intptr_t offset) {
    return (const void *)offset;
}
