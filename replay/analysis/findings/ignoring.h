/* "ignore" in a request for findings: the codes to leave out. */
#pragma once
#include "replay/query/query.h"

/* Appends the codes, with spaces between them. Sets the error if one is unknown. */
bool ignoring_read(struct workspace *workspace, struct bytes *codes);
/* Takes their findings out of the answer, and counts them as "ignored". */
void ignoring_apply(const struct bytes *codes, json_t *answer);
