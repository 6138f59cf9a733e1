/* jgfx-capture --on: captures on another machine, and brings the files back. */
#pragma once
#include "interposer/capture/options.h"

/* Returns the status to exit with. */
int remote_capture(const struct options *options);
