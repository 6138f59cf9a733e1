/* What one call did to the pixel. */
#pragma once
#include "replay/analysis/pixel/forecast.h"
#include "replay/redraw/records.h"

/* Of one draw on one pixel. Past this, only the draw as a whole is judged. */
#define MAX_FRAGMENTS 1024

/* In the order in which GL decides. */
enum outcome {
    OUTCOME_RASTERIZER_DISCARD,
    OUTCOME_CLIPPING,
    OUTCOME_CULLING,
    OUTCOME_POLYGON_MODE,
    OUTCOME_STIPPLE,
    OUTCOME_SCISSOR,
    OUTCOME_DISCARD,
    OUTCOME_COVERAGE,
    OUTCOME_ALPHA_TEST,
    OUTCOME_STENCIL,
    OUTCOME_DEPTH,
    OUTCOME_MASK,
    OUTCOME_WRITTEN,
};

/* What one of the rules before RULE_RASTERIZER_DISCARD kept a primitive from making. */
struct unmade_fragment {
    enum rule rule;
    float depth;
    int32_t instance, primitive;
    bool is_front;
};

struct event {
    struct player *player;
    struct shader_notes *notes;
    const struct subject *subject;
    struct view view;
    struct spot spot;
    struct values before;
    bool is_unlisted; /* see MAX_LISTED_PROGRAMS */
    json_t *fields;   /* NULL unless the call touched the pixel */
    enum outcome outcome;
    struct self_check check;
    /* Of a draw whose fragments are listed. They are those of every layer, under no rule. */
    struct recording recording;
    struct bytes fragments; /* struct record *, in order */
    struct bytes unders;    /* union texel: what each found by fetching, if its shader does */
    struct bytes unmade;    /* struct unmade_fragment */
    struct forecast forecast;
};

/* event_draw.c. For an action wrapper, before the draw really runs. */
void event_examine_draw(struct event *event, const struct action *action);
/* Holds the verdict against what the real call left. */
void event_check(struct event *event, const struct values *after);
void event_finish(struct event *event);

/* These five are action wrappers, whose data is the event. */
void event_draw(void *data, uint32_t index, struct call *call, void (*run)(struct call *));
void event_clear(void *data, uint32_t index, struct call *call, void (*run)(struct call *));
void event_blit(void *data, uint32_t index, struct call *call, void (*run)(struct call *));
void event_raster(void *data, uint32_t index, struct call *call, void (*run)(struct call *));
void event_store(void *data, uint32_t index, struct call *call, void (*run)(struct call *));
/* Whether a shader of the call, which is about to run, could store to the subject. */
bool event_may_store(const struct event *event, const struct call *call);
/* For an upload or a copy that is about to run, with the capture's names. `y` is from the top. */
void event_transfer(struct event *event, const struct call *call, int y);

/* verdict.c. Makes "outcome", "reason" and "decided_by". Takes the references; the last may be
 * NULL. */
json_t *verdict_describe(enum outcome outcome, json_t *reason, json_t *decided_by);
/* If the viewport's scissor box or the window rectangles keep the pixel from being written. */
json_t *verdict_scissor(const struct rules *rules, int viewport, struct spot spot);
json_t *verdict_rasterizer_discard(void);
json_t *verdict_store(void);
/* For a fragment or a clear that got as far as the write masks, if one stops it; else NULL. */
json_t *verdict_mask(const struct event *event, const struct rules *rules, bool is_front,
                     bool is_clear);
/* Names the channels that the colour mask keeps as they were, or gives "". */
const char *verdict_kept_channels(const struct event *event, const struct rules *rules,
                                  char text[64]);

/* fragments.c. Judges the event's in order, and sets its fields and its forecast. */
void fragments_judge(struct event *event, const struct action *action);
/* The rule that keeps a fragment from being shaded at all, or else OUTCOME_WRITTEN. */
enum outcome fragment_first_hurdle(const struct action *action, const struct record *fragment);
/* A redraw under only these rules, of only these samples; 0 is without multisampling. */
struct redraw redraw_under(const struct rules *rules, unsigned kept, uint32_t samples);

/* peel.c, for the desktop. Gives the event's fragments the colours of a stage that is no shader. */
bool peel_colors(struct event *event, const struct action *action, struct error *error);
/* Finds the fragments too, but not their primitives or those that are discarded. The recording is
 * left without a variant. */
bool peel_fragments(struct event *event, const struct action *action, struct error *error);

/* unmade.c. Needs the event's fragments. */
void unmade_find(struct event *event, const struct action *action);
enum outcome unmade_outcome(enum rule rule);
json_t *unmade_verdict(const struct action *action, enum rule rule, bool is_front);

/* blend.c. Null if the colour plane is not blended. */
json_t *blend_describe(const struct event *event);
/* In words, with the factors' values where the output decides them, unless that is NULL. */
void blend_append_text(struct bytes *text, const json_t *blend, const float output[4]);
