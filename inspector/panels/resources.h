#ifndef INSPECTOR_RESOURCES_H
#define INSPECTOR_RESOURCES_H

#include "inspector/ui/scroller.h"
#include "inspector/inspector.h"

/* The calls of the selected frame that use `item`, one of the inventory's. */
void uses_draw(struct inspector *inspector, const json_t *item, struct rect area);

#endif
