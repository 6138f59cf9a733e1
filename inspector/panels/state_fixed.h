/* What the State panel draws around the row of a fixed-function entry. */
#pragma once
#include "inspector/panels/panels.h"

/* Draws the entry's group unless it is `group`, which then becomes it. Returns the row's value. */
struct phrase fixed_entry_begin(struct sheet *sheet, const json_t *entry, const char **group);
/* Its meaning, its source and a matrix's numbers. */
void fixed_entry_end(struct sheet *sheet, const json_t *entry);
