/* Between unsaved.c, which lists the images, and unsaved_calls.c. Callers are inside quiet_begin.
 */
#pragma once
#include "core/gl/image_reach.h"
#include "interposer/save/unsaved.h"

/* Saves those of the images that are listed, or if they are replaced takes them off the list. */
void unsaved_settle(const struct image_span *span);
void unsaved_settle_whole(enum object_kind kind, GLuint name, GLbitfield buffers, bool is_replaced);
/* The GL_*_BUFFER_BIT that a sampler reads of the texture, or 0 if none of those is listed. */
GLbitfield unsaved_sampled_buffers(GLuint texture);
/* After looking at what a draw samples. */
void unsaved_count_draw(void);
/* To any framebuffer of the share group. */
bool unsaved_is_attached(enum object_kind kind, GLuint name);
