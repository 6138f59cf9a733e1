/* The bytes of a buffer that a call reads or writes. */
#pragma once
#include "core/api/call.h"

struct extent {
    uint64_t start, end;
};

#define WHOLE_EXTENT ((struct extent){0, UINT64_MAX})

struct extent extent_from(uint64_t start, uint64_t size);
/* Pixels are taken to lie tight. The whole, if the call's arguments do not tell. */
struct extent extent_in_buffer(const struct call *call, bool writes);
