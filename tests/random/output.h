// What a replay is compared with. These leave GL's state and pending errors as they were.
#ifndef RANDOM_OUTPUT_H
#define RANDOM_OUTPUT_H

#include "log.h"

// Writes <frame>.ppm.
void output_picture(const char *directory, int frame);
// Writes <frame>-buffer-<GL name>.bin for one or two buffers.
void output_buffers(const char *directory, int frame);

#endif
