/* What the capture left out because its frames never read it, and no call has replaced so far.
 * These tell of the player's position, and need a current context. Names are the host's. */
#pragma once
#include "replay/player/player.h"

/* Which of the image's GL_*_BUFFER_BIT are so. */
GLbitfield unsaved_in_image(struct player *player, const struct image *image);

struct byte_run {
    int64_t start, end;
};

/* Fills `runs` with those of a buffer's bytes, in order. */
void unsaved_in_buffer(struct player *player, GLuint buffer, struct bytes *runs);
