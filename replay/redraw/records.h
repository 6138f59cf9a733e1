/* Gives a record for each fragment in a box, or for one vertex, with values that insertions log.
 *
 * An insertion is `if (jgfx_reach()) { jgfx_put(VALUE); ... }`, or `jgfx_show(VALUE);`, which also
 * tells the type. They take scalars and vectors, and log only on the chosen turn. `jgfx_put` alone
 * logs every time. `jgfx_length(N)` logs N, and gives it back up to RECORD_MAX_ELEMENTS. */
#pragma once
#include "core/api/pixel_codec.h"
#include "replay/redraw/instrument.h"

#define RECORD_MAX_ELEMENTS 256

/* The results begin with this. */
struct tally {
    uint32_t records;               /* also those that found no room */
    uint32_t first_vertex_inverted; /* so that it can start at 0 */
    uint32_t last_vertex, last_instance;
};

/* One run of the shader, as the code in records.c writes it. */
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
    union texel output;
    union texel slots[];
};

enum {
    RECORD_FRONT = 1,
    RECORD_DISCARDED = 2,
    RECORD_KEEPS_SAMPLE = 4, /* it covers one of `samples`, and gl_SampleMask leaves it that */
};

/* For `turn`: the one slot holds the second source of blending. */
#define TURN_SECOND_OUTPUT (-1)

struct recording {
    struct variant variant; /* from recording_link */
    unsigned lifted;
    struct box box;
    int vertex, instance;
    int turn;
    uint32_t samples;
    const float *position;    /* where in the pixel to take the depth, if not where it is shaded */
    const union texel *under; /* what a shader that fetches finds, in place of the pixel */
    size_t room, slot_room;   /* for records, and in each */
    struct bytes results;     /* from recording_run; finish it */
};

/* The instrument needs no `code` or `declarations`. */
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
