/* Text for the terminal. Names, labels and paths come from users, so control characters in them
 * are shown as escapes rather than obeyed. */
#pragma once
#include <stdbool.h>
#include <stdio.h>

/* Prints "program: text" and a newline to stderr. */
void message(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Line breaks and tabs pass through only with `keep_layout`. */
void message_put_text(FILE *out, const char *text, size_t size, bool keep_layout);
