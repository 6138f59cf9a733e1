/* The ranges and marks that a program makes, by NVTX or jgfx.h. Open ranges are kept outside the
 * frames too, since they may reach into them. Any thread may call these, under any lock. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

/* Longer names are cut. */
#define RANGE_NAME_SIZE 512

struct range_facts {
    const char *track, *domain; /* these must last; each pair has its own stack on each thread */
    const char *name;           /* is copied; may be NULL */
    uint32_t category;
    bool has_payload;
    int64_t payload;
};

/* These return the range's depth from 0, and the second -1 if none is open. */
int range_push(const struct range_facts *facts);
int range_pop(const char *track, const char *domain);
/* One that may overlap others, and end on any thread. An unknown id is ignored. */
uint64_t range_start(const struct range_facts *facts);
void range_end(uint64_t id);
void range_mark(const struct range_facts *facts);
void ranges_name_thread(uint32_t tid, const char *name);

/* Gives equal texts the same number, from 1, and keeps them for good. 0 if there is no room. */
uint32_t ranges_keep_text(const char *text);
/* NULL for a number that was not given out. */
const char *ranges_text(uintptr_t number);

/* Queues the threads' names and the ranges that are open. `until` is when the recording stops, or 0
 * if it goes on. */
void ranges_announce(int64_t until);
