/* NumPy's file of one array. */
#pragma once
#include "core/base/bytes.h"

/* `type` is as NumPy writes it, such as "<f4". Says why if it fails. */
bool npy_write(const char *path, const char *type, const size_t *shape, size_t dimensions,
               const struct bytes *values);
