/* Lets jgfx bind and transfer objects in a context that is not its own, and then put it back. */
#pragma once
#include "core/api/texture_target.h"
#include "core/gl/imaging.h"

#define BINDINGS_BUFFER_COUNT 7
#define BINDINGS_STORE_COUNT 20
#define BINDINGS_TRANSFER_COUNT 14

struct bindings {
    GLint unit; /* the last texture unit, which jgfx borrows */
    GLint active_texture, textures[TEXTURE_TARGET_COUNT], sampler;
    GLint buffers[BINDINGS_BUFFER_COUNT], pixel_store[BINDINGS_STORE_COUNT];
    size_t target_count, store_count, transfer_count; /* that the context has */
    GLfloat transfer[BINDINGS_TRANSFER_COUNT];
    struct imaging imaging;
    bool clamps_reads;
    GLint read_framebuffer, draw_framebuffer, renderbuffer, vertex_array, feedback;
};

/* Notes the bindings, activates the borrowed unit, and makes pixel transfers plain and tight. */
void bindings_enter(struct bindings *saved);
void bindings_leave(const struct bindings *saved);
/* Whether the context has a pixel transfer that is not the plain one. */
bool bindings_has_transfer(void);
