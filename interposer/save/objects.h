/* Shared among the files that save objects. Callers are inside quiet_begin. */
#pragma once
#include "core/gl/bindings.h"
#include "core/gl/image.h"
#include "emit.h"
#include "interposer/common/quiet.h"
#include "interposer/save/save.h"
#include "interposer/common/session.h"
#include "interposer/common/stream.h"

/* Saves the object unless the range has met it. Not between save_begin and save_end. */
void save_object(enum object_kind kind, GLuint name);
bool save_has_met(enum object_kind kind, GLuint name);
/* The object that is bound there, and then the binding. The unit must be the active one. */
void save_texture_binding(const struct texture_target *target, GLuint unit);
void save_buffer_binding(GLenum target);
/* True if the object that is bound there is large, and has been left for save_deferred_bindings. */
bool save_defer_texture(const struct texture_target *target, GLuint unit);
bool save_defer_buffer(GLenum target);
/* Brackets the calls that restore one object. Both here and at replay, bindings are free to change
 * in between, and pixel transfers are plain. */
void save_begin(struct bindings *bindings, enum object_kind kind, GLuint name);
void save_end(const struct bindings *bindings);
void save_label(enum object_kind kind, GLuint name);
/* A name for an object that the program cannot name. */
GLuint save_spare_name(void);

/* Where the group's `saved` map keeps the spare name for part of an object
 * that has lost its own. */
static inline uint64_t save_stand_in_key(uint32_t id, uint32_t part) {
    return object_key(OBJECT_NONE, (uint64_t)id << 25 | part);
}

void save_buffer(GLuint name);
/* Binds the buffer to GL_COPY_READ_BUFFER, and allocates it. */
void save_buffer_storage(GLuint name);
void save_texture(GLuint name);
void save_default_textures(void);
/* The storage alone, of an object that the range has saved. Needs no quiet_begin. */
void save_new_storage(enum object_kind kind, GLuint name);
/* The contents alone, of an object that the range has saved. */
void save_level_again(const struct image *image);
/* For a texture that another context deleted while it was bound to the active unit, `unit`.
 * Returns the name of its stand-in. */
GLuint save_deleted_texture(const struct texture_target *target, GLuint unit);
void save_renderbuffer(GLuint name);
void save_renderbuffer_as(GLuint name, GLuint saved_name);
/* Its contents with one value a pixel, which replay gives to every sample. */
bool save_resolved_renderbuffer(const struct image *image, GLuint saved_name);
/* Storage and contents, if EXT_multisampled_render_to_texture made it; else false. */
bool save_implicit_renderbuffer(const struct image *image, GLuint saved_name);
/* Decoded, if the image is compressed. */
bool save_read_pixels(struct image_reader *reader, const struct image *image, struct bytes *pixels);
/* With --portable, writes the pixels that the blocks of `image` decode to, as those of `as`. */
void save_decoded_image(const struct image *image, const struct image *as,
                        const struct bytes *blocks);
void save_sampler(GLuint name);
void save_shader(GLuint name);
struct source;
/* Gives a shader of the capture's what `source` holds. */
void save_compile(GLuint shader, const struct source *source);
void save_named_strings(void);
/* After each glUseProgram that is written, since that resets them. */
void save_subroutines(void);
void save_program(GLuint name);
void save_pipeline(GLuint name);
void save_framebuffer(GLuint name);
void save_vertex_array(GLuint name);
void save_feedback(GLuint name);

#define MAX_LEVELS 17

static inline bool is_stored_as_blocks(const struct image *image) {
    return image->row->block_size && !(image->row->flags & FORMAT_DECODE);
}

/* As image_describe_texture, with a format that replay can allocate. */
bool save_describe_level(struct image *image, GLenum target, GLuint name, int level, int face);
typedef void (*image_visitor)(const struct image *image, void *data);
/* Each level, layer and sample. `bound_to` tells the default textures apart. */
void save_visit_images(enum object_kind kind, GLuint name, GLenum bound_to, image_visitor visit,
                       void *data);
/* From `image.layer` on, or that face alone. */
void save_layers(struct image_reader *reader, struct image image, GLuint saved_name);
void save_layer(struct image_reader *reader, struct image image, GLuint saved_name);
/* As save_image. False, with nothing written, unless the image is large and suits that way. */
bool save_in_strips(const struct image *image, const struct image *as);
/* The two halves of save_image. */
bool save_read_image(struct image_reader *reader, const struct image *image, struct bytes *pixels);
void save_image_pixels(const struct image *image, const struct image *as,
                       const struct bytes *pixels);
/* Reads one layer and sample, by way of a spare context if need be, and writes it as the contents
 * of `as`. False if it cannot be read. */
bool save_image(struct image_reader *reader, const struct image *image, const struct image *as);
/* The name to restore for the buffer at a binding of the bound vertex array: its own, or that of a
 * stand-in for a deleted buffer. The binding -1 is the element buffer. */
GLuint save_vertex_array_buffer(GLuint vertex_array, GLint binding, GLuint name);
