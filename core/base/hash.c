#include "core/base/hash.h"
#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t hash_bytes(const void *data, size_t size, uint64_t seed) {
    return XXH3_64bits_withSeed(data, size, seed);
}

void hash_bytes_wide(const void *data, size_t size, uint64_t hash[2]) {
    XXH128_hash_t wide = XXH3_128bits(data, size);
    hash[0] = wide.low64;
    hash[1] = wide.high64;
}
