/* The window, and the capture that is open in it. */
#pragma once
#include "inspector/model/inspector.h"

/* Runs until the window is closed. Takes over `inspector`, which is open, or NULL to ask for a
 * file. `options` is for the captures that are opened later. False if there can be no window. */
bool application_run(struct inspector *inspector, const struct worker_options *options,
                     float scale);
