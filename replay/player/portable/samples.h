/* Asks for no more samples than this driver has. */
#pragma once
#include "replay/player/state/state.h"

void samples_adapt(struct player *player, struct call *call);
/* The most that an image of this target and format can have. */
GLint samples_limit(GLenum target, GLenum format);
void samples_report(struct player *player, enum object_kind kind, GLuint host_name, int64_t wanted,
                    GLint given);
/* Which of the `count` samples of an image here take the contents of the device's image->sample. */
GLbitfield samples_mask(const struct player *player, const struct image *image, int count);
