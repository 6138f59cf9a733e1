/* Has an answer say what the capture lacks of the image or the bytes that it shows. Call these once
 * the answer has its notices. */
#pragma once
#include "replay/query/query.h"

void query_note_unsaved_image(struct workspace *workspace, json_t *answer,
                              const struct image *image);
/* The name is the host's. */
void query_note_unsaved_bytes(struct workspace *workspace, json_t *answer, GLuint buffer,
                              int64_t offset, int64_t size);
