#include "random.h"

#include <string.h>

static uint64_t state;

void random_seed(uint64_t seed) {
    state = seed;
}

// SplitMix64, because neighbouring seeds must give unrelated sequences.
uint32_t random_word(void) {
    state += 0x9e3779b97f4a7c15;
    uint64_t mixed = (state ^ (state >> 30)) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111eb;
    return (mixed ^ (mixed >> 31)) >> 32;
}

int random_below(int limit) {
    return ((uint64_t)random_word() * limit) >> 32;
}

int random_between(int low, int high) {
    return low + random_below(high - low + 1);
}

bool random_chance(int percent) {
    return random_below(100) < percent;
}

float random_float(void) {
    return random_below(1 << 24) / (float)(1 << 24);
}

void random_floats(float *values, int count) {
    for (int i = 0; i < count; i++)
        values[i] = random_float();
}

struct rectangle random_rectangle(int width, int height) {
    struct rectangle area;
    area.width = random_between((width + 3) / 4, width);
    area.height = random_between((height + 3) / 4, height);
    area.x = random_between(0, width - area.width);
    area.y = random_between(0, height - area.height);
    return area;
}

void random_fill_tame(void *memory, size_t size) {
    const uint32_t half_exponent_top_bit = 0x4000;
    for (size_t offset = 0; offset < size; offset += 4) {
        float value = random_float() * 1.9f - 0.95f;
        uint32_t word;
        memcpy(&word, &value, sizeof(word));
        word &= ~half_exponent_top_bit;
        memcpy((char *)memory + offset, &word, size - offset < 4 ? size - offset : 4);
    }
}
