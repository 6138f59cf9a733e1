/* What one call did to the pixel. */
#pragma once
#include "replay/analysis/pixel/values.h"
#include "replay/redraw/programs.h"
#include "replay/redraw/trial.h"

/* Of one draw on one pixel. Past this, only the draw as a whole is judged. */
#define MAX_FRAGMENTS 1024

/* In the order in which GL decides. */
enum outcome {
    OUTCOME_RASTERIZER_DISCARD,
    OUTCOME_CULLING,
    OUTCOME_SCISSOR,
    OUTCOME_DISCARD,
    OUTCOME_COVERAGE,
    OUTCOME_STENCIL,
    OUTCOME_DEPTH,
    OUTCOME_MASK,
    OUTCOME_WRITTEN,
};

/* As the shader in event_draw.c writes it. */
struct fragment {
    union texel output;
    float depth;
    int32_t instance, primitive; /* -1 if unknown */
    uint32_t is_front, is_discarded;
    uint32_t samples, kept_samples; /* by the rasterizer, and by gl_SampleMask */
    uint32_t arrival;
};

struct event {
    struct player *player;
    struct program_notes *notes;
    const struct subject *subject;
    struct view view;
    struct spot spot;
    struct values before;
    json_t *fields; /* NULL unless the call touched the pixel */
    enum outcome outcome;
};

/* What trials have shown of a draw. */
struct evidence {
    const struct rules *rules;
    const struct program_traits *traits;
    GLenum primitive;
    enum value_type output_type;
    uint32_t samples;                  /* a mask of those in question, or 0 without multisampling */
    bool keeps_coverage, passes_depth; /* any fragment does */
};

/* These three are action wrappers, whose data is the event. */
void event_draw(void *data, uint32_t index, struct call *call, void (*run)(struct call *));
void event_clear(void *data, uint32_t index, struct call *call, void (*run)(struct call *));
void event_blit(void *data, uint32_t index, struct call *call, void (*run)(struct call *));
/* For an upload or a copy that is about to run, with the capture's names. `y` is from the top. */
void event_transfer(struct event *event, const struct call *call, int y);

/* verdict.c. Makes "outcome", "reason" and "decided_by". Takes the references; the last may be
 * NULL. */
json_t *verdict_describe(enum outcome outcome, json_t *reason, json_t *decided_by);
json_t *verdict_scissor(const struct rules *rules, struct spot spot);
json_t *verdict_rasterizer_discard(void);
/* For a fragment or a clear that got as far as the write masks, if one stops it; else NULL. */
json_t *verdict_mask(const struct event *event, const struct rules *rules, bool is_front,
                     bool is_clear);
/* Names the channels that the colour mask keeps as they were, or gives "". */
const char *verdict_kept_channels(const struct event *event, const struct rules *rules,
                                  char text[64]);

/* fragments.c. Judges them in order, and sets the event's fields. */
void fragments_judge(struct event *event, const struct evidence *evidence,
                     struct fragment *fragments, size_t count);

/* blend.c. Null if the colour plane is not blended. */
json_t *blend_describe(const struct event *event);
/* In words, with the factors' values where the shader's output decides them. */
void blend_append_text(struct bytes *text, const json_t *blend, const float output[4]);
