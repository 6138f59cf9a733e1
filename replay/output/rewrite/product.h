/* The capture that trim or reduce makes: its name, its writing and its description. */
#pragma once
#include "core/protocol/fields.h"
#include "replay/output/rewrite/rewrite.h"
#include <limits.h>

struct product {
    char path[PATH_MAX];
    uint64_t size;
};

/* The request's "output", or else a free name here, made of the capture's and the word. Fails
 * if that cannot be written, so that no work is done in vain. */
bool product_init(struct product *product, const struct capture *capture, const json_t *request,
                  const char *word, struct error *error);
/* The file appears whole or not at all. */
bool product_write(struct product *product, const struct selection *selection, struct error *error);
/* "output", "frames", "before", "after" and "damaged", as docs/queries.md gives them. */
json_t *product_describe(const struct product *product, const struct selection *selection);
