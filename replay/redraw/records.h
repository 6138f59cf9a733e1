/* Gives a record for each fragment in a box, or for one invocation of another stage, with values
 * that insertions log.
 *
 * An insertion is `if (jgfx_reach()) { jgfx_put(VALUE); ... }`, or `jgfx_show(VALUE);`, which also
 * tells the type. They take scalars and vectors, and log only on the chosen turn. `jgfx_put` alone
 * logs every time, and `jgfx_store` logs a uvec4 as it is. A double's vector takes two slots.
 * `jgfx_length(N, MOST)` logs N, and gives back the lesser. */
#pragma once
#include "core/api/pixel_codec.h"
#include "replay/redraw/instrument.h"

/* The results begin with this. */
struct tally {
    uint32_t records; /* also those that found no room */
    /* Of the stages before the fragment's. A vertex is the first number of an invocation's `id`. */
    uint32_t first_vertex_inverted; /* so that it can start at 0 */
    uint32_t last_vertex, last_instance, last_primitive;
    uint32_t padding[3];
};

/* One run of the shader, as the code in records_code.c writes it. */
struct record {
    uint16_t x, y;
    float depth;
    int32_t instance, primitive; /* -1 if not known */
    uint8_t flags;               /* with the viewport's index in the top four bits */
    uint8_t type;                /* from jgfx_show: 8 times its base, plus its rows */
    int16_t layer;               /* -1 if not known */
    uint32_t runs;               /* of jgfx_reach */
    uint32_t slot_count;         /* also those that found no room */
    uint32_t samples;            /* that the primitive covers */
    union texel output;          /* in another stage than the fragment's, its `id` */
    union texel slots[];
};

enum {
    RECORD_FRONT = 1,
    RECORD_DISCARDED = 2,
    RECORD_KEEPS_SAMPLE = 4, /* it covers one of `samples`, and gl_SampleMask leaves it that */
    RECORD_LACKS_OUTPUT = 8, /* never from the shader: the colour of a fixed stage is not known */
};

/* For `turn`: the one slot holds the second source of blending. */
#define TURN_SECOND_OUTPUT (-1)

struct invocation {
    int instance, primitive;
    /* gl_VertexID, gl_InvocationID, gl_GlobalInvocationID, or the bits of gl_TessCoord. */
    int id[3];
    bool is_group; /* it stands for all of its primitive, or of the workgroup that `id` names */
};

struct recording {
    struct variant variant; /* from recording_link */
    unsigned lifted;
    struct box box;
    int height;                   /* of the target */
    struct invocation invocation; /* to record, in another stage than the fragment's */
    bool picks_fragments;         /* only those of the invocation's instance and primitive */
    const struct redraw *how;     /* if set, it runs like this, whatever `lifted` and `box` say */
    int turn;
    uint32_t samples;
    const float *position;    /* where in the pixel to take the depth, if not where it is shaded */
    const union texel *under; /* what a shader that fetches finds, in place of the pixel */
    size_t room, slot_room;   /* for records, and in each */
    struct bytes results;     /* from recording_run; finish it */
};

/* The instrument needs no `code` or `declarations`. Any that it has can use those above, and must
 * define `void jgfx_entered()` and `void jgfx_leaving(bool discards)`. */
bool recording_link(struct recording *recording, const struct action *action,
                    struct instrument instrument, struct error *error);
bool recording_run(struct recording *recording, const struct action *action);
/* Whether this one of its fragments, drawn alone, gets through the rules that `how` leaves on. Not
 * for a shader with early tests. */
bool recording_passes(const struct recording *recording, const struct action *action,
                      const struct record *only, struct redraw how);

const struct tally *recording_tally(const struct recording *recording);
struct record *recording_at(const struct recording *recording, size_t index);
/* Fills an array with pointers to the records that found room, in the order that GL tests and
 * blends them. Shaders run in any order. */
void recording_sort(const struct recording *recording, struct bytes *records);
/* Negative if `a` comes first in that order. */
int record_compare(const struct record *a, const struct record *b);
