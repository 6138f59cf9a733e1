/* One call with its arguments, and the generated table that describes every call. */
#pragma once
#include "call_ids.h"
#include "core/api/enum_names.h"
#include "core/api/gl.h"
#include <stddef.h>
#include <stdint.h>

#define CALL_MAX_ARGS 16
/* In `struct call`'s sizes: the argument is a number, or a pointer that is NULL or an offset. */
#define NO_DATA SIZE_MAX

enum call_flag {
    CALL_DRAW = 1 << 0,
    CALL_CLEAR = 1 << 1,
    CALL_BLIT = 1 << 2,
    CALL_DISPATCH = 1 << 3,
    CALL_NOT_REPLAYED = 1 << 4, /* changes nothing that a later call could see */
    CALL_WAITS = 1 << 5,        /* returns once the GPU has got somewhere */
    CALL_SWAP = 1 << 6,
    CALL_CREATES = 1 << 7,
    CALL_DELETES = 1 << 8,
    CALL_READS_BUFFERS = 1 << 9, /* sees what the program wrote through a persistent map */
    CALL_USES_FRAMEBUFFER = 1 << 10,
    CALL_EGL = 1 << 11,
    CALL_PSEUDO = 1 << 12,
    CALL_UNSUPPORTED = 1 << 13,
    CALL_MULTI_DRAW = 1 << 14, /* recorded again as the single draws that it stands for */
    CALL_GLX = 1 << 15,
    CALL_PUBLISHES = 1 << 16, /* lets other threads and APIs rely on what was drawn */
    CALL_TRANSFERS = 1 << 17, /* moves an object's contents, and is not one of the "draws" */
    CALL_PLAIN = 1 << 18,     /* only sets state, and returns at once */
    CALL_LOOKUP = 1 << 19,    /* gives the address of the function that it names */
    CALL_LETS_GO = 1 << 20,   /* after it, the thread may never use its context again */
    CALL_RASTER = 1 << 24,    /* draws a rectangle of pixels, and takes no vertices */
};
#define CALL_IN_BLOCK (1u << 29) /* allowed between glBegin and glEnd */
#define CALL_UNLISTED (1u << 30) /* executed at once while a display list is compiled */
#define CALL_WINDOW_SYSTEM (CALL_EGL | CALL_GLX)
/* The calls that are numbered, stepped through and timed as a frame's "draws". */
#define CALL_ACTION (CALL_DRAW | CALL_CLEAR | CALL_BLIT | CALL_DISPATCH | CALL_RASTER)

/* The type of a scalar, or of an array's elements. */
enum value_type {
    VALUE_VOID,
    VALUE_INT,
    VALUE_UINT,
    VALUE_ENUM,
    VALUE_MAYBE_ENUM,
    VALUE_BITS,
    VALUE_BOOL,
    VALUE_FLOAT,
    VALUE_DOUBLE,
    VALUE_HANDLE,
    VALUE_LOCATION,
    VALUE_BLOCK_INDEX,
    VALUE_BYTES,
};

/* How far a pointer's data reaches. */
enum arg_shape {
    SHAPE_SCALAR,
    SHAPE_ARRAY,        /* `factor` elements, times the count argument if there is one */
    SHAPE_BY_PNAME,     /* the count argument is an enum that implies the count */
    SHAPE_STRING,       /* the count argument, if any, is its length */
    SHAPE_STRINGS,      /* an array of strings; the second argument, if any, is their lengths */
    SHAPE_ATTRIB_LIST,  /* pairs up to EGL_NONE, or in GLX up to None */
    SHAPE_ONE_PIXEL,    /* one pixel of the call's format and type */
    SHAPE_PIXELS,       /* a rectangle under the unpack state, or an offset in the unpack buffer */
    SHAPE_UNPACK_BYTES, /* counted bytes, or an offset in the unpack buffer */
    SHAPE_INDICES,      /* indices, or an offset in the element buffer */
    SHAPE_PACK_POINTER, /* memory to read pixels into, or an offset in the pack buffer */
    SHAPE_OFFSET,       /* an offset in a buffer, or a client array's address */
};

enum object_kind {
    OBJECT_NONE,
    /* Shared among contexts. */
    OBJECT_BUFFER,
    OBJECT_TEXTURE,
    OBJECT_RENDERBUFFER,
    OBJECT_SAMPLER,
    OBJECT_SHADER,
    OBJECT_PROGRAM,
    OBJECT_SYNC,
    /* Owned by one context. */
    OBJECT_FRAMEBUFFER,
    OBJECT_VERTEX_ARRAY,
    OBJECT_FEEDBACK,
    OBJECT_PIPELINE,
    OBJECT_QUERY,
    OBJECT_KIND_COUNT,
    /* The second argument is an enum that tells the kind. */
    OBJECT_BY_ENUM,
};

struct arg_info {
    const char *name;
    const struct enum_group *group;
    uint8_t type, shape, object, element_size;
    int8_t count_index, second_index; /* other arguments, or -1 */
    uint8_t factor;
    bool is_output;
};

/* Integers are widened to 64 bits with their sign. */
union value {
    uint64_t u;
    int64_t i;
    float f;
    double d;
    void *p;
};

struct call;

struct call_info {
    const char *name;
    enum call_id id, canonical; /* an alias has its core call's id as `canonical` */
    uint32_t flags;
    int arg_count;
    const struct arg_info *result, *args;
    void (*invoke)(api_function function, struct call *call);
};

struct call {
    const struct call_info *info;
    union value args[CALL_MAX_ARGS], result;
    size_t sizes[CALL_MAX_ARGS], result_size; /* bytes behind each pointer, or NO_DATA */
};

/* Sorted by name. */
extern const struct call_info call_table[CALL_COUNT];

const struct call_info *call_find(const char *name);
/* The index of the argument with this name, or -1. */
int call_arg_index(const struct call_info *info, const char *name);
int64_t call_named_integer(const struct call *call, const char *name, int64_t fallback);
enum object_kind call_object_kind(const struct call *call, int index);
/* The enum that glObjectLabel takes for this kind, and back (also from a texture target). */
GLenum object_identifier(enum object_kind kind);
enum object_kind object_kind_of(GLenum identifier);
const char *object_kind_name(enum object_kind kind);

static inline bool object_is_shared(enum object_kind kind) {
    return kind <= OBJECT_SYNC;
}

/* A key for maps that hold several kinds. User-space addresses leave a sync's top byte free. */
static inline uint64_t object_key(enum object_kind kind, uint64_t name) {
    return (uint64_t)kind << 56 ^ name;
}
