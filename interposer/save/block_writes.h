/* Tells from a shader's text whether it can write to a storage block, which GL does not say. */
#pragma once
#include <stdbool.h>

/* True in any doubt. Sets `is_declared` if the text declares the block. */
bool block_may_be_written(const char *text, const char *block, bool *is_declared);
