/* xxHash, compiled in: the preloaded library links nothing but libc. */
#pragma once
#include <stddef.h>
#include <stdint.h>

uint64_t hash_bytes(const void *data, size_t size, uint64_t seed);
/* Wide enough to stand for the data itself. */
void hash_bytes_wide(const void *data, size_t size, uint64_t hash[2]);
