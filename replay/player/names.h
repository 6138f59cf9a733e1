/* Maps a capture's object names to the host's, and tells what programs were linked from. All of
 * this needs a current context. */
#pragma once
#include "replay/player/player.h"

struct link_inputs {
    struct linked_stage {
        GLenum stage;
        uint32_t source_call;
    } stages[6];
    int count;
};

struct linked_program {
    struct map slots; /* interface << 32 | the device's location or index, to 2 + the host's */
    struct link_inputs attempted, running; /* the latest link, and the latest that succeeded */
    const struct repair *repair;           /* what runs in place of its shaders, or NULL */
    uint32_t varyings_call;                /* 1 + its latest glTransformFeedbackVaryings */
};

/* 0 if the object does not exist. */
uint64_t names_find(struct player *player, enum object_kind kind, uint64_t name);
GLuint names_in_capture(struct player *player, enum object_kind kind, GLuint host_name);
/* From `object_key` to the host's name, for the objects that lie where this kind does. */
const struct map *names_all(struct player *player, enum object_kind kind);

/* By the host's name; NULL if nothing is known of it. */
struct linked_program *names_linked_program(struct player *player, GLuint program);
/* Whether a repair turned the program's external samplers into sampler2D. */
bool names_has_rewritten_samplers(struct player *player, GLuint host_program);
