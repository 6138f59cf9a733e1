/* Vertex attributes, and which of their bytes a draw reads. */
#pragma once
#include "core/api/call.h"

#define MAX_VERTEX_ATTRIBUTES 32
#define ARRAY_TEXCOORD_COUNT 8

/* The fixed-function arrays follow the generic ones, and whatever takes an attribute's index or a
 * binding's takes these too. Captures and the rules hold these numbers. */
enum {
    ARRAY_POSITION = MAX_VERTEX_ATTRIBUTES,
    ARRAY_NORMAL,
    ARRAY_COLOR,
    ARRAY_SECONDARY_COLOR,
    ARRAY_FOG,
    ARRAY_COLOR_INDEX,
    ARRAY_EDGE_FLAG,
    ARRAY_POINT_SIZE,
    ARRAY_TEXCOORD0,
    VERTEX_ARRAY_COUNT = ARRAY_TEXCOORD0 + ARRAY_TEXCOORD_COUNT,
};

/* Gives `index` the number of each bit that is set. */
#define EACH_ARRAY(index, mask)                                                                    \
    for (uint64_t index##_left = (mask); index##_left; index##_left &= index##_left - 1)           \
        for (GLuint index = (GLuint)__builtin_ctzll(index##_left); index < 64;                     \
             index = 64) /* NOLINT */

struct vertex_attribute {
    bool is_enabled, is_integer, is_normalized;
    GLint size, stride, divisor; /* `stride` as the program gave it, so 0 when tight */
    GLenum type;
    GLuint buffer;
    void *pointer;
    bool is_double; /* in the shader too */
};

int vertex_attribute_count(void);
struct vertex_attribute vertex_attribute_get(GLuint index);

/* The calls that give a generic attribute this format. */
struct call vertex_pointer_call(GLuint index, const struct vertex_attribute *attribute,
                                const void *pointer);
struct call vertex_format_call(GLuint index, const struct vertex_attribute *attribute,
                               GLuint offset);
/* Makes either. */
void vertex_format_set(struct call call);

/* An attribute with what ES 3.1 adds: the binding that it reads from, and where in each vertex. */
struct vertex_input {
    struct vertex_attribute format;
    GLuint binding, relative_offset;
};

struct vertex_binding {
    GLuint buffer, divisor;
    GLint64 offset;
    GLint stride;
};

struct vertex_input vertex_input_get(GLuint index);
struct vertex_binding vertex_binding_get(GLuint index);

struct vertex_array_state {
    GLuint count, binding_count, element_buffer;
    struct vertex_input inputs[MAX_VERTEX_ATTRIBUTES];
    /* Past `binding_count`, these have only the buffer of the attribute with their index. */
    struct vertex_binding bindings[MAX_VERTEX_ATTRIBUTES];
};

/* The bound one. */
void vertex_array_get(struct vertex_array_state *array);

size_t vertex_attribute_size(const struct vertex_attribute *attribute);
/* A bit for each enabled attribute that has no buffer. */
uint64_t vertex_client_attributes(void);
uint64_t vertex_enabled_attributes(void);
/* A bit for each attribute that the current vertex shader reads. Programs leave other client
 * arrays enabled with stale pointers, and drivers do not follow those. Any fixed-function array
 * counts as read. */
uint64_t vertex_consumed_attributes(void);
/* The index that restarts a primitive, or -1. A type of 0 stands for glArrayElement's. */
int64_t vertex_restart_index(GLenum index_type);

struct draw_extent {
    bool is_empty;
    int64_t first_vertex, last_vertex, instances, base_instance;
};

/* Scans the draw's indices, from its data or the element buffer. False if they cannot be read. */
bool draw_extent_of(const struct call *call, struct draw_extent *extent);
/* The bytes of a client array that the draw reads, from the array's start. False if they lie
 * before it or are more than CALL_MAX_DATA. */
bool draw_extent_bytes(const struct draw_extent *extent, const struct vertex_attribute *attribute,
                       size_t *offset, size_t *size);
/* The single draw at `index` of a glMultiDraw* call. False past the last. */
bool draw_split_multi(const struct call *multi, int64_t index, struct call *draw);
