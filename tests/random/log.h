// What a random program prints.
#ifndef RANDOM_LOG_H
#define RANDOM_LOG_H

#include <stddef.h>

_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
void output_hash(const char *what, const void *data, size_t size);

#endif
