/* What each call of a capture reads and writes, worked out from the calls alone, with no driver.
 *
 * Every piece of state is a slot, and slots form trees: a texture holds its contents, those hold
 * levels, and so on. An access to a slot reaches all that lies in it. Where it is unsure, the graph
 * says that a call reads more and overwrites less. */
#pragma once
#include "core/gl/uses.h"
#include "replay/file/capture.h"

enum access_mode {
    ACCESS_READ,
    ACCESS_WRITE,   /* some of the slot */
    ACCESS_REPLACE, /* all of it */
    ACCESS_COVER,   /* a frame's first draw into an image, which often replaces it */
    ACCESS_FOLLOW,  /* ends or continues what another call began, and goes where that goes */
};

struct access {
    uint32_t slot : 29;
    uint32_t mode : 3;
};

/* Slot 0 and object 0 stand for none. */
struct slot {
    uint32_t parent, first_child, next_sibling;
    uint32_t index;       /* the unit, attribute or attachment point that it is about */
    uint32_t value;       /* of a binding, the object; of an image, 1 + the frame last drawn in */
    int32_t level, layer; /* of an attachment */
};

/* One life of an object. Those named 0 are a context's default ones. A surface has no kind. */
struct object {
    enum object_kind kind;
    GLuint name;
    uint32_t group;
    uint32_t whole, existence, state, contents; /* slots; the first holds the others */
    uint32_t scope;                             /* the slot of its open map or feedback */
    uint32_t storage;       /* the object whose memory a view or a buffer texture shows */
    uint32_t roles;         /* bits of enum use_role, from all calls */
    int width, height;      /* of level 0 */
    uint64_t size;          /* of a buffer */
    uint32_t traits;        /* of a shader or program: bits of enum shader_trait */
    uint64_t sampled_units; /* of a program, modulo 64 */
    /* Of a framebuffer: the bit of the colour attachment that each names. No driver has more. */
    uint32_t draw_buffers[8];
    GLenum read_buffer;
    bool was_bound, has_levels, has_level_limits, is_compressed, is_multisample, is_paused;
    bool makes_mipmaps;    /* it may have GL_GENERATE_MIPMAP on */
    bool is_newly_defined; /* since its mipmaps were last made */
    bool is_outside, is_attached, is_pixel_buffer;
};

/* An object whose contents a call reads or writes. */
struct touch {
    uint32_t call, object;
    enum use_role role;
};

struct graph {
    struct capture *capture;
    uint32_t call_count;
    struct bytes slots, objects, accesses, touches; /* arrays of the structs above */
    uint32_t *first_accesses;                       /* by call, and one more */
};

/* False without memory. Finish it either way. */
bool graph_build(struct graph *graph, struct capture *capture);
void graph_finish(struct graph *graph);

static inline struct slot *graph_slot(const struct graph *graph, uint32_t slot) {
    return &ARRAY_OF(struct slot, graph->slots)[slot];
}

static inline struct object *graph_object(const struct graph *graph, uint32_t object) {
    return &ARRAY_OF(struct object, graph->objects)[object];
}

/* slice.c */

enum wish {
    WISH_DROP,
    WISH_IF_NEEDED,
    WISH_KEEP
};

/* Sets `kept` for the calls that are wished for and those that they need; both arrays go by call.
 * With `guesses`, a cover counts as replacing, so the result has to be tried. False without memory.
 */
bool graph_slice(const struct graph *graph, const uint8_t *wishes, bool guesses, bool *kept);
