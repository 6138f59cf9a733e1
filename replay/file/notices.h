/* A list of notices, in which each message stands once, with the draws that it affects. */
#pragma once
#include "core/base/bytes.h"
#include "core/base/map.h"
#include "core/format/notice.h"

#define NOTICES_MAX 1000
#define NOTICE_MAX_DRAWS 100

struct stored_notice {
    char code[32], message[512];
    uint32_t call; /* the first that raised it */
    uint32_t draw_count;
    uint32_t draws[NOTICE_MAX_DRAWS]; /* the earliest, as calls, in order */
};

struct notices {
    struct bytes list;
    struct map known;   /* a message's hash, to 1 + its index */
    struct map counted; /* index << 32 | a range's first call, to the last draw counted there */
    bool has_overflowed;
    /* The indices of those raised, anew or again, since the player last looked. */
    uint32_t raised[16], raised_count;
};

/* The format gives the subject, which the notice's own text follows. */
void notices_add(struct notices *notices, enum notice notice, uint32_t call, const char *format,
                 ...) __attribute__((format(printf, 4, 5)));
void notices_add_coded(struct notices *notices, const char *code, const char *subject,
                       uint32_t call);
/* A draw counts once, however often its range is replayed. */
void notices_add_draw(struct notices *notices, uint32_t index, uint32_t range_start, uint32_t call);
void notices_finish(struct notices *notices);
