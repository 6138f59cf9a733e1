/* Hashes of all that each draw takes in, without object names, locations or units. Two draws with
 * the same inputs give the same output, so only the others need their pixels read. */
#pragma once
#include "core/gl/state_table.h"
#include "replay/analysis/diff/sides.h"

enum facet {
    FACET_CALL,
    FACET_GROUPS, /* tells draws apart, but is no input */
    FACET_TARGET, /* its size and formats */
    FACET_PROGRAM,
    FACET_VERTICES,
    FACET_STATE,
    FACET_UNIFORMS,
    FACET_TEXTURES,
    FACET_BUFFERS,
    FACET_COUNT
};

struct fingerprint {
    uint64_t facets[FACET_COUNT];
    uint64_t inputs;      /* all of them together */
    uint64_t sketch;      /* each uniform flips a bit, so few differ where few uniforms do */
    uint64_t next_sketch; /* tells apart the clears that begin two passes */
    uint32_t kind;        /* its call's CALL_ACTION flags */
    uint32_t target;      /* as the usage numbers them */
    uint32_t pixels;
    bool is_partial; /* something that it reads was left out */
};

/* One for each draw of the side's frame, or NULL without memory. They are kept. */
const struct fingerprint *fingerprints_get(struct side *side);
void fingerprints_destroy(struct fingerprints *fingerprints);
/* Aligns the sides' frames, as an array of struct row. */
bool fingerprints_align(struct diff *diff, struct bytes *rows);

/* Whether that state bears on a call with these flags, in the current context. */
bool fingerprint_has_state(const struct state_row *row, uint32_t flags);
/* Whether the argument tells only where data lies, which is compared in its place. */
bool fingerprint_skips_argument(const struct arg_info *arg);
struct linked_stage;
/* A stage's source as it counts: an applied edit's, or else the program's. False if it has none. */
bool fingerprint_append_source(struct player *player, GLuint program,
                               const struct linked_stage *stage, struct bytes *source);
