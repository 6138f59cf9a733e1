/* A list of notices, in which each message stands once. */
#pragma once
#include "core/bytes.h"
#include "core/map.h"
#include "core/notice.h"

#define NOTICES_MAX 1000

struct stored_notice {
    char code[32], message[512];
    uint32_t call; /* the first that raised it */
};

struct notices {
    struct bytes list;
    struct map known;
    bool has_overflowed;
};

/* The format gives the subject, which the notice's own text follows. */
void notices_add(struct notices *notices, enum notice notice, uint32_t call, const char *format,
                 ...) __attribute__((format(printf, 4, 5)));
void notices_add_coded(struct notices *notices, const char *code, const char *subject,
                       uint32_t call);
void notices_finish(struct notices *notices);
