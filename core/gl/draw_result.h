/* What a draw left in one attachment. The recorder and the player read it in the same way, so the
 * two compare. */
#pragma once
#include "core/gl/image.h"

/* Describes a result of this format and size. False for a format that jgfx cannot read. */
bool draw_result_describe(struct image *result, GLenum internal_format, GLenum type, int width,
                          int height);
/* Reads an attachment of the draw framebuffer, resolved if it is multisampled. A window's points
 * are those of a framebuffer object. Runs between bindings_enter and bindings_leave. */
bool draw_result_read(struct image_reader *reader, GLenum point, const struct image *result,
                      struct bytes *pixels);
