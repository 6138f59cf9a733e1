/* The slow frames of "frames", as findings. */
#pragma once
#include "replay/query/query.h"

/* Adds those of the request's frames to a "findings" answer. */
void findings_add_slow_frames(struct workspace *workspace, json_t *answer);
