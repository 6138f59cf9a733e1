/* What is remembered from one run to the next. Losing it does no harm, so failures are silent. */
#pragma once
#include <jansson.h>

void preferences_load(void);
void preferences_save(void);
/* `fallback` unless it is there and lies between the bounds. */
float preferences_number(const char *name, float fallback, float least, float most);
void preferences_set_number(const char *name, float value);
/* An array of paths, the latest first. */
const json_t *preferences_recent_files(void);
void preferences_add_recent_file(const char *path);
