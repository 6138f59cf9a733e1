/* Links to calls and draws, in the rows of a sheet. */
#pragma once
#include "inspector/panels/panels.h"

/* Tells a panel's links apart, and acts on a click. */
struct links {
    struct inspector *inspector;
    int count;
};

/* Cuts "call 12" off the right, if `item` has a call in `field`. `tooltip` may be empty. */
void link_call_right(struct links *links, struct rect *line, const json_t *item, const char *field,
                     const char *tooltip);
/* A `place` has a `frame`, and a `draw` or a `call`. */
void link_follow(struct inspector *inspector, const json_t *place);
/* Wrapped lines: `title`, a link to each of the `places`, and how many of `total` are left out. */
void link_places(struct links *links, struct sheet *sheet, const char *title, const json_t *places,
                 long long total);
