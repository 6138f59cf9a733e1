/* Private to hash.c. On x86-64 the same hashes, four times as fast, for processors with AVX2. On
 * aarch64 xxHash uses NEON, which every processor has. */
#pragma once
#include <stddef.h>
#include <stdint.h>

uint64_t hash_bytes_avx2(const void *data, size_t size, uint64_t seed);
void hash_bytes_wide_avx2(const void *data, size_t size, uint64_t hash[2]);
