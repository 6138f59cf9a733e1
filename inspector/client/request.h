/* A question for a worker. It is passed by value: its fields never change once they are made, and
 * they last until the next store_collect. */
#pragma once
#include "inspector/client/worker.h"

/* Each lane has a worker of its own. */
enum lane {
    LANE_STEPPING,
    LANE_ANALYSIS,   /* slow queries over whole frames */
    LANE_LISTING,    /* lists so long that stepping would wait for them */
    LANE_EXPLAINING, /* slow questions about the selection, such as a pixel's history */
    LANE_COUNT
};

#define NO_DRAW (-1)

struct place {
    int frame; /* an index into the capture's frames, not a frame number */
    int draw;
};

/* Negative if `a` comes before `b`, and 0 if they are the same. */
int place_compare(struct place a, struct place b);

struct request {
    json_t *fields; /* NULL if they could not be made */
    json_t *owner;  /* the store's array that holds them */
    const struct digest *digest;
    enum lane lane;
    struct place place;
    const char *activity; /* for the bottom line, as in "Timing the draws"; NULL for plain replay */
    bool compiles_long;   /* the driver may rightly take minutes over one of its calls */
};

/* Adds fields. `format` is an object in json_pack's notation, as in "{s:i}". */
void request_add(struct request *request, const char *format, ...);
/* Makes `kept` a copy that lasts until it is given another, or NULL. It starts as all zeros. */
void request_keep(struct request *kept, const struct request *request);
bool request_equals(const struct request *a, const struct request *b);
