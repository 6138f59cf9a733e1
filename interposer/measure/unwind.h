/* The calling thread's return addresses. */
#pragma once

/* jgfx's own frames count, and there are under ten of them. */
#define UNWIND_MAX_FRAMES 138

/* Must not run under the session's lock. */
void unwind_prepare(void);
/* Innermost first, starting inside jgfx. Returns how many. */
int unwind(void *frames[UNWIND_MAX_FRAMES]);
