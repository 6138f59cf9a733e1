#include "core/gl/accumulation.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Mesa encodes sRGB with straight lines, each fitted to an eighth of an octave in 256 steps. */
#define DARKEST 0x1p-13f
#define LINE_COUNT (13 * 8)
#define STEP_COUNT 256
#define STEP_SHIFT 12

/* For x up to 1. The preloaded library has no libm. */
static double power(double x, int numerator, int denominator) {
    double root = 1, result = 1;
    for (double before = 2; root < before;) {
        double lower = 1;
        for (int i = 1; i < denominator; i++)
            lower *= root;
        before = root;
        root -= (root - x / lower) / denominator;
    }
    while (numerator--)
        result *= root;
    return result;
}

static uint32_t bits_of(float number) {
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

/* Both in 65536ths of a byte's step. */
struct line {
    uint32_t start, slope;
};

static struct line fit_line(uint32_t index) {
    const double middle = (STEP_COUNT - 1) / 2.0;
    double sum = 0, moment = 0, spread = 0;
    for (uint32_t step = 0; step < STEP_COUNT; step++) {
        uint32_t bits = bits_of(DARKEST) + ((index * STEP_COUNT + step) << STEP_SHIFT) +
                        (1u << (STEP_SHIFT - 1));
        float linear;
        memcpy(&linear, &bits, sizeof linear);
        double encoded =
            linear <= 0.0031308f ? 12.92 * linear : 1.055 * power(linear, 5, 12) - 0.055;
        sum += encoded * UINT8_MAX + 0.5;
        moment += (step - middle) * encoded * UINT8_MAX;
        spread += (step - middle) * (step - middle);
    }
    double slope = moment / spread, start = sum / STEP_COUNT - slope * middle;
    return (struct line){(uint32_t)(start * 128 + 0.5) * 512, (uint32_t)(slope * 65536 + 0.5)};
}

static uint8_t encode_srgb(float linear) {
    static struct line lines[LINE_COUNT];
    uint32_t step = linear > DARKEST ? (bits_of(linear) - bits_of(DARKEST)) >> STEP_SHIFT : 0;
    struct line *line = &lines[step / STEP_COUNT];
    if (!line->start)
        *line = fit_line(step / STEP_COUNT);
    return (uint8_t)((line->start + line->slope * (step % STEP_COUNT)) >> 16);
}

uint8_t accumulation_to_byte(int16_t held, float value, bool is_srgb) {
    float color = (float)held * (value / ACCUMULATION_ONE);
    if (!(color > 0) || color >= 1)
        return color >= 1 ? UINT8_MAX : 0;
    if (is_srgb)
        return encode_srgb(color);
    /* Adding this leaves eight bits of the fraction, rounded to the nearest. */
    const float bias = 32768;
    volatile float scaled = color * (255.0f / 256), sum = scaled + bias;
    return (uint8_t)((sum - bias) * 256);
}

float accumulation_from_byte(uint8_t byte, bool is_srgb) {
    static float decoded[UINT8_MAX + 1];
    if (!is_srgb)
        return (float)byte * (1.0f / UINT8_MAX);
    if (byte && decoded[byte] == 0) {
        double encoded = byte / (double)UINT8_MAX;
        /* Mesa's table is written with eight digits. */
        char digits[32];
        snprintf(digits, sizeof digits, "%.7e",
                 encoded <= 0.04045 ? encoded / 12.92 : power((encoded + 0.055) / 1.055, 12, 5));
        decoded[byte] = (float)strtod(digits, NULL);
    }
    return decoded[byte];
}
