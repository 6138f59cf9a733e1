/* Programs that exercise each row of the format and state tables. */
#pragma once
#include "core/gl/pixel_format.h"

#define WINDOW_WIDTH 156
#define WINDOW_HEIGHT 192

void formats_list(void);
/* Makes every kind of image that the format allows, and prints their kinds. */
void formats_prepare(const char *name);
/* Shows a hash of every bit of every texel of those images. */
void formats_draw(void);
/* Valid until the next call. */
const void *formats_noise(const struct pixel_format *format);

/* Makes images of every format that the driver takes, prints their names, and counts them. */
size_t desktop_formats_prepare(void);
void desktop_formats_draw(size_t index);

/* Moves every piece of state off its initial value, and prints "NAME VALUE" for each. */
void state_prepare(api_function (*lookup)(const char *));
void state_draw(void);
/* Likewise for fixed-function state. Round 0 prints each row, and round 1 changes it again. */
void fixed_change_all(api_function (*lookup)(const char *), int round);
