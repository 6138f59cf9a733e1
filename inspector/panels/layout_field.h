/* The text field in which one types a layout for a table of bytes. */
#pragma once
#include "inspector/ui/widgets.h"

#define LONGEST_LAYOUT 500

/* All zeros is an empty one. */
struct layout_field {
    char typed[LONGEST_LAYOUT + 1], entered[LONGEST_LAYOUT + 1];
};

/* Gives whether a layout was just entered. */
bool layout_field_draw(struct layout_field *field, struct rect line);
