/* What the parts of the probe share. It adds code to a shader that copies variables into a storage
 * buffer, and runs the draw once more without letting it change anything. */
#pragma once
#include "replay/analysis/probe/stop.h"
#include "replay/analysis/probe/slots.h"
#include "replay/query/query.h"
#include "replay/redraw/programs.h"
#include "replay/redraw/trial.h"

/* The buffer begins with this. */
struct tally {
    uint32_t records;               /* also those that found no room */
    uint32_t first_vertex_inverted; /* so that it can start at 0 */
    uint32_t last_vertex, last_instance;
};

/* One run of the shader. */
struct record {
    uint16_t x, y;
    float depth;
    int32_t instance, primitive; /* -1 if not known */
    uint32_t flags;
    uint32_t runs;       /* of the line */
    uint32_t slot_count; /* also those that found no room */
    uint32_t type;       /* an expression's: 8 times its base, plus its rows */
    union slot slots[];
};

enum {
    RECORD_FRONT = 1,
    RECORD_DISCARDED = 2
};

struct probe {
    struct workspace *workspace;
    json_t *answer;
    GLenum stage;
    bool is_image;
    struct program_traits traits;
    struct map inputs; /* the active uniforms and attributes of the draw's own programs */
    GLuint binding;

    /* instrument.c */
    struct program_text original;
    struct source sources[REPAIR_MAX_STAGES];
    struct syntax syntax; /* of the probed stage */
    struct bytes variables;
    const char *expression; /* in place of the variables, or NULL */
    struct repair text;

    /* records.c */
    struct trial trial;
    struct variant variant;
    struct bytes results;
    size_t room, slot_room; /* for records, and in each */
};

/* Those that give a bool set the error when they fail. */

/* Writes the shaders, and tells the answer which point they probe. */
bool probe_instrument(struct probe *probe);

/* Runs the draw. For a vertex shader only that vertex and instance are recorded. */
bool probe_run(struct probe *probe, int vertex, int instance);
const struct tally *probe_tally(const struct probe *probe);
const struct record *probe_record(const struct probe *probe, size_t index);
/* In the order in which they were drawn. Takes pointers to pointers, as qsort gives them. */
int record_compare(const void *left, const void *right);
/* Whether a fragment would end up over another of the same draw. */
bool record_hides(const struct rules *rules, const struct record *record,
                  const struct record *other);
/* Limits the draw to the part of the box that its scissor lets through. */
void probe_limit(const struct probe *probe, struct box box);

/* These fill in the answer, given the target's size. */
bool probe_pixel(struct probe *probe, int width, int height);
bool probe_vertex(struct probe *probe);
bool probe_image(struct probe *probe, int width, int height);
