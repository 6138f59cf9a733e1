/* The names by which the items of a "state" answer are set, and the words that they can be set to.
 * All other items go by their own "name". */
#pragma once
#include "core/base/text.h"
#include "core/protocol/fields.h"

/* These two replace what `name` has. With no `block`, the member is a plain uniform. */
void edit_name_member(struct bytes *name, const json_t *block, const json_t *member);
void edit_name_parameter(struct bytes *name, const json_t *texture, const json_t *parameter);

/* The usual values of the commonest state, with spaces between them. Empty for any other. */
const char *edit_choices(const char *name);
