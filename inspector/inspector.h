/* The open capture, and what is selected in it. Panels draw from this. */
#ifndef INSPECTOR_INSPECTOR_H
#define INSPECTOR_INSPECTOR_H

#include "inspector/client/store.h"

struct frame {
    long long number;
    int draw_count;
    bool has_reference;
    struct reply *check, *profile; /* NULL until they have come */
};

/* What the picture panel shows. */
struct subject {
    enum {
        SUBJECT_TARGET,
        SUBJECT_TEXTURE,
        SUBJECT_DEVICE
    } kind;
    char attachment[16]; /* the preferred one, used by the draws that have it */
    long long texture;
    int level, layer;
};

/* An answer on screen. While the next one loads the last one stays, and must be marked. */
struct shown {
    struct reply *reply; /* may be NULL */
    struct place place;
    bool is_loading;
};

struct inspector {
    const char *file_name;
const char *host; /* where it is replayed, or NULL for this machine */
    struct store *store;
    struct reply *info;
    struct frame *frames;
    int frame_count; /* at least 1 */

    struct place place; /* its draw is NO_DRAW only in a frame without draws */
    struct subject subject;
    bool shows_notices;

    struct shown state, picture;
    const char *no_picture; /* why the selection has none, or NULL */
};

/* Blocks until the file is open. On failure the reason is on stderr. */
bool inspector_init(struct inspector *inspector, const struct worker_options *options);
void inspector_finish(struct inspector *inspector);

/* Call these before and after the panels, each time the window is drawn. */
void inspector_begin(struct inspector *inspector);
void inspector_end(struct inspector *inspector);

/* A draw that the frame does not have becomes its nearest one. */
void inspector_select(struct inspector *inspector, struct place place);
/* Keeps the draw's number, or goes from one last draw to another. */
void inspector_select_frame(struct inspector *inspector, int frame);
void inspector_show(struct inspector *inspector, struct subject subject);
/* Moves one draw forward (1) or back (-1), across frames. False at the capture's ends. */
bool inspector_step(const struct inspector *inspector, struct place *place, int direction);

/* `fields` is empty, or more JSON members, each after a comma. */
struct request inspector_request(const struct inspector *inspector, const char *query,
                                 struct place place, const char *fields,
                                 const struct digest *digest);
/* Fills in the request for `subject` after the draw with `state`, or returns why there is none. */
const char *inspector_picture_request(const struct inspector *inspector, struct place place,
                                      const json_t *state, const struct subject *subject,
                                      struct request *request);
/* `texture` is one of the state's. False if it has no image. */
bool inspector_thumbnail_request(const struct inspector *inspector, struct place place,
                                 const json_t *texture, struct request *request);

/* False for clears and blits, whose state still lists whatever program was current. */
bool state_uses_program(const json_t *state);
/* As opposed to a sampler, for one of the state's textures. */
bool texture_is_image_uniform(const json_t *texture);

/* Asks for the draws around the selection, if the stepping worker has nothing else to do. */
void prefetch_neighbours(struct inspector *inspector);

#endif
