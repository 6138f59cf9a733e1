/* The pictures of images, from one draw to the next. It follows what each call can change, and
 * reads only that again. */
#pragma once
#include "replay/output/report/pictures.h"
#include "replay/query/query.h"

/* All windows count as this one object. */
#define VIEW_WINDOWS 0

struct view {
    struct view *next; /* of the same object */
    json_t *described;
    uint64_t read_at; /* 0 if all of it has changed since */
    int width, height;
    struct footprint changed;
};

/* By the capture's name, and in any share group. */
static inline uint64_t view_object(enum object_kind kind, uint64_t name) {
    return (uint64_t)kind << 32 | (uint32_t)name;
}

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
