// What the program remembers of GL's state: only enough to stay clear of undefined behaviour.
// Operations repair what would be unsafe and inherit the rest, so state outlives its frame.
//
// Records are never freed. A deleted object leaves its pool, but whatever still holds it in GL
// still points to its record here.
#ifndef RANDOM_MODEL_H
#define RANDOM_MODEL_H

#include <EGL/egl.h>
#include <GLES3/gl32.h>
#include <GLES2/gl2ext.h>

#include "log.h"
#include "random.h"

enum {
    WINDOW_SIZE = 32,
    // Rendering to attachments of unequal sizes leaves their margins undefined.
    ATTACHMENT_SIZE = 16,
    // Holds the furthest vertex, index, command or block that any operation can ask for.
    MIN_BUFFER_SIZE = 2048,
    MAX_BUFFER_SIZE = 8192,
    MAX_INDEX = 23,
    MAX_DRAW_COUNT = 18,
    COMMAND_SIZE = 32,
    ATTRIBUTE_COUNT = 3,
    INTEGER_ATTRIBUTE = 2,
    BLOCK_BINDING_COUNT = 3,
    COLOR_ATTACHMENT_COUNT = 2,
    DEPTH_ATTACHMENT = COLOR_ATTACHMENT_COUNT,
    ATTACHMENT_COUNT,
};

// Sampling through the wrong type of sampler is undefined, so each kind has units of its own.
enum sampled_as {
    AS_FLOAT,
    AS_UNSIGNED,
    AS_SIGNED,
    AS_SHADOW,
};

enum texture_unit {
    UNIT_BASE = 0,   // and the next: float 2D textures, which every shader samples
    UNIT_DETAIL = 2, // and the next: float textures of any target
    UNIT_UNSIGNED = 4,
    UNIT_SIGNED,
    UNIT_SHADOW,
    UNIT_UNSAMPLED,
    UNIT_COUNT,
};

enum texture_shape {
    SHAPE_2D,
    SHAPE_3D,
    SHAPE_ARRAY,
    SHAPE_CUBE,
    SHAPE_COUNT,
};

enum format_flag {
    FORMAT_RENDERABLE = 1,
    FORMAT_UNSIZED = 2,
    FORMAT_COMPRESSED = 4,
    FORMAT_DEPTH = 8,
};

struct format {
    GLenum internal, layout, type;
    int bytes; // of a pixel in client memory, or of a 4x4 block
    enum sampled_as sampled_as;
    unsigned flags;
};

// A texture or a renderbuffer.
struct image {
    GLuint name;
    const struct format *format;
    enum texture_shape shape;
    enum sampled_as sampled_as;
    int width, height, layers, levels, samples;
    bool immutable, was_attached;
};

enum buffer_contents {
    HOLDS_TAME_WORDS,
    HOLDS_INDICES,
    HOLDS_COMMANDS,
    HOLDS_PIXELS, // any bits, so never read as floats
    HOLDS_ANYTHING,
};

struct buffer {
    GLuint name;
    enum buffer_contents contents;
    int size;
    GLenum index_type;
    bool has_restarts, immutable;
    bool reserved; // by transform feedback, which shares its buffer with nothing
    char *map;
    int map_size;
    GLbitfield map_access;
};

struct framebuffer {
    GLuint name;
    int samples;
    struct image *attachments[ATTACHMENT_COUNT];
};

struct vertex_array {
    GLuint name;
    struct {
        bool enabled;
        int binding;
    } attributes[ATTRIBUTE_COUNT];
    struct {
        struct buffer *buffer;
        bool is_client_memory;
    } bindings[ATTRIBUTE_COUNT];
    struct buffer *indices;
};

// What a fragment shader lays over its base texture.
struct material {
    const char *sampler_type, *expression;
    enum texture_unit unit;
    enum texture_shape shape;
    enum sampled_as sampled_as;
};

struct program {
    GLuint name;
    const struct material *material;
    int base_unit, detail_unit, block_binding;
    bool deleted;
};

struct query {
    GLuint name;
    bool active;
};

// A shared object is in the pools of one context at a time, and changes hands only while unbound.
// That meets GL's rule that a context must bind an object anew to see another's changes.
struct context {
    EGLContext handle;

    struct image *textures[14], *renderbuffers[4];
    struct buffer *buffers[10];
    struct program *programs[3];
    // In these two, slot 0 is GL's default object.
    struct framebuffer *framebuffers[4];
    struct vertex_array *vertex_arrays[4];
    GLuint samplers[3], compute_program;
    struct query queries[3];
    GLsync fences[2];

    struct image *units[UNIT_COUNT][SHAPE_COUNT];
    struct buffer *uniform_buffers[BLOCK_BINDING_COUNT], *storage_buffer, *command_buffer;
    struct buffer *pack_buffer, *unpack_buffer;
    struct framebuffer *draw_framebuffer, *read_framebuffer;
    struct vertex_array *vertex_array;
    struct program *program;
    struct {
        int alignment, row_length, image_height, skip_pixels, skip_rows, skip_images;
    } unpack;
    struct {
        GLuint name;
        struct buffer *buffer; // NULL unless active
        struct program *program;
        GLenum mode;
        bool running;
    } feedback;
    int debug_depth;
};

extern struct context *current;

// Zeroed memory that lasts until the program ends.
void *model_allocate(size_t size);
// Usually a generated name, sometimes one that is merely unused. Bind it at once.
GLuint model_new_name(PFNGLGENBUFFERSPROC generate, PFNGLISBUFFERPROC is_in_use);
// An offset into a buffer, in the form GL takes it.
const void *as_pointer(intptr_t offset);

#endif
