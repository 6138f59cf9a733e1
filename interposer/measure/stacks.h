/* --stacks: stores where the program made a call, as addresses in its files. */
#pragma once
#include <stdint.h>

/* Gives the call the calling thread's stack. Needs unwind_prepare, and the session's lock. */
void stacks_record(uint64_t number);
