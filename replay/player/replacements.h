/* Shaders that the user has put in the place of a program's own. */
#pragma once
#include "replay/player/player.h"
#include "replay/glsl/repair.h"

struct replacement {
    uint64_t key; /* of the shader that it replaces */
    GLenum stage;
    uint32_t call;  /* by which the user named that shader */
    GLuint program; /* the capture's name */
    struct bytes text;
    /* From the program's latest link. */
    bool is_applied;
    struct bytes compile_log, link_log;
    struct bytes unset; /* as link_list_new_inputs gives them */
};

/* Makes a replacement for the shader that the stage runs now.
 * False if it has none with a source. */
bool replacement_init(struct replacement *replacement, struct player *player, GLenum stage,
                      const char *text, size_t size);
/* The one for that stage of a host program as it runs now, or NULL. */
const struct replacement *replacement_find(struct player *player, GLuint program, GLenum stage);
/* Appends the source of the stage that runs now as its author knows it: with an edit that is in
 * effect, but without fixes. */
bool replacement_append_source(struct player *player, GLenum stage, struct bytes *source);
/* Takes an array of them. */
void replacements_finish(struct bytes *replacements);
/* Takes over the array, in place of the earlier one, and resets the player if either has any. */
void replacements_set(struct player *player, struct bytes replacements);

/* Appends the source that a call gave, byte for byte. False if it gave none. */
bool relink_append_source(struct player *player, uint32_t call, struct bytes *source);
