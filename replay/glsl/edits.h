/* Changes to a text, given by their places in the original and made all at once. */
#pragma once
#include "core/base/text.h"

struct edits {
    struct bytes list, texts;
};

/* Replaces the bytes from `start` to `end`. The line breaks among them stay, after the new text.
 * Edits at one place keep their order, and insertions come before a replacement. */
void edits_add(struct edits *edits, uint32_t start, uint32_t end, const char *text);
/* Appends the edited text to `out`. Of edits that overlap, the one that starts first is made, and
 * of two that replace the same bytes, the later. False without memory. */
bool edits_apply(struct edits *edits, const char *text, size_t size, struct bytes *out);
void edits_finish(struct edits *edits);
