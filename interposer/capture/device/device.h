/* What the machine is, and what it was doing, as seen from outside the program. */
#pragma once
#include "core/format/writer.h"
#include "interposer/common/channel.h"
#include <sys/types.h>

/* Adds the board's model and L4T release, where the system tells them. */
void board_describe(struct writer *writer);

/* Samples on threads of its own, so that a slow sensor holds up no capture. It follows the threads
 * of `program` until the channel names a process that draws. */
void sampler_start(const struct channel *channel, pid_t program);
void sampler_stop(void);
/* A capture begins: samples come faster. Returns the number of the first that belongs with frames
 * from `frames_us` on. */
uint64_t sampler_begin(int64_t frames_us);
/* A capture ends: waits a moment for one more sample of everything. */
void sampler_end(void);
/* Adds the samples from number `*next` on as facts. */
void sampler_store(struct writer *writer, uint64_t *next);
