#include "core/base/hash.h"
#include "core/base/hash_avx2.h"
#define XXH_INLINE_ALL
#include <xxhash.h>

/* xxHash uses no vectors below this. */
#define LONG_INPUT 256

uint64_t hash_bytes(const void *data, size_t size, uint64_t seed) {
#ifdef __x86_64__
    if (size >= LONG_INPUT && __builtin_cpu_supports("avx2"))
        return hash_bytes_avx2(data, size, seed);
#endif
    return XXH3_64bits_withSeed(data, size, seed);
}

void hash_bytes_wide(const void *data, size_t size, uint64_t hash[2]) {
#ifdef __x86_64__
    if (size >= LONG_INPUT && __builtin_cpu_supports("avx2")) {
        hash_bytes_wide_avx2(data, size, hash);
        return;
    }
#endif
    XXH128_hash_t wide = XXH3_128bits(data, size);
    hash[0] = wide.low64;
    hash[1] = wide.high64;
}
