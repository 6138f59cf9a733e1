/* What probing and stepping share. Each adds code to a shader that logs values, and runs the draw
 * or the dispatch again with that, for one invocation. */
#pragma once
#include "replay/analysis/pixel/event.h"
#include "replay/analysis/probe/slots.h"
#include "replay/query/query.h"

/* The request's fields that name an invocation, beside "stage" and the list "invocation". */
#define PROBE_NUMBERS "x y fragment vertex instance primitive"
/* In all the records of one run: 64 MiB, of the 128 that every driver gives a storage block. */
#define PROBE_MAX_SLOTS ((size_t)4 << 20)

struct probe {
    struct workspace *workspace;
    /* Links the shaders into `recording`. */
    bool (*link)(struct probe *probe);
    /* Fills in the answer from the invocation's record, which lasts until the next run. */
    bool (*describe)(struct probe *probe, const struct record *record);
    void (*finish)(struct probe *probe); /* just before the draw really runs */
    size_t first_slots, most_slots; /* in a record: the room that is tried first, and the limit */
    bool may_cut;                   /* a record that is past the limit is of use all the same */
    bool is_image;

    json_t *answer;
    GLenum stage;
    int width, height; /* of the draw's target */
    struct shader_notes notes;
    struct action action;
    struct self_check check;
    /* The pixel's history under this draw. It has no subject if there is no image to read. */
    struct event history;
    struct recording recording;
    /* What tells the chosen fragment from others of its primitive, and how many those are. */
    struct likeness {
        float depth;
        uint32_t samples;
        int layer;
        size_t rank, siblings;
    } chosen;

    /* insertion.c */
    struct bytes variables;
    const char *expression; /* in place of the variables, or NULL */
};

/* All of these set the error when they fail. */

/* visit.c. Replays up to the request's draw, and answers for the invocation that it names. */
json_t *probe_answer(struct probe *probe);
/* Parses the shaders, and gives the index of the stage's first, or -1. */
int probe_parse(struct probe *probe);
/* An instrument with the insertions, for the probe's stage and target. */
struct instrument probe_instrument(const struct probe *probe, const struct insertion *insertions,
                                   size_t count);

/* runs.c */
bool probe_run(struct probe *probe);
/* Gives each chosen invocation a record with no values. */
bool probe_list(struct probe *probe);
/* Gives the first `count` of them a record with room for its values. */
bool probe_run_whole(struct probe *probe, size_t count);
/* Runs what is linked now for the invocation that has been chosen. */
const struct record *probe_run_chosen(struct probe *probe);

/* fragment.c and invocation.c. These choose the invocation, and have it described. */
bool probe_pixel(struct probe *probe);
bool probe_invocation(struct probe *probe);
/* Whether a fragment would end up over another of the same draw, given which comes later. */
bool record_hides(const struct rules *rules, const struct record *record,
                  const struct record *other, bool is_later);
/* Whether two compilations may give these for the same value. */
bool probe_is_near(double a, double b);

/* insertion.c. The `link` and `describe` of a probe at one line. */
bool probe_link(struct probe *probe);
bool probe_describe(struct probe *probe, const struct record *record);
/* image.c */
bool probe_image(struct probe *probe);
