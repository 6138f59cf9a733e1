/* Sees through what a player has changed to suit a driver unlike the device's. */
#pragma once
#include "core/gl/block_member.h"
#include "core/gl/buffer.h"
#include "core/gl/image.h"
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

/* Equal for the blocks of one array. `interface` is that of the members. */
uint64_t layouts_block_key(GLuint program, GLenum interface, GLuint block);
/* NULL if the two drivers lay the block out alike. */
const struct program_layout *layouts_find(const struct player *player, GLuint program,
                                          uint64_t block);
/* Converts in place, to at least `size` bytes. Members that only this driver keeps are zeros. */
bool layouts_to_host(const struct program_layout *layout, uint64_t block, GLint size,
                     struct bytes *contents);

/* The image and the binding as the program knows them, in place of their substitutes. */
struct image portable_program_image(const struct player *player, const struct image *image);
struct indexed_buffer portable_program_binding(const struct player *player, GLenum target,
                                               GLuint index);

/* Without the extension, a driver takes glRenderbufferStorageMultisampleEXT for the core call. */
bool implicit_is_on_device(const struct capture *capture);

/* Finds the call, or any of its aliases, under a name that this driver offers. A lookup alone
 * proves nothing: GLVND gives a pointer for any name, and a call through it may do nothing, with no
 * error. NULL if the driver offers none of them; in `gl`, such a call raises an error. */
api_function functions_find(const struct call_info *info);
