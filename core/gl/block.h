/* A block is the calls between a glBegin and its glEnd, or one glRect or glEvalMesh. A capture
 * holds it as the data of one glBeginEnd; docs/format.md describes that. */
#pragma once
#include "core/gl/vertex_calls.h"

/* More than there are calls that a block can hold, with their aliases. */
#define BLOCK_MAX_NAMES 768

/* Zero it to start. */
struct block_writer {
    struct bytes data;
    int64_t vertices;
    bool has_elements; /* a glArrayElement, which no capture holds */
    size_t name_count;
    uint16_t names[BLOCK_MAX_NAMES];
};

void block_restart(struct block_writer *writer);
/* The call must have been measured; see packed.h. */
void block_add(struct block_writer *writer, const struct call *call);
/* A glBeginEnd that points into the writer. `list` is the one that held all of it, or 0. */
struct call block_call(const struct block_writer *writer, GLenum mode, GLuint list);
/* The primitive that a glRect or a glEvalMesh draws. */
GLenum block_mode_of(const struct call *shape);

struct block_reader {
    struct cursor in; /* fails at a call that is damaged, or does not belong in a block */
    struct unpacked_call item;
    GLuint gives;
    const uint8_t *arguments; /* the item's, packed */
    size_t name_count;
    uint16_t names[BLOCK_MAX_NAMES];
};

/* `block` is a glBeginEnd with its data. */
void block_open(struct block_reader *reader, const struct call *block);
/* Moves on to `item.call`. False at the end. */
bool block_next(struct block_reader *reader);
bool block_is_sound(const struct call *block);

/* The last call for each current value and material that the block sets, in their order. */
void block_visit_last_setters(const struct call *block,
                              void (*visit)(struct call *call, void *data), void *data);

struct block_vertex {
    uint64_t given; /* a bit for each array whose value the block has set so far */
    /* By array. Attribute 0 is ARRAY_POSITION too. The rest have the context's current values. */
    double values[VERTEX_ARRAY_COUNT][4];
};

/* False if evaluators make some of the vertices, which are then left out. */
bool block_visit_vertices(const struct call *block,
                          void (*visit)(const struct block_vertex *vertex, void *data), void *data);

/* Gives NULL for a call that the driver lacks. */
typedef api_function (*function_finder)(const struct call_info *info);
/* Makes the block's calls, in the call's mode. False if the driver lacks one. */
bool block_play(const struct call *block, function_finder find);
/* Draws it with glDrawArrays. False, with nothing done, unless each vertex has the same calls, and
 * those are the ones that vertex_call_for gives. */
bool block_play_as_arrays(const struct call *block);
/* The list that replay compiles anew at any time. */
#define BLOCK_LIST 1
/* As block_play, but through BLOCK_LIST if it was in a list. */
bool block_draw(const struct call *block, function_finder find);
/* Appends the current values and materials of fixed function, and makes them current again. */
void block_keep_values(struct bytes *out);
void block_restore_values(const void *kept, function_finder find);
/* Runs a block by `run`, and then puts back the current values and materials that it changed. */
void block_run_and_undo(struct call *block, void (*run)(struct call *call), function_finder find);
