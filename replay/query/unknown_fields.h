/* The fields of a request that its query does not read. They are named and never refused, since
 * scripts for older and for later versions send them. */
#pragma once
#include <jansson.h>

/* Names each on standard error. Returns them, each a `field` and its `nearest`, or NULL if there
 * are none or there is no such query. */
json_t *unknown_fields_name(const char *query, json_t *request);
/* A copy of the request without them. */
json_t *unknown_fields_drop(const char *query, const json_t *request);
