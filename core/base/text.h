/* Text that is built in a `struct bytes`, and lists of words. */
#pragma once
#include "core/base/bytes.h"

/* Appends formatted text, and keeps a NUL after it that `size` does not count. */
void text_append(struct bytes *text, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* What `text_append` made; empty if it made nothing. */
const char *text_of(const struct bytes *text);

/* Whether `word` is among the space-separated `words`. */
bool word_is_among(const char *word, const char *words);
