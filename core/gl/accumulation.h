/* The arithmetic of the accumulation buffer, which EGL does not have. Replay keeps one in memory,
 * with a 16-bit integer for each channel; see QUIRK_ACCUMULATES_IN_SHORTS. */
#pragma once
#include <stdint.h>

#define ACCUMULATION_ONE 32767

/* What GL_RETURN with this value writes to an 8-bit channel. */
static inline uint8_t accumulation_to_byte(int16_t held, float value) {
    float color = (float)held * (value / ACCUMULATION_ONE);
    if (!(color > 0) || color >= 1)
        return color >= 1 ? UINT8_MAX : 0;
    /* Adding this leaves eight bits of the fraction, rounded to the nearest. */
    const float bias = 32768;
    volatile float scaled = color * (255.0f / 256), sum = scaled + bias;
    return (uint8_t)((sum - bias) * 256);
}
