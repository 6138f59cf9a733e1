/* A shader's lines, which GLSL ends with a line feed, a carriage return, or both. */
#pragma once
#include "core/base/bytes.h"

int64_t lines_count_breaks(const struct bytes *text);
/* The line with that number, from 1, without its ending. It is empty past the last. */
struct cursor lines_find(const struct bytes *text, int64_t number);
