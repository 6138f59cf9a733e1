/* Brings NVTX's ranges and CUDA's work into the frames that are recorded. */
#pragma once
#include "interposer/common/injection.h"

extern const struct injection_host pipeline_host;

/* At each EGL or GLX call, without the session's lock. Only the first does anything. */
void pipeline_start(void);
/* What jgfx.h calls. It pops for NULL. */
void pipeline_take_range(const char *name);

/* These need the lock, and a range that is being recorded. */

void pipeline_begin_range(void);
/* `ends_file` if a file is closed or saved now, and `goes_on` if the next frame is recorded too. */
void pipeline_end_frame(bool ends_file, bool goes_on);
