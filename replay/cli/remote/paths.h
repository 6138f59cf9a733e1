/* Prints what a command said at the far end, with the user's paths in place of that end's own. */
#pragma once
#include "core/base/bytes.h"
#include <jansson.h>

/* `paths` has the user's by the far end's, which are plain ASCII and occur nowhere by chance. */
void paths_print_replaced(const struct bytes *text, json_t *paths, bool is_json);
