/* The frame that dialogs share. */
#pragma once
#include "inspector/ui/widgets.h"

/* Dims the window, and returns the inside of a box in its middle. `is_dismissed` tells of a click
 * on its Close button. */
struct rect dialog_begin(const char *title, float width, float height, bool *is_dismissed);
void dialog_end(void);
