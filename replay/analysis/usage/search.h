/* Which calls match a request's "search". A call matches if each word stands, in any letter case,
 * in its text, its error, its debug groups, or the name or label of something that it uses. */
#pragma once
#include "replay/query/query.h"

/* Call this first. False, with the error set, if the search cannot be made. */
bool search_begin(struct workspace *workspace);
/* True for every call if the request has no words to search for. */
bool search_matches(struct workspace *workspace, uint32_t call);
