/* Command lines for a shell. */
#pragma once
#include "core/base/bytes.h"

/* Appends `plain` as it is, and then `word` so that a shell takes it as one word, unchanged.
 * `line` stays a C string. */
void quote_append(struct bytes *line, const char *plain, const char *word);
