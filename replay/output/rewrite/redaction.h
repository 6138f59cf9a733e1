/* A redaction in progress, which sees each call and fact as it is written. */
#pragma once
#include "core/api/call_size.h"
#include "replay/file/unpack_follower.h"
#include "replay/output/rewrite/graph.h"
#include "replay/output/rewrite/redact.h"

/* What becomes of some contents, and why. */
enum secret {
    SECRET_NONE,   /* geometry or uniforms, which remain */
    SECRET_SPARED, /* remains too */
    SECRET_OUTSIDE,
    SECRET_UPLOADED,
    SECRET_PIXEL_BUFFER,
    SECRET_DRAWN,
    SECRET_TEXTURE,
    SECRET_STORAGE,
    SECRET_UNIFORM_ARRAY,
    SECRET_COPIED,
    SECRET_UNUSED,
    SECRET_GEOMETRY,
    SECRET_COUNT
};

static inline bool secret_goes(enum secret secret) {
    return secret > SECRET_SPARED;
}

enum tally {
    TALLY_REFERENCES,
    TALLY_DRAW_RESULTS,
    TALLY_READS,
    TALLY_WINDOWS,
    TALLY_STACKS,
    TALLY_SAMPLED_STACKS,
    TALLY_SPANS,
    TALLY_GIVEN_THREAD_NAMES,
    TALLY_PATHS,
    TALLY_REMOVED_CLIENT_ARRAYS,
    TALLY_REMOVED_VALUES,
    TALLY_REMOVED_FIXED_VALUES,
    TALLY_REMOVED_BLOCKS,
    TALLY_DRAWN_PIXELS,
    TALLY_ACCUMULATION,
    TALLY_SKIPPED_BYTES,
    TALLY_FAILED_DATA,
    TALLY_ARGUMENTS,
    TALLY_OUTPUT,
    TALLY_OTHER_FACTS,
    /* These remain. */
    TALLY_CALLS,
    TALLY_VALUES,
    TALLY_FIXED_VALUES,
    TALLY_BLOCKS,
    TALLY_UNITS,
    TALLY_SHADERS,
    TALLY_CLIENT_ARRAYS,
    TALLY_LABELS,
    TALLY_THREADS,
    TALLY_DEVICE,
    TALLY_SAMPLES,
    TALLY_COUNT
};

/* Bulk data that was written as it is. */
struct remnant {
    uint32_t call, layers;
    int arg;
    enum object_kind kind; /* none for a client array, whose attribute is the name */
    GLuint name;
    struct pixel_layout layout; /* of uncompressed pixels; else zeros */
    uint64_t strip;             /* 0, or the same for uploads of a few rows that may be joined */
};

#define REMNANT_INDICES UINT32_MAX
#define REMNANT_BLOCKS (UINT32_MAX - 1)

struct redaction {
    const struct graph *graph;
    struct redact_plan plan;
    uint32_t *owners; /* by call: the object that it gives contents to, or 0 if that is unknown */
    uint8_t *secrets; /* by call: the enum secret of the contents or values that it carries */
    uint16_t *fates;  /* by object: a bit for the enum secret of each call that was written */
    uint64_t tallies[TALLY_COUNT];
    struct bytes remnants; /* struct remnant, without repeats */
    struct map seen;
    struct unpack_follower unpacking;
    struct bytes block; /* the data of one whose values have gone */
    bool is_out_of_memory;
};

/* From the request's "redact" and "keep". Finish it either way. It serves one writing. */
bool redaction_init(struct redaction *redaction, const struct graph *graph, const json_t *request,
                    struct error *error);
void redaction_finish(struct redaction *redaction);
/* Changes the call's data in place. False if the call is to go. */
bool redaction_edit(struct redaction *redaction, uint32_t index, struct call *call);
bool redaction_keeps_fact(struct redaction *redaction, const struct fact *fact);

/* secrets.c: fills in `owners` and `secrets`. */
bool secrets_find(struct redaction *redaction, struct error *error);

/* redact_patterns.c */

/* Zeros unless the argument is uncompressed pixels, and of the size that they should have. */
struct pixel_layout pattern_layout(const struct redaction *redaction, uint32_t index,
                                   const struct call *call, int arg);
void pattern_fill_image(struct call *call, int arg, struct pixel_layout layout);
/* Zeroes the bytes before and between the rows. Returns whether there were any. */
bool pattern_clear_gaps(struct call *call, int arg, struct pixel_layout layout);
void pattern_fill_buffer(struct call *call, int arg, bool holds_pixels);

/* redact_values.c */

/* The argument at which the call's values start, or -1 if it sets or gets none. They are those of a
 * uniform or a constant attribute, or what fixed function has in their place. */
int values_first(const struct call_info *info);
bool values_are_fixed_function(const struct call_info *info);
/* Returns whether one stayed, as a texture unit. */
bool values_replace(struct call *call, bool keeps_units);
/* Those of each call in a glBeginEnd, whose data is then `room`. */
void values_replace_in_block(struct call *block, struct bytes *room);

/* redact_paths.c: crosses them out, which keeps every length right. Returns how many. */
uint64_t paths_hide(char *text, size_t size, bool is_shader);

/* redaction_list.c: what redact_copy returns. */
json_t *redaction_describe(struct redaction *redaction, struct bytes *sheet, struct error *error);

struct contact_sheet;
/* remnants.c */
uint64_t remnant_strip(const struct remnant *remnant, const struct call *call);
/* Makes the sheet of all that they hold. */
void remnants_show(struct redaction *redaction, struct contact_sheet *sheet);
