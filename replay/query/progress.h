/* The lines with which jgfx serve says what a slow query is doing, or what it died in. */
#pragma once
#include "replay/file/capture.h"

/* Between these two, such lines may be written to `fd`. */
void progress_begin(const struct capture *capture, int fd);
void progress_end(void);
