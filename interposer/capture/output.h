/* The file that a capture goes to. An older capture of the same name is replaced only by a whole
 * new one, and only if it is older than this run and no other run still has it. */
#pragma once
#include "interposer/capture/options.h"
#include <limits.h>

struct output {
    int fd;
    char path[PATH_MAX];     /* being written */
    char replaces[PATH_MAX]; /* the older file that it will take the place of, or empty */
    bool is_created;
    unsigned number; /* of the latest numbered file */
};

/* Whether a file could be made now, for one that is opened only at a trigger. Says why if not. */
bool output_check(const struct options *options);
/* Zero `output` before its first file. Says why if it fails. */
bool output_open(struct output *output, const struct options *options);
/* Under a new name, which only its owner can read, in one of the spare folders. */
bool output_open_spare(struct output *output, const struct options *options, const char *folder);
/* The folder that captures go to, perhaps written to `room`. */
const char *output_folder(const struct options *options, char room[PATH_MAX]);
/* Where else large files can go, the best first; NULL past the last. */
const char *output_spare_folder(int index);
/* Closes the file; `path` then names it. False, with errno set, if its last bytes were lost. */
bool output_keep(struct output *output, bool may_replace);
void output_discard(struct output *output);
