#pragma once
#include "inspector/ui/scroller.h"
#include "inspector/model/inspector.h"

/* The calls of the selected frame that use `item`, one of the inventory's. */
void uses_draw(struct inspector *inspector, const json_t *item, struct rect area);
