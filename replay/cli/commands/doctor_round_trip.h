/* The small GL program that jgfx doctor captures. It runs in a process of its own, which a broken
 * driver may take down. */
#pragma once
#include <jansson.h>

/* Draws three frames, and describes the driver: `renderer`, `version`, `es` (31 for 3.1), `samples`
 * and `extensions`. NULL if there is no driver. */
json_t *round_trip_draw(void);
