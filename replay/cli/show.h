/* Text output. A field is shown as it would stand in C, without control characters. */
#pragma once
#include "core/protocol/fields.h"

void show_value(const json_t *value);
void show_field(const json_t *object, const char *field);
/* Prints `format`, with each {field} replaced from `object`. */
void show(const json_t *object, const char *format);
/* As in: texture 3 "shadow map" */
void show_named(const char *kind, const json_t *object);
/* A line for a call as "locate" gives it. */
void show_located(const json_t *call);
void show_notices(const json_t *answer);
void show_json(const json_t *value, size_t flags);
