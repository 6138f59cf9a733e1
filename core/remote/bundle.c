#include "core/remote/bundle.h"
#include "core/base/hash.h"
#include "core/base/process.h"
#include "core/remote/link.h"
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

static const char *const own_files[] = {"./bin/jgfx",
                                        "./bin/jgfx-capture",
                                        "./lib/jgfx/jgfx-agent",
                                        "./lib/jgfx/libjgfx-interposer.so",
                                        "./lib/jgfx/libjgfx-injection.so",
                                        NULL};

bool hash_file(int fd, uint64_t *hash) {
    char chunk[LINK_CHUNK];
    ssize_t size;
    while ((size = read(fd, chunk, sizeof chunk)) > 0)
        *hash = hash_bytes(chunk, (size_t)size, *hash);
    return size == 0;
}

void find_installation(char folder[PATH_MAX], int depth) {
    process_own_path(folder);
    for (char *slash; depth-- >= 0 && (slash = strrchr(folder, '/'));)
        *slash = '\0';
}

static bool hash_path(const char *path, uint64_t *hash, const char *advice, struct error *error) {
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    bool was_read = fd >= 0 && hash_file(fd, hash);
    if (!was_read)
        error_set(error, "cannot read %s: %s. %s", path, strerror(errno), advice);
    if (fd >= 0)
        close(fd);
    return was_read;
}

static bool make_key(struct bundle *bundle, struct error *error) {
    char path[sizeof bundle->path + 64];
    uint64_t hash = 0;
    if (bundle->is_archive &&
        !hash_path(bundle->path, &hash,
                   BUNDLE_VARIABLE " should name a file from scripts/jetson-bundle.", error))
        return false;
    for (const char *const *file = own_files; !bundle->is_archive && *file; file++) {
        snprintf(path, sizeof path, "%s%s", bundle->path, *file + 1);
        if (!hash_path(path, &hash, "--on needs all of jgfx's bin and lib folders.", error))
            return false;
    }
    snprintf(bundle->key, sizeof bundle->key, "%016" PRIx64, hash);
    return true;
}

bool bundle_choose(struct bundle *bundle, const char *host, const char *machine,
                   struct error *error) {
    const char *named = getenv(BUNDLE_VARIABLE);
    bool is_named = named && *named, is_jetson = strcmp(machine, "aarch64") == 0;
    char installation[PATH_MAX];
    struct utsname here;
    uname(&here);
    find_installation(installation, 1);
    snprintf(bundle->path, sizeof bundle->path, "%s%s", is_named ? named : installation,
             is_named ? "" : "/lib/jgfx/jetson-bundle.tar.gz");
    bundle->is_archive = is_jetson && (is_named || access(bundle->path, F_OK) == 0);
    if (bundle->is_archive)
        return make_key(bundle, error);
    if (strcmp(machine, here.machine) == 0) {
        snprintf(bundle->path, sizeof bundle->path, "%s", installation);
        return make_key(bundle, error);
    }
    if (is_jetson)
        error_set(error,
                  "%s is an aarch64 machine, and there is no bundle for it at %s. Make one with "
                  "scripts/jetson-bundle, or name one in " BUNDLE_VARIABLE ".",
                  host, bundle->path);
    else
        error_set(error,
                  "%s is a %s machine, and --on has programs only for aarch64 and %s. Build jgfx "
                  "there and run it by hand.",
                  host, machine, here.machine);
    return false;
}

static FILE *pack(const char *installation) {
    const char *words[5 + sizeof own_files / sizeof *own_files] = {"tar", "-czhf", "-", "-C",
                                                                   installation};
    memcpy(words + 5, own_files, sizeof own_files);
    FILE *archive = tmpfile();
    if (archive && process_run(words, &(struct process_setup){.output = fileno(archive)}, NULL)) {
        rewind(archive);
        return archive;
    }
    if (archive)
        fclose(archive);
    return NULL;
}

bool bundle_read(const struct bundle *bundle, struct bytes *archive, struct error *error) {
    char chunk[LINK_CHUNK];
    FILE *file = bundle->is_archive ? fopen(bundle->path, "re") : pack(bundle->path);
    for (size_t size; file && (size = fread(chunk, 1, sizeof chunk, file));)
        bytes_append(archive, chunk, size);
    bool was_read = file && fclose(file) == 0;
    if (was_read && !archive->failed && archive->size > 2 &&
        memcmp(archive->data, "\x1f\x8b", 2) == 0)
        return true;
    if (bundle->is_archive)
        error_set(error, "%s is not a bundle. Make one with scripts/jetson-bundle.", bundle->path);
    else
        error_set(error, "cannot pack the programs in %s. --on needs tar and gzip.", bundle->path);
    return false;
}
