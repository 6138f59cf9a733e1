/* The options with which triggers choose the frames. Each function says why if it returns false. */
#pragma once
#include "interposer/capture/options.h"

bool trigger_options_number(const char *option, const char *text, uint32_t most, uint32_t *number);
bool trigger_options_seconds(const char *text, double *seconds);
bool trigger_options_slow(const char *text, int64_t *nanoseconds);
/* These read the text that `options` has for them. */
bool trigger_options_limit(struct options *options);
bool trigger_options_spill(struct options *options);
/* Refuses what does not go together, and fills in the default --count. */
bool trigger_options_check(struct options *options);
