#pragma once
#include <stdbool.h>

/* Until the next gl_load, in an ES 1 context, `gl` answers the later versions' questions about
 * framebuffers, units and wide integers from what ES 1 has. Other contexts are as they were. */
void gl_adapt_to_es1(void);
bool gl_is_adapted_to_es1(void);
