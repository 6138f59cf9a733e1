/* --stacks: stores where the program made a call, as addresses in its files. */
#pragma once
#include <stdint.h>

/* Without the session's lock. */
void stacks_prepare(void);
/* Gives the call the calling thread's stack. Needs the lock. */
void stacks_record(uint64_t number);
