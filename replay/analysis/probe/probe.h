/* What the parts of the probe share. It adds code to a shader that logs its variables, and draws
 * again with that. */
#pragma once
#include "replay/analysis/pixel/event.h"
#include "replay/analysis/probe/slots.h"
#include "replay/analysis/probe/stop.h"
#include "replay/query/query.h"

struct probe {
    struct workspace *workspace;
    json_t *answer;
    GLenum stage;
    bool is_image;
    struct shader_notes notes;
    struct action action;
    struct self_check check;
    /* The pixel's history under this draw. It has no subject if there is no image to read. */
    struct event history;

    /* insertion.c */
    struct bytes variables;
    const char *expression; /* in place of the variables, or NULL */
    struct recording recording;
};

/* Those that give a bool set the error when they fail. */

/* Links the shaders, and tells the answer which point they probe. */
bool probe_link(struct probe *probe);
bool probe_run(struct probe *probe);
/* Whether a fragment would end up over another of the same draw, given which comes later. */
bool record_hides(const struct rules *rules, const struct record *record,
                  const struct record *other, bool is_later);

/* These fill in the answer, given the target's size. */
bool probe_pixel(struct probe *probe, int width, int height);
bool probe_vertex(struct probe *probe);
bool probe_image(struct probe *probe, int width, int height);
