/* The rows of the pixel panel. An event is one of a "pixel" answer's. */
#pragma once
#include "inspector/panels/panels.h"

#define HISTORY_LINE 22.0f

/* `plane` is the field of the values that the squares show. */
void history_draw_summary(struct rect line, const json_t *event, const char *title,
                          const char *plane, bool is_open, bool is_hovered);
/* Gives the fields of a "step" request, but for the place, if the user has clicked on one. */
json_t *history_draw_details(struct sheet *sheet, const json_t *event);
