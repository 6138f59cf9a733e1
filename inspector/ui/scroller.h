/* A column of any length. ImGui's panes count in floats, which a million rows outgrow. */
#pragma once
#include "inspector/ui/widgets.h"

/* Keep it between passes. */
struct scroller {
    double offset;
    struct rect view; /* without the bar */
    struct touch touch;
};

void scroller_begin(struct scroller *scroller, const char *id, struct rect area, double height);
void scroller_end(void);
/* The strip that begins `top` down the column, lit if it is hovered. False if it is below sight. */
bool scroller_row(const struct scroller *scroller, double top, float height, struct rect *row,
                  struct touch *touch);
/* Of equal rows that begin at `top`, the first that may be in sight. */
int scroller_first_row(const struct scroller *scroller, double top, float height);
/* Moves as little as brings that part into `area`. Call it before scroller_begin. */
void scroller_reveal(struct scroller *scroller, struct rect area, double top, double bottom);
