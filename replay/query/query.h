/* Queries: everything that can be asked about a capture. A request and its answer are JSON objects;
 * pixels and bytes travel beside the answer as a payload. docs/queries.md lists the fields. */
#pragma once
#include "core/base/error.h"
#include "core/protocol/fields.h"
#include "replay/player/player.h"
#include <jansson.h>

struct workspace {
    struct capture *capture;
    struct player *player;   /* made by the first query that replays */
    struct symbols *symbols; /* and by the first that resolves stacks */
    struct cache *caches;    /* the latest first */
    json_t *request;
    struct bytes payload;
    struct error error;
};

/* A table of these ends with an empty row. */
struct query {
    const char *name;
    json_t *(*run)(struct workspace *workspace);
    /* Its request's fields by type, with spaces between them. Those of a place need no listing. */
    const char *numbers, *texts, *switches;
    /* Those whose type it checks itself. "set.name" is a field of each item of the list "set". */
    const char *others;
};

/* What a folder adds to the queries. */
struct feature {
    const struct query *queries;
    void (*add_to_info)(struct capture *capture, json_t *info); /* may be NULL */
    const char *need_no_calls; /* the names of those that answer for a file of --frame-times */
};

/* Call this once, before any query. The list ends with NULL, and must last. */
void query_use_features(const struct feature *const *features);
/* Returns a new reference, or NULL with workspace->error set. */
json_t *query_run(struct workspace *workspace, const char *name, json_t *request);
/* Appends all the fields that its request may have. False if there is no such query. */
bool query_list_fields(const char *name, struct bytes *fields);
/* Drops what the features keep from one query to the next, which an edit makes stale. */
void workspace_forget(struct workspace *workspace);
void workspace_finish(struct workspace *workspace);

/* The rest is for the queries themselves. */

/* A kind of thing that a feature keeps from one query to the next. Its address is the key. */
struct cache_kind {
    size_t size;
    void (*finish)(void *kept);
};

/* NULL if none is kept. */
void *workspace_cached(const struct workspace *workspace, const struct cache_kind *kind);
/* Keeps a new one, all zeros, in place of any other of its kind. NULL without memory. */
void *workspace_add_cache(struct workspace *workspace, const struct cache_kind *kind);
void workspace_drop_cache(struct workspace *workspace, const struct cache_kind *kind);
void query_add_features_to_info(struct capture *capture, json_t *info);

json_t *query_info(struct workspace *workspace);
json_t *query_check(struct workspace *workspace);
json_t *query_picture(struct workspace *workspace);
json_t *query_image(struct workspace *workspace);
json_t *query_buffer(struct workspace *workspace);
json_t *query_shader(struct workspace *workspace);
json_t *query_resources(struct workspace *workspace);
json_t *query_locate(struct workspace *workspace);
json_t *query_edits(struct workspace *workspace);

/* Sets the error and returns NULL. */
json_t *query_fail(struct workspace *workspace, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
bool query_has(const struct workspace *workspace, const char *field);
int64_t query_number(const struct workspace *workspace, const char *field, int64_t fallback);
/* NULL if the request lacks the field. */
const char *query_text(const struct workspace *workspace, const char *field);
bool query_is_true(const struct workspace *workspace, const char *field);
/* These set the error when they fail. */
struct player *query_player(struct workspace *workspace);
/* The request's "frame", or that of its "call", or the first. */
const struct frame *query_frame(struct workspace *workspace);
/* Replays through the request's "draw" or "call", or else to the frame's end. Returns the start of
 * an answer, which says where that is. */
json_t *query_seek(struct workspace *workspace);
/* The call that the request's place lies just after, or NO_CALL with the error set. */
uint32_t query_last_call(struct workspace *workspace, const struct frame *frame);
/* What "locate" answers, for a call that lies in a frame. */
json_t *query_describe_located(struct workspace *workspace, uint32_t call);
/* The frame's last draw that is not after the call, or -1. */
int64_t query_draw_until(const struct capture *capture, const struct frame *frame, uint32_t call);
/* Takes the place of the pixels. */
void query_add_histogram(json_t *answer, struct bytes *payload);
/* All that is known so far, from capture and replay. */
json_t *query_notices(const struct workspace *workspace);
/* Finds the object that the request names in `field`, and gives the host's name for it. */
bool query_object(struct workspace *workspace, const char *field, enum object_kind kind,
                  GLuint *host_name);
