/* A redaction in progress, which sees each call and fact as it is written. */
#pragma once
#include "replay/output/rewrite/graph.h"
#include "replay/output/rewrite/redact.h"

/* Why an object's contents go. */
enum secret {
    SECRET_NONE,
    SECRET_OUTSIDE,
    SECRET_UPLOADED,
    SECRET_PIXEL_BUFFER,
    SECRET_DRAWN,
    SECRET_FRAME_SIZED,
    SECRET_COPIED,
    SECRET_UNUSED,
    SECRET_TEXTURE,
};

enum tally {
    TALLY_REFERENCES,
    TALLY_DRAW_RESULTS,
    TALLY_READS,
    TALLY_WINDOWS,
    TALLY_FAILED_DATA,
    TALLY_STACKS,
    TALLY_PATHS,
    TALLY_ARGUMENTS,
    TALLY_OUTPUT,
    TALLY_OTHER_FACTS,
    /* These remain. */
    TALLY_CALLS,
    TALLY_SHADERS,
    TALLY_CLIENT_ARRAYS,
    TALLY_LABELS,
    TALLY_THREADS,
    TALLY_DEVICE,
    TALLY_SAMPLES,
    TALLY_COUNT
};

struct redaction {
    const struct graph *graph;
    enum redact_scope scope;
    uint8_t *secrets; /* by object: enum secret */
    bool *has_data;   /* by object: a call that was written holds, or held, some of its contents */
    uint64_t tallies[TALLY_COUNT];
};

/* False without memory. Finish it either way. One redaction serves one writing. */
bool redaction_init(struct redaction *redaction, const struct graph *graph,
                    enum redact_scope scope);
void redaction_finish(struct redaction *redaction);
/* Changes the call's data in place. False if the call is to go. */
bool redaction_edit(struct redaction *redaction, uint32_t index, struct call *call);
bool redaction_keeps_fact(struct redaction *redaction, const struct fact *fact);

/* redaction_list.c: what redact_copy returns. */
json_t *redaction_describe(const struct redaction *redaction);

/* secrets.c: fills in `secrets`. False without memory. */
bool secrets_find(struct redaction *redaction);
