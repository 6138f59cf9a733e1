/* An output folder that appears whole or not at all. One at a time. */
#pragma once
#include "core/base/error.h"
#include <stdio.h>

/* Fails for anything but a new or an empty folder. */
bool whole_folder_begin(const char *path, struct error *error);
/* `name` may hold slashes. NULL on failure. */
FILE *whole_folder_open(const char *name);
/* Takes NULL. */
void whole_folder_close(FILE *file);
void whole_folder_write(FILE *file, const void *data, size_t size);
/* `error` is an errno. */
void whole_folder_fail(int error);
/* True after a failure or a signal: go on to `whole_folder_end`. */
bool whole_folder_is_lost(void);
/* Gives the folder its name; or removes it, and fails or dies of the signal. */
bool whole_folder_end(struct error *error);
