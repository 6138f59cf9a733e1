/* The queries of this folder. docs/queries.md lists their fields. */
#pragma once
#include "replay/query/query.h"

json_t *query_pixel(struct workspace *workspace);
json_t *query_overlay(struct workspace *workspace);
