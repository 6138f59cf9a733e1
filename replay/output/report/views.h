/* The pictures of images, from one draw to the next. It follows what each call can change, and
 * reads only that again. */
#pragma once
#include "replay/output/report/pictures.h"
#include "replay/query/query.h"
#include "replay/redraw/shaders.h"

/* Set the first three, and zero the rest. */
struct views {
    struct workspace *workspace;
    struct pictures *pictures;
    int picture_size;
    struct map known;   /* struct view, by image */
    struct map objects; /* the first of an object's views */
    struct map aliased; /* objects whose storage another may have too */
    uint64_t clock;
    uint64_t all_changed, objects_changed, aliases_changed; /* when, by that clock */
    uint32_t next_call;
    struct shader_notes notes;
    struct decoded_call decoded;
    struct bytes uses;
};

/* Replays through a draw. Every draw has to come here, in order. */
void views_follow(struct views *views, uint32_t call);
/* As pictures_add, for what the "image" query gives now. `image` describes it as "state" does.
 * Takes the reference to the request. */
json_t *views_describe(struct views *views, json_t *request, const json_t *image, bool is_small);
void views_finish(struct views *views);
