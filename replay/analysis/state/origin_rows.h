/* Which piece of state each call sets, and whose it is. */
#pragma once
#include "core/api/call.h"

enum origin_owner {
    OWNER_CONTEXT,
    OWNER_UNIT,  /* the active one */
    OWNER_BOUND, /* the object that is bound, to the first argument if that is a target */
    OWNER_NAMED, /* by the first argument */
};

#define NO_ARGUMENT (-1)

struct origin_row {
    enum call_id setter; /* stands for `others` too */
    enum origin_owner owner;
    enum object_kind kind; /* of the owner */
    int which;             /* the argument that tells which piece, or NO_ARGUMENT */
    bool is_plain;         /* the same arguments again change nothing */
    enum call_id others[8];
};

/* NULL if the call sets nothing that is followed, or sets a uniform. */
const struct origin_row *origin_row_find(enum call_id id);
/* The argument that is a uniform's location, or NO_ARGUMENT if the call sets no uniform. */
int origin_location_index(const struct call_info *info);
