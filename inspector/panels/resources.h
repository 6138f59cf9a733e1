#pragma once
#include "inspector/ui/scroller.h"
#include "inspector/panels/panels.h"

struct uses {
    struct scroller scroller;
    long long resource;
};

/* The calls of the selected frame that use `item`, one of the inventory's. */
void uses_draw(struct uses *uses, struct inspector *inspector, const json_t *item,
               struct rect area);
