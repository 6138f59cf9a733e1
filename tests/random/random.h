// The one source of chance. C leaves the order of arguments open, so no expression draws from it
// twice: a seed then names the same program under every compiler.
#ifndef RANDOM_RANDOM_H
#define RANDOM_RANDOM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define LENGTH(array) ((int)(sizeof(array) / sizeof((array)[0])))
#define ONE_OF(...)                                                                                \
    ((const unsigned[]){__VA_ARGS__}[random_below(LENGTH(((const unsigned[]){__VA_ARGS__})))])

struct rectangle {
    int x, y, width, height;
};

void random_seed(uint64_t seed);
uint32_t random_word(void);
int random_below(int limit);
// Both ends are included.
int random_between(int low, int high);
bool random_chance(int percent);
// From 0 to 1.
float random_float(void);
void random_floats(float *values, int count);
// Not empty, and inside an image of this size.
struct rectangle random_rectangle(int width, int height);
// Writes "tame" words, which are finite whether they are read as floats or as half floats.
void random_fill_tame(void *memory, size_t size);

#endif
