/* The open capture, and what is selected in it. Panels draw from this. */
#pragma once
#include "core/base/error.h"
#include "inspector/client/store.h"
#include "inspector/model/navigation.h"

struct frame {
    long long number;
    int draw_count;
    bool has_reference;
    struct reply *check, *profile; /* NULL until they have come */
};

#define VIDEO_LAYOUT_COUNT 5
/* As the "image" query takes them. The first leaves the choice to it. */
extern const char *const video_layouts[VIDEO_LAYOUT_COUNT];

/* How a texture is shown in colour, together with the other planes of its video. */
struct video {
    bool is_joined;
    int layout, matrix, range; /* 0 for the usual one */
    long long planes[2];       /* the colour planes, or 0 for those that the draw samples */
};

/* What the picture panel shows. */
struct subject {
    enum {
        SUBJECT_TARGET,
        SUBJECT_TEXTURE,
        SUBJECT_DEVICE,
        SUBJECT_COMPARISON, /* the device's picture, the replay's, and their difference */
    } kind;
    char attachment[16]; /* the preferred one, used by the draws that have it */
    long long texture;
    char target[40]; /* which tells the textures named 0 apart */
    int level, layer, sample;
    struct video video;
};

#define NO_CALL (-1)

/* The one that was last clicked in the picture. The origin is the top left. */
struct pixel {
    int x, y;
    unsigned clicks; /* 0 if there is none */
};

/* An answer on screen. While the next one loads the last one stays, and must be marked. */
struct shown {
    struct reply *reply; /* may be NULL */
    struct place place;
    bool is_loading;
};

/* What the capture is compared with: another file, or another of its frames. */
struct other {
    json_t *which; /* a path, or a frame's number; NULL if there is none */
    struct phrase name;
    bool is_file;
    bool is_new, wants_jump; /* to the first difference */
};

/* A uniform or a piece of state that is being edited; see value_edits.h. */
struct value_draft {
    bool is_open, wants_focus;
    struct phrase name, problem;
    char value[512];
    struct place place;
    long long program; /* 0 if the draw has none */
    enum reach {
        REACH_DRAW,
        REACH_ALL,
        REACH_PROGRAM
    } reach;
};

struct inspector {
    char *path;
    const char *file_name;
    const char *host;            /* where it is replayed, or NULL for this machine */
    struct worker_options local; /* for a worker on this machine, whatever `host` is */
    struct store *store;
    struct reply *info;
    struct frame *frames;
    int frame_count; /* at least 1 */

    struct place place; /* its draw is NO_DRAW only in a frame without draws */
    struct subject subject;
    long long call; /* selected in place of a draw, or NO_CALL; `place` is then the draw before it,
                       or the first */
    long long sought_call; /* to be selected once its place is known, or NO_CALL */
    struct pixel pixel;
    /* Apart, because programs upload pictures top row first and then draw them upright. */
    bool flips_targets, flips_textures;
    json_t *edits;     /* an array: the fields of each "edits" query so far, for undoing */
    json_t *bookmarks; /* an array of calls, in rising order */
    json_t *report;    /* an object: the "note", and what else "info" says of a zip */

    struct shown state, picture;
    const char *no_picture; /* why the selection has none, or NULL */
    uint64_t prefetched;    /* the store's version when there was last nothing to prefetch */
    struct other other;
    struct value_draft draft;
    struct navigation navigation;
    struct watch *watches; /* a list of the files that shaders follow */
    struct phrase remark;  /* in the bottom line, until the next key */
};

/* Starts opening the file. NULL without memory. */
struct inspector *inspector_create(const struct worker_options *options);
void inspector_destroy(struct inspector *inspector);
/* Call this until the file is open, which `frames` tells. Returns why it cannot be, or NULL. */
const char *inspector_continue_opening(struct inspector *inspector);

/* Call these before and after the panels, each time the window is drawn. */
void inspector_begin(struct inspector *inspector);
void inspector_end(struct inspector *inspector);

void inspector_say(struct inspector *inspector, const char *remark);

/* A draw that the frame does not have becomes its nearest one. */
void inspector_select(struct inspector *inspector, struct place place);
/* Keeps the draw's number, or goes from one last draw to another. */
void inspector_select_frame(struct inspector *inspector, int frame);
void inspector_show(struct inspector *inspector, struct subject subject);
/* Any call of the capture. It takes a moment, since a worker must say where that is. */
void inspector_select_call(struct inspector *inspector, long long call);
/* A call as "locate" or "find" describes it. */
void inspector_select_located(struct inspector *inspector, const json_t *call);
struct frame *inspector_frame(const struct inspector *inspector);
/* The index of the frame with this number, or -1. */
int inspector_find_frame(const struct inspector *inspector, long long number);
/* With `jumps`, the first difference is then selected. */
bool inspector_compare_with_file(struct inspector *inspector, const char *path, bool jumps,
                                 struct error *error);
void inspector_compare_with_frame(struct inspector *inspector, long long number);
/* The selected draw's or call's state, or NULL while it loads. */
const json_t *inspector_state(const struct inspector *inspector);
/* The selected call, or the selected draw's; NO_CALL while that loads. */
long long inspector_selected_call(const struct inspector *inspector);
/* Moves one draw forward (1) or back (-1), across frames. False at the capture's ends. */
bool inspector_step(const struct inspector *inspector, struct place *place, int direction);

/* About that draw, or with NO_DRAW about the frame. */
struct request inspector_request(const struct inspector *inspector, const char *query,
                                 struct place place, const struct digest *digest);
/* The same, but if a call is selected and `place` is the selection, just after that call. */
struct request inspector_request_at(const struct inspector *inspector, const char *query,
                                    struct place place, const struct digest *digest);
/* About the selected frame. */
struct request inspector_frame_request(const struct inspector *inspector, const char *query,
                                       const struct digest *digest);
/* Fills in the request for `subject` after the draw with `state`, or returns why there is none. */
const char *inspector_picture_request(const struct inspector *inspector, struct place place,
                                      const json_t *state, const struct subject *subject,
                                      struct request *request);
/* `texture` is one of the state's. False if it has no image. */
bool inspector_thumbnail_request(const struct inspector *inspector, struct place place,
                                 const json_t *texture, struct request *request);

/* For one of the state's textures or of the resources, with the settings that outlast a subject. */
struct subject subject_of_texture(const struct inspector *inspector, const json_t *texture);
bool subject_is_whole_frame(const struct subject *subject);
const json_t *state_attachments(const json_t *state);
/* False for clears and blits, whose state still lists whatever program was current. */
bool state_uses_program(const json_t *state);
/* As opposed to a sampler, for one of the state's textures. */
bool texture_is_image_uniform(const json_t *texture);

/* edits.c. An edit is the fields of an "edits" query, which replace the earlier ones. */

/* NULL if there are none. */
const json_t *edits_current(const struct inspector *inspector);
/* A copy of them to change, and then to hand to edits_apply, which takes the reference. */
json_t *edits_copy(const struct inspector *inspector);
void edits_apply(struct inspector *inspector, json_t *fields);
void edits_undo(struct inspector *inspector, bool undoes_all);
bool edits_skip_call(const struct inspector *inspector, long long call);
void edits_toggle_call(struct inspector *inspector, long long call);

/* bookmarks.c */

bool bookmarks_have(const struct inspector *inspector, long long call);
void bookmarks_toggle(struct inspector *inspector, long long call);
/* So many after the call, or before it if negative, around the ends. NO_CALL if there are none. */
long long bookmarks_next(const struct inspector *inspector, long long call, int steps);

/* marks.c */

/* Goes back to where the author of a report was. */
void marks_restore(struct inspector *inspector);
/* The same things as they are now, as fields of a "report" query. */
json_t *marks_describe(const struct inspector *inspector);

/* Asks for the draws around the selection, if the stepping worker has nothing else to do. */
void prefetch_neighbours(struct inspector *inspector);
