/* An output file that appears whole or not at all, however the process ends. One at a time. */
#pragma once
#include <stdbool.h>
#include <stdio.h>

/* NULL, after saying why, on failure. A pipe or a device is written as it is. */
FILE *whole_file_open(const char *path);
/* Closes the file and gives it its name. Says why if it fails; an older file then stays. */
bool whole_file_keep(FILE *file);
void whole_file_discard(FILE *file);
