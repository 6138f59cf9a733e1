/* The beginnings of CUPTI's activity records. Each version of CUDA has added to their ends, and
 * none has moved these fields. scripts/check-cupti holds them against a toolkit's headers. */
#pragma once
#include <stdint.h>

enum activity_kind {
    ACTIVITY_MEMCPY = 1,
    ACTIVITY_MEMSET = 2,
    ACTIVITY_CONCURRENT_KERNEL = 10,
};

enum {
    ACTIVITY_FLUSH_FORCED = 1,
    RESULT_INSUFFICIENT_PRIVILEGES = 35,
};

struct kernel_record {
    uint32_t kind;
    uint8_t settings[12];
    uint64_t start, end, completed;
    uint32_t device, context, stream;
    int32_t grid[3], block[3];
    uint32_t memory_sizes[4], correlation;
    int64_t grid_id;
    const char *name;
};

/* Of a copy, and of a memset, which has its value in place of the direction. */
struct transfer_record {
    uint32_t kind;
    uint8_t direction, memory_kinds[3];
    uint64_t bytes, start, end;
    uint32_t device, context, stream;
};
