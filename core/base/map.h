/* A hash map from 64-bit keys to 64-bit values. A value of 0 means that the key is absent. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct map_entry {
    uint64_t key, value;
};

struct map {
    struct map_entry *entries;
    size_t capacity, count;
};

uint64_t map_get(const struct map *map, uint64_t key);
/* A value of 0 removes the key. False without memory. */
bool map_put(struct map *map, uint64_t key, uint64_t value);
/* By how many bytes the map would grow if `key` were given a value. */
size_t map_growth(const struct map *map, uint64_t key);
/* The entry after `previous`, or the first for NULL. The map must not change during a walk. */
struct map_entry *map_next(const struct map *map, struct map_entry *previous);
void map_finish(struct map *map);

static inline void *map_get_pointer(const struct map *map, uint64_t key) {
    return (void *)(uintptr_t)map_get(map, key);
}

static inline bool map_put_pointer(struct map *map, uint64_t key, const void *value) {
    return map_put(map, key, (uintptr_t)value);
}
