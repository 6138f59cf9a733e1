/* A file that holds the program's output while the link cannot take it. */
#pragma once
#include "core/remote/link.h"
#include <sys/types.h>

struct spool {
    int fd;
    off_t size, sent;
};

/* Opens or makes the spool in a run's folder. */
bool spool_open(struct spool *spool, int folder);
void spool_add(struct spool *spool, enum packet_kind kind, const void *data, size_t size);
/* Sends the next of it, if little is waiting. False if none is left, or the link is down. */
bool spool_send(struct spool *spool, struct link *link);
