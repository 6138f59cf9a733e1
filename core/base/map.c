#include "core/base/map.h"
#include <stdlib.h>

static size_t home_of(const struct map *map, uint64_t key) {
    key = (key ^ key >> 32) * 0x9e3779b97f4a7c15u;
    key = (key ^ key >> 29) * 0xbf58476d1ce4e5b9u;
    return (size_t)(key >> 32) & (map->capacity - 1);
}

/* The entry that holds `key`, or the empty one where it belongs. */
static struct map_entry *probe(const struct map *map, uint64_t key) {
    size_t slot = home_of(map, key);
    while (map->entries[slot].value && map->entries[slot].key != key)
        slot = (slot + 1) & (map->capacity - 1);
    return &map->entries[slot];
}

static size_t next_capacity(const struct map *map) {
    return map->capacity ? map->capacity * 2 : 16;
}

size_t map_growth(const struct map *map, uint64_t key) {
    return map->count * 2 >= map->capacity && !map_get(map, key)
               ? (next_capacity(map) - map->capacity) * sizeof *map->entries
               : 0;
}

static bool grow(struct map *map) {
    struct map bigger = {.capacity = next_capacity(map), .count = map->count};
    bigger.entries = calloc(bigger.capacity, sizeof *bigger.entries);
    if (!bigger.entries)
        return false;
    for (struct map_entry *entry = NULL; (entry = map_next(map, entry));)
        *probe(&bigger, entry->key) = *entry;
    free(map->entries);
    *map = bigger;
    return true;
}

/* Entries that probed past the hole move back, so that lookups need no tombstones. */
static void remove_entry(struct map *map, struct map_entry *entry) {
    size_t mask = map->capacity - 1, hole = (size_t)(entry - map->entries);
    for (size_t slot = (hole + 1) & mask; map->entries[slot].value; slot = (slot + 1) & mask) {
        size_t home = home_of(map, map->entries[slot].key);
        if (((slot - home) & mask) >= ((slot - hole) & mask)) {
            map->entries[hole] = map->entries[slot];
            hole = slot;
        }
    }
    map->entries[hole].value = 0;
    map->count--;
}

uint64_t map_get(const struct map *map, uint64_t key) {
    return map->count ? probe(map, key)->value : 0;
}

bool map_put(struct map *map, uint64_t key, uint64_t value) {
    if (!value) {
        if (map_get(map, key))
            remove_entry(map, probe(map, key));
        return true;
    }
    if (map_growth(map, key) && !grow(map))
        return false;
    struct map_entry *entry = probe(map, key);
    map->count += !entry->value;
    *entry = (struct map_entry){key, value};
    return true;
}

struct map_entry *map_next(const struct map *map, struct map_entry *previous) {
    size_t slot = previous ? (size_t)(previous - map->entries) + 1 : 0;
    for (; slot < map->capacity; slot++) {
        if (map->entries[slot].value)
            return &map->entries[slot];
    }
    return NULL;
}

void map_finish(struct map *map) {
    free(map->entries);
    *map = (struct map){0};
}
