/* The programs to install on another machine: the Jetson bundle, or this installation's own. */
#pragma once
#include "core/base/bytes.h"
#include "core/base/error.h"
#include <limits.h>

#define BUNDLE_VARIABLE "JGFX_BUNDLE"
#define CONTENT_KEY_SIZE 17

struct bundle {
    char path[PATH_MAX + 64]; /* of the archive, or of the installation */
    bool is_archive;
    char key[CONTENT_KEY_SIZE]; /* differs when the programs do */
};

/* `machine` is as uname -m prints it. */
bool bundle_choose(struct bundle *bundle, const char *host, const char *machine,
                   struct error *error);
/* A .tar.gz with bin/ and lib/ under one folder. */
bool bundle_read(const struct bundle *bundle, struct bytes *archive, struct error *error);

/* Mixes all that is left to read into `hash`. False, with errno set, on failure. */
bool hash_file(int fd, uint64_t *hash);
/* The folder that holds bin/ and lib/, for a program that is `depth` folders below it. */
void find_installation(char folder[PATH_MAX], int depth);
