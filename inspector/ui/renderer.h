/* Draws ImGui's triangles with OpenGL ES 3. Its objects go with the context. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum channels {
    CHANNELS_RGB, /* opaque */
    CHANNELS_RGBA,
    CHANNELS_RED,
    CHANNELS_GREEN,
    CHANNELS_BLUE,
    CHANNELS_ALPHA,
    CHANNELS_COUNT
};

struct texture {
    unsigned name;
    enum channels channels;
    bool has_mipmaps, is_smooth;
};

/* `colors` is RGBA, top row first. The name stays 0 if the GPU cannot hold it. */
void texture_init(struct texture *texture, int width, int height, const uint8_t *colors);
void texture_finish(struct texture *texture);
/* Readies a texture for being drawn at `zoom` screen pixels for each of its own. */
void texture_prepare(struct texture *texture, enum channels channels, float zoom);

struct vertex {
    float x, y, u, v;
    uint32_t color;
};

struct batch {
    unsigned texture;
    float left, top, right, bottom; /* the clip, in pixels */
    unsigned first_vertex, first_index, index_count;
};

bool renderer_init(void);
/* Rises whenever any texture changes. */
unsigned renderer_texture_changes(void);
void renderer_begin(int width, int height, uint32_t background);
void renderer_load(const struct vertex *vertices, size_t vertex_count, const uint16_t *indices,
                   size_t index_count);
void renderer_draw(const struct batch *batch);
