/* Queries: everything that can be asked about a capture. A request and its answer are JSON objects;
 * pixels and bytes travel beside the answer as a payload. docs/protocol.md lists the fields. */
#pragma once
#include "replay/player/player.h"
#include <jansson.h>

struct workspace {
    struct capture *capture;
    struct player *player;   /* made by the first query that replays */
    struct symbols *symbols; /* and by the first that resolves stacks */
    struct survey *survey;   /* see replay/analysis/usage/ */
    struct search *search;
    struct state_memory *state_memory;
    struct diff *diff; /* see replay/analysis/diff/ */
    json_t *request;
    struct bytes payload;
    char problem[1024];
};

/* Returns a new reference, or NULL with workspace->problem set. */
json_t *query_run(struct workspace *workspace, const char *name, json_t *request);
/* Drops what the features keep from one query to the next, which an edit makes stale. */
void workspace_forget(struct workspace *workspace);
void workspace_finish(struct workspace *workspace);

/* The rest is for the queries themselves. */

/* A table of these ends with an empty row. */
struct query {
    const char *name;
    json_t *(*run)(struct workspace *workspace);
    /* Its request's fields by type, with spaces between them. Those of a place need no listing. */
    const char *numbers, *texts, *switches;
};

#define QUERIES(name) extern const struct query name##_queries[];
#include "core/protocol/fields.h"
#include "replay/query/query_list.h"
#undef QUERIES

json_t *query_info(struct workspace *workspace);
json_t *query_draws(struct workspace *workspace);
json_t *query_calls(struct workspace *workspace);
json_t *query_check(struct workspace *workspace);
json_t *query_picture(struct workspace *workspace);
json_t *query_image(struct workspace *workspace);
json_t *query_buffer(struct workspace *workspace);
json_t *query_shader(struct workspace *workspace);
json_t *query_resources(struct workspace *workspace);
json_t *query_locate(struct workspace *workspace);
json_t *query_edits(struct workspace *workspace);

/* Drops what "state" keeps from one question to the next. */
void query_forget_state(struct workspace *workspace);
/* Sets the problem and returns NULL. */
json_t *query_fail(struct workspace *workspace, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
bool query_has(const struct workspace *workspace, const char *field);
int64_t query_number(const struct workspace *workspace, const char *field, int64_t fallback);
/* NULL if the request lacks the field. */
const char *query_text(const struct workspace *workspace, const char *field);
bool query_is_true(const struct workspace *workspace, const char *field);
/* These set the problem when they fail. */
struct player *query_player(struct workspace *workspace);
/* The request's "frame", or that of its "call", or the first. */
const struct frame *query_frame(struct workspace *workspace);
/* Replays through the request's "draw" or "call", or else to the frame's end. Returns the start of
 * an answer, which says where that is. */
json_t *query_seek(struct workspace *workspace);
/* The call that the request's place lies just after, or NO_CALL with the problem set. */
uint32_t query_last_call(struct workspace *workspace, const struct frame *frame);
/* What "locate" answers, for a call that lies in a frame. */
json_t *query_describe_located(struct workspace *workspace, uint32_t call);
/* The frame's last draw that is not after the call, or -1. */
int64_t query_draw_until(const struct capture *capture, const struct frame *frame, uint32_t call);
/* One channel of an answer's pixels, given its "encoding". */
double query_pixel_value(const json_t *answer_encoding, const struct bytes *payload, size_t pixel,
                         int channel);
/* Takes the place of the pixels. */
void query_add_histogram(json_t *answer, struct bytes *payload);
/* All that is known so far, from capture and replay. */
json_t *query_notices(const struct workspace *workspace);
/* Finds the object that the request names in `field`, and gives the host's name for it. */
bool query_object(struct workspace *workspace, const char *field, enum object_kind kind,
                  GLuint *host_name);
