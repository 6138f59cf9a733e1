#include "core/base/hash_avx2.h"

#ifdef __x86_64__
#include <immintrin.h>
#define XXH_INLINE_ALL
#define XXH_VECTOR XXH_AVX2
#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2"))), apply_to = function)
#else
#pragma GCC target("avx2")
#endif
#include <xxhash.h>

uint64_t hash_bytes_avx2(const void *data, size_t size, uint64_t seed) {
    return XXH3_64bits_withSeed(data, size, seed);
}

void hash_bytes_wide_avx2(const void *data, size_t size, uint64_t hash[2]) {
    XXH128_hash_t wide = XXH3_128bits(data, size);
    hash[0] = wide.low64;
    hash[1] = wide.high64;
}

#ifdef __clang__
#pragma clang attribute pop
#endif
#endif
