/* Describes and reads back the images of textures, renderbuffers and the window.
 * Everything here binds objects, so it runs between bindings_enter and bindings_leave. */
#pragma once
#include "core/base/bytes.h"
#include "core/gl/pixel_format.h"

/* In place of a name: the texture on the active unit, which may have lost its own. */
#define IMAGE_BOUND_TEXTURE UINT32_MAX

struct image {
    /* A texture target, GL_RENDERBUFFER, or GL_FRAMEBUFFER_DEFAULT for the window. */
    GLenum target;
    GLuint name;
    int level, layer, sample;           /* a cube map's layers are its faces */
    int width, height, layers, samples; /* each layer of a 1D array is one row high */
    int border;                         /* which the sizes include */
    bool has_fixed_samples;
    bool is_front; /* the front buffer of a window that has two */
    GLenum internal_format, format, type;
    GLenum unsized_depth; /* what the program asked for, if `internal_format` is what it got */
    const struct pixel_format *row; /* NULL for a format that the table lacks */
};

static inline void image_bind_texture(GLenum target, GLuint name) {
    if (name != IMAGE_BOUND_TEXTURE)
        gl.BindTexture(target, name);
}

/* These bind the object, and are false if it has no such image. */
bool image_describe_texture(struct image *image, GLenum target, GLuint name, int level, int layer);
bool image_describe_renderbuffer(struct image *image, GLuint name);
/* `attachment` is GL_BACK, or GL_DEPTH for depth and stencil together. */
bool image_describe_window(struct image *image, GLenum attachment, int width, int height);
/* Makes a window's image stand for its separate samples, not their average. False on OpenGL ES,
 * which can only resolve them. */
bool image_describe_window_samples(struct image *image, int samples);
/* What a framebuffer object bound to `target` has attached. False if that was deleted. */
bool image_describe_attachment(struct image *image, GLenum target, GLenum attachment);

/* What glTexImage takes to allocate such an image in the current context. */
GLenum image_allocated_format(const struct image *image);
/* Where the image's format attaches to a framebuffer, and which buffers a blit of it copies. */
GLenum image_attachment(const struct image *image);
GLbitfield image_buffer_bits(const struct image *image);
void image_attach(const struct image *image, GLenum framebuffer_target);
/* Makes a texture for one layer of such an image, binds it, and describes it in `scratch`. */
bool image_create_scratch(const struct image *like, struct image *scratch);
/* Blits the whole of the bound read framebuffer to the draw one, whatever the scissor. */
bool image_blit(const struct image *image);
bool image_blit_upside_down(const struct image *image);
/* Copies one layer with its samples to an image like it. */
bool image_copy(const struct image *from, const struct image *to);
/* Turns desktop OpenGL's GL_FRAMEBUFFER_SRGB off. True if it has to be turned on again. */
bool image_lift_srgb(void);

/* Keeps what reading one image after another can use again. Zero it to start. */
struct image_reader {
    GLuint program;
    uint64_t program_key;
    struct bytes level; /* all the layers of `cut_last` */
    struct image cut_last;
};

/* Reads one layer and sample as tight rows of image->format and type, bottom row first. */
bool image_read(struct image_reader *reader, const struct image *image, struct bytes *pixels);
/* Reads one layer's compressed blocks. */
bool image_read_blocks(const struct image *image, struct bytes *blocks);
/* Reads the bound read framebuffer, if GL offers that without loss. */
bool image_read_framebuffer(const struct image *image, struct bytes *pixels);
void image_reader_finish(struct image_reader *reader);
