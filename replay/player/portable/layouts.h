/* Converts `shared` and `packed` blocks between the device's layout and this driver's. */
#pragma once
#include "core/gl/block_member.h"
#include "replay/player/player.h"

/* Several times the largest uniform block of any driver. */
#define LAYOUTS_MAX_UNIFORM_BYTES (1 << 20)

struct member_pair {
    uint64_t block; /* from `layouts_block_key` */
    struct block_member device, host;
};

struct program_layout {
    struct bytes members; /* struct member_pair */
    struct map differing; /* by block */
};

void layouts_follow_pseudo_call(struct player *player, const struct call *call);
void layouts_forget(struct map *layouts, GLuint program);
void layouts_finish(struct map *layouts);
/* Equal for the blocks of one array. `interface` is that of the members. */
uint64_t layouts_block_key(GLuint program, GLenum interface, GLuint block);
/* NULL if the two drivers lay the block out alike. */
const struct program_layout *layouts_find(const struct player *player, GLuint program,
                                          uint64_t block);
/* Copies each member. `host` grows to hold them; `device` keeps its size. False without memory. */
bool layouts_convert(const struct program_layout *layout, uint64_t block, struct bytes *device,
                     struct bytes *host, bool to_host);
/* Converts in place, to at least `size` bytes. Members that only this driver keeps are zeros. */
bool layouts_to_host(const struct program_layout *layout, uint64_t block, GLint size,
                     struct bytes *contents);
