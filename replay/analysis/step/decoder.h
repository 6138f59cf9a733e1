/* Turns a record's events into the steps of docs/queries.md. */
#pragma once
#include "replay/analysis/step/plan.h"
#include "replay/query/query.h"

struct decoded {
    json_t *log; /* "variables", "inputs", "steps", "loops", "outputs" and "is_cut" */
    /* All the outputs as the shader held them, also those that it had not written; and in the same
     * order, what the log had last written to each, or null. */
    json_t *held, *written;
    /* A uint64_t for each step, the same for invocations that are at the same point of the same
     * turns and calls. */
    struct bytes moments;
};

/* `room` is the record's, in slots. False without memory. */
bool decode(const struct plan *plan, const struct record *record, size_t room, size_t most_steps,
            struct decoded *decoded);
void decoded_finish(struct decoded *decoded);

/* The rest is for the decoder's own files. */

/* A call that has not returned. */
struct frame_state {
    const struct symbol *function;
    const struct expression *call; /* that entered it, if its arguments are needed */
    json_t *leaves, *changed; /* by key: its variables' values, and those not from the caller */
    struct bytes calls;       /* const struct expression *: about to be entered */
    size_t loop_base;         /* how many loops its callers have open */
    uint64_t moment;
    /* The latest step in it. */
    uint32_t point;
    bool is_done;
    uint64_t step_moment;
};

struct decoder {
    const struct plan *plan;
    const struct record *record;
    struct slot_reader reader;
    struct decoded *decoded;
    struct bytes frames;     /* struct frame_state; main's is the first */
    struct bytes open_loops; /* struct open_loop, of decode.c */
    json_t *step;            /* the latest, or NULL */
    json_t *globals;         /* as a frame's `leaves` */
    json_t *operands;        /* by an expression's address, its latest values */
    struct map variables;    /* from a symbol, or the hash of a global's name, to 1 + its index */
    int64_t emitted;
};

static inline struct frame_state *decoder_frame(const struct decoder *decoder) {
    return &ARRAY_OF(struct frame_state,
                     decoder->frames)[ARRAY_COUNT(struct frame_state, decoder->frames) - 1];
}

/* Adds the item to a list of the latest step, and takes the reference. */
void decoder_add(struct decoder *decoder, const char *list, json_t *item);

/* places.c. A part of a variable: an array, a struct, or some components of a "leaf", which is a
 * scalar, a vector or a matrix. */
struct place {
    struct bytes name, part; /* up to the leaf, and what picks its components */
    const struct symbol *symbol;
    int64_t variable; /* its index in the log, or -1 */
    bool is_local;
    struct type type; /* of the leaf, or of the array or struct */
    uint8_t components[16];
    int count; /* 0 if an index is out of range, or not known */
};

struct place place_of_variable(struct decoder *decoder, const char *name,
                               const struct symbol *symbol, struct type type);
struct place place_of(struct decoder *decoder, const struct expression *chain);
void place_finish(struct place *place);
void decoder_keep_operand(struct decoder *decoder, const struct expression *operand,
                          json_t *values);
/* What was logged for it, or its constant value. NULL if neither is known. A new reference. */
json_t *decoder_operand(const struct decoder *decoder, const struct expression *operand);

/* values.c. These return a leaf as it now stands, which is a new reference. */
json_t *values_put(struct decoder *decoder, const struct place *place, const json_t *values);
/* For a leaf from slots_read, within the place's variable. Takes the reference. */
json_t *values_put_leaf(struct decoder *decoder, const struct place *place, json_t *leaf);
/* What the log last gave that leaf, or NULL. */
json_t *values_get(const struct decoder *decoder, const struct place *place, const char *name);
void values_drop(struct decoder *decoder, const struct place *place, const char *name);
/* Adds writes that make all of the place unknown. */
void values_forget(struct decoder *decoder, const struct place *place);
/* Adds the writes by which a call that has returned gives its out parameters to its caller. */
void values_copy_out(struct decoder *decoder, const struct frame_state *returned);
/* The values after a ++ or a --. */
void values_add(json_t *values, struct type type, int change);
