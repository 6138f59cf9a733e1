// Each file ends with a table of its operations. To add one, write a function and add a row.
// Also declared here is what the files ask of each other; all of it acts on the current context.
#ifndef RANDOM_OPERATIONS_H
#define RANDOM_OPERATIONS_H

#include "model.h"
#include "operation.h"

extern const struct operation buffer_operations[], buffer_map_operations[], context_operations[],
    draw_operations[], error_operations[], feedback_operations[], framebuffer_operations[],
    framebuffer_transfer_operations[], program_operations[], query_operations[],
    renderbuffer_operations[], sampling_operations[], state_operations[], texture_operations[],
    texture_image_operations[], vertex_array_operations[];

void operations_run_one(void);

void contexts_init(void);
void contexts_swap_buffers(void);
void contexts_finish(void);

// Picks a format with all the `wanted` flags and none of the `unwanted` ones.
const struct format *format_pick(enum sampled_as sampled_as, unsigned wanted, unsigned unwanted);

// The *_pick functions create an object when the pool has none that fits.
struct image *texture_pick(void);
struct image *texture_pick_for(enum texture_shape shape, enum sampled_as sampled_as);
struct image *texture_create(enum texture_shape shape, enum sampled_as sampled_as,
                             const struct format *format, bool attachable);
GLenum texture_target(const struct image *texture);
// The target of one layer's image: a face for cube maps.
GLenum texture_image_target(const struct image *texture, int layer);
int texture_layers(const struct image *texture, int level);
void texture_bind(struct image *texture, int unit);
// Leaves the texture bound on the active unit, and returns its target.
GLenum texture_bind_anywhere(struct image *texture);
bool texture_is_held(const struct image *texture);
// Gives the bound texture storage and contents at every level.
void texture_define(struct image *texture);
void sampling_init_texture(const struct image *texture);

struct buffer *buffer_pick(enum buffer_contents contents);
struct buffer *buffer_create(enum buffer_contents contents);
// Binds to a target that no draw reads, and returns it.
GLenum buffer_bind_anywhere(struct buffer *buffer);
bool buffer_is_held(const struct buffer *buffer);
// Makes contents of the buffer's kind. Ranges start and end on multiples of COMMAND_SIZE.
void buffer_fill(const struct buffer *buffer, void *memory, int size);
void buffer_pick_range(const struct buffer *buffer, int *offset, int *size);
int index_size(GLenum type);
// Ends any map that forbids GL to use the buffer. Takes NULL.
void buffer_make_usable(struct buffer *buffer);

struct image *renderbuffer_pick(bool depth, int samples);

// An object, never the window.
struct framebuffer *framebuffer_pick(void);
void framebuffer_bind(GLenum target, struct framebuffer *framebuffer);
int framebuffer_size(const struct framebuffer *framebuffer);
bool framebuffer_holds(const struct framebuffer *framebuffer, const struct image *image);
bool framebuffer_has_integers(const struct framebuffer *framebuffer);
GLenum framebuffer_depth_point(const struct format *format);
// Deletion detaches an image from the bound framebuffers only.
void framebuffers_forget(const struct image *image);
void framebuffer_clear_color(int draw_buffer, enum sampled_as sampled_as);

void vertex_arrays_init(void);
void vertex_array_bind_any(bool allow_default);
void vertex_array_bind_indices(void);
// Gives every enabled attribute something to read.
void vertex_array_prepare(void);

const struct material *material_pick(void);
void shaders_attach_graphics(GLuint program, const struct material *material);
void shaders_attach_compute(GLuint program);

void program_use(struct program *program);
// Makes sure that a program is in use and that its block has a buffer.
struct program *program_prepare(void);
void program_change_uniforms(void);

// Turns off the state that could keep a clear from reaching every pixel.
void state_unmask(void);
// Turns off some of the state that hides draws.
void state_relax(void);

void draw_prepare(void);
void draw_to_window(void);
void feedback_pause(void);
void feedback_end(void);

#endif
