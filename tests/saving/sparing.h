// What the scenarios of this folder share.
#ifndef SAVING_SPARING_H
#define SAVING_SPARING_H

#include "draw.h"
#include <string.h>

#ifdef SCENARIO_DESKTOP
#define CONTEXT .context = CONTEXT_COMPATIBILITY
#else
#define CONTEXT .context = CONTEXT_DEFAULT
#endif

// Bytes that neither repeat nor compress.
static inline void fill_with_noise(void *memory, size_t size, int seed) {
    for (size_t at = 0; at < size; at += 4096)
        memcpy((GLubyte *)memory + at, noise(seed * 10000 + (int)(at / 4096)),
               size - at < 4096 ? size - at : 4096);
}

#endif
