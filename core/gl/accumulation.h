/* The arithmetic of the accumulation buffer, which EGL does not have. Replay keeps one in memory,
 * with a 16-bit integer for each channel; see QUIRK_ACCUMULATES_IN_SHORTS. Not for two threads. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

#define ACCUMULATION_ONE 32767

/* What GL_RETURN with this value writes to an 8-bit channel. */
uint8_t accumulation_to_byte(int16_t held, float value, bool is_srgb);
/* What GL_LOAD and GL_ACCUM take such a channel for. */
float accumulation_from_byte(uint8_t byte, bool is_srgb);
