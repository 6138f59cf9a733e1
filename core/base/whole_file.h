/* An output file that appears whole or not at all, however the process ends. One at a time. */
#pragma once
#include "core/base/error.h"
#include <stdio.h>

/* NULL on failure. A pipe or a device is written as it is. */
FILE *whole_file_open(const char *path, struct error *error);
/* Closes the file and gives it its name. If that fails, an older file stays. */
bool whole_file_keep(FILE *file, struct error *error);
void whole_file_discard(FILE *file);

/* Has a signal that ends the process remove this file first, until it is called with NULL. The path
 * must last that long. */
void whole_file_guard(const char *path);
