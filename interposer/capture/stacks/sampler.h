/* --stacks: samples the program's stacks while its drawing thread is long outside GL. No thread is
 * stopped, traced or signalled, so no system call of the program's ends early. */
#pragma once
#include "core/format/writer.h"
#include "interposer/common/channel.h"

/* On a thread of its own. The samples go to the history. */
void stack_sampler_start(const struct channel *channel);
/* Adds the facts: that stacks were sampled, and what the kernel refused. */
void stack_sampler_describe(struct writer *writer);
