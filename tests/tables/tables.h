/* Programs that exercise each row of the format and state tables. */
#pragma once
#include "core/api/gl.h"

#define WINDOW_WIDTH 156
#define WINDOW_HEIGHT 192

void formats_list(void);
/* Makes every kind of image that the format allows, and prints their kinds. */
void formats_prepare(const char *name);
/* Shows a hash of every bit of every texel of those images. */
void formats_draw(void);

/* Moves every piece of state off its initial value, and prints "NAME VALUE" for each. */
void state_prepare(api_function (*lookup)(const char *));
void state_draw(void);
