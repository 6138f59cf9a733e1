/* The one way to say why something failed. A function that can fail takes a `struct error *` last,
 * and returns false or NULL once it has set it. Only the outermost caller prints it or sends it. */
#pragma once
#include <stdbool.h>

struct error {
    char text[1024]; /* what happened, to what, and what to do next; empty while all is well */
};

/* Returns false, so that a failure takes one statement. `error` may be NULL, and its old text may
 * be among the arguments. */
bool error_set(struct error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

static inline bool error_is_set(const struct error *error) {
    return error->text[0];
}
