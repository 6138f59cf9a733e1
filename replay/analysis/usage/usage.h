/* What one replay of the whole capture tells about each draw: its render pass, its program, and
 * the objects that it reads and writes. It is made when first needed, and kept until an edit. */
#pragma once
#include "core/gl/uses.h"
#include "replay/query/query.h"

#define NO_RESOURCE UINT32_MAX
/* Follows the roles of core/gl/uses.h. */
#define USE_PROGRAM (USE_UPLOADED + 1)

/* One life of a texture, renderbuffer, buffer or program: names are given out again. */
struct resource {
    enum object_kind kind;
    GLuint name, host_name;
    uint32_t group, range_start;
    uint32_t first_call, last_call; /* NO_CALL as the last if it outlives its range */
    uint32_t namesake;              /* the one that had the name before */
    json_t *description;            /* as it last was; NULL if it never had storage */
};

struct resource_use {
    uint32_t call, resource;
    uint8_t role;
};

struct draw_usage {
    uint32_t pass, program;
    int32_t vertices, instances; /* -1 where there are none */
    json_t *label;               /* of its vertex array or else its vertices; one of `labels` */
};

struct pass {
    uint32_t first_draw, last_draw; /* among all of the capture's */
    uint32_t number;                /* in its frame */
    uint32_t target;
};

struct usage {
    /* Arrays of the structs above, in the order of the calls. `draws` matches the capture's. */
    struct bytes resources, uses, draws, passes;
    json_t *targets;   /* each {"text", "framebuffer", "attachments"} */
    json_t *labels;    /* each text to itself */
    struct map latest; /* from a group, a kind and a name to 1 + its resource */
    struct map groups; /* from a context to 1 + its share group */
};

/* NULL, with the error set, on failure. It leaves the player at no place. */
const struct usage *usage_get(struct workspace *workspace);
/* NULL until usage_get has made it. */
const struct usage *usage_known(const struct workspace *workspace);

/* The uses that a call makes lie from the result up to `end`. */
const struct resource_use *usage_uses_of(const struct usage *usage, uint32_t call,
                                         const struct resource_use **end);
const char *usage_role_name(int role);

static inline bool usage_role_reads(int role) {
    return role <= USE_MAPPED || role == USE_PROGRAM;
}

static inline bool usage_role_writes(int role) {
    return role >= USE_IMAGE && role != USE_PROGRAM;
}

static inline struct resource *usage_resource(const struct usage *usage, uint32_t index) {
    return &ARRAY_OF(struct resource, usage->resources)[index];
}

static inline const struct draw_usage *usage_draw(const struct usage *usage, size_t index) {
    return &ARRAY_OF(struct draw_usage, usage->draws)[index];
}

static inline const struct pass *usage_pass(const struct usage *usage, uint32_t index) {
    return &ARRAY_OF(struct pass, usage->passes)[index];
}

/* The queries, which queries.c lists. */

json_t *query_draws(struct workspace *workspace);
json_t *query_calls(struct workspace *workspace);
json_t *query_tree(struct workspace *workspace);
json_t *query_survey(struct workspace *workspace);
json_t *query_search(struct workspace *workspace);
json_t *query_find(struct workspace *workspace);
json_t *query_inventory(struct workspace *workspace);
json_t *query_uses(struct workspace *workspace);
json_t *query_thumbnails(struct workspace *workspace);

/* objects.c */

/* Finds or adds the object of the player's context.
 * NO_RESOURCE for what the program never named. */
uint32_t usage_meet(struct usage *usage, struct player *player, enum object_kind kind,
                    GLuint host_name);
/* Call these before a call that deletes, after one that names objects, and at a range's end. */
void usage_note_deleted(struct usage *usage, struct player *player, const struct call *call);
void usage_note_named(struct usage *usage, struct player *player, const struct call *call);
void usage_end_range(struct usage *usage, struct player *player);
/* What the name stands for at a call: the latest to have had it by then, or else the next. */
uint32_t usage_lookup(const struct usage *usage, const struct capture *capture,
                      enum object_kind kind, uint64_t name, uint32_t call);
/* The one that the request names with "resource", "texture" and so on. Sets the error if none. */
uint32_t usage_requested(struct workspace *workspace, uint32_t call);
/* {"resource", "kind", "name", "label"} */
json_t *usage_describe(const struct usage *usage, uint32_t resource);
/* NULL if it has none. */
const char *usage_label(const struct usage *usage, uint32_t resource);

/* passes.c */

/* False for a call that leaves the render target, and what it holds, as they are. */
bool call_may_change_target(const struct call_info *info);
/* The index of what the player's context draws into. `known` finds the earlier ones by a hash. */
uint32_t usage_find_target(struct usage *usage, struct player *player, struct map *known);
/* Target 0 stands for none, as in a dispatch. */
json_t *usage_first_targets(void);
/* Returns the draw's pass, which it continues or begins. */
uint32_t usage_join_pass(struct usage *usage, const struct frame *frame, uint32_t draw,
                         uint32_t target);
json_t *usage_describe_pass(const struct usage *usage, const struct frame *frame, uint32_t pass);

/* usage.c: the vertex and instance counts that stand in the call itself. */
void draw_amounts(const struct call *call, int32_t *vertices, int32_t *instances);
