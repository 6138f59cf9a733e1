/* The input of every program. test_stand_in.py has the same formulas. */
#include "harness.h"
#include <sys/mman.h>
#include <unistd.h>

int held_seed(int frame) {
    return frame % 10 >= 6 && frame % 10 <= 8 ? frame / 10 * 10 + 5 : frame;
}

uint8_t picture_value(int seed, int x, int y, int channel) {
    const int values[] = {40 + x * 7 + seed * 17, 90 + y * 9 + seed * 5,
                          150 + (x ^ y) * 4 + seed * 29, 255};
    return (uint8_t)values[channel];
}

void picture_fill(uint8_t *bytes, size_t pitch, int channels, int seed) {
    for (int y = 0; y < HEIGHT; y++)
        for (int i = 0; i < WIDTH * channels; i++)
            bytes[y * pitch + i] = picture_value(seed, i / channels, y, i % channels);
}

void picture_fill_nv12(uint8_t *luma, uint8_t *chroma, size_t pitch, int seed) {
    picture_fill(luma, pitch, 1, seed);
    for (int y = 0; y < HEIGHT / 2; y++)
        for (int i = 0; i < WIDTH; i++)
            chroma[y * pitch + i] = picture_value(seed, i / 2, y, 1 + i % 2);
}

const uint8_t *picture_rgba(int seed) {
    static _Thread_local uint8_t rgba[PICTURE_SIZE];
    picture_fill(rgba, PITCH, 4, seed);
    return rgba;
}

uint8_t *shared_memory(size_t size, int *fd) {
    *fd = memfd_create("picture", MFD_CLOEXEC);
    require(ftruncate(*fd, (off_t)size) == 0);
    uint8_t *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, *fd, 0);
    require(memory != MAP_FAILED);
    return memory;
}
