#include "replay/symbols/find.h"
#include <dirent.h>
#include <errno.h>
#include <fts.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#define MAX_BUILD_ID 64

bool symbols_list_folder(const char *folder, struct bytes *paths) {
    DIR *readable = opendir(folder);
    if (!readable)
        return false;
    closedir(readable);
    FTS *walk = fts_open((char *[]){(char *)folder, NULL},
                         FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR | FTS_NOSTAT, NULL);
    size_t count = 0;
    for (const FTSENT *entry; walk && (entry = fts_read(walk)) && ++count <= SYMBOLS_MAX_FILES;) {
        if (entry->fts_info != FTS_D && entry->fts_info != FTS_DP)
            bytes_append(paths, entry->fts_path, strlen(entry->fts_path) + 1);
    }
    if (walk)
        fts_close(walk);
    errno = count > SYMBOLS_MAX_FILES ? E2BIG : !walk || paths->failed ? ENOMEM : 0;
    return !errno;
}

struct search {
    struct cursor build_id;
    struct found_symbols best;
    bool has_lines;
};

static void try_file(struct search *search, const char *path) {
    struct symbol_file *file = search->has_lines ? NULL : symbol_file_open(path);
    if (!file)
        return;
    struct cursor id = symbol_file_build_id(file);
    size_t size = cursor_left(&id);
    bool is_same = size == cursor_left(&search->build_id) &&
                   (!size || memcmp(id.at, search->build_id.at, size) == 0);
    search->has_lines = is_same && symbol_file_has_lines(file);
    if (is_same && (!search->best.file || search->has_lines)) {
        symbol_file_close(search->best.file);
        search->best = (struct found_symbols){size ? SYMBOLS_FOUND : SYMBOLS_UNVERIFIED, file};
        return;
    }
    if (!search->best.file)
        search->best.match = SYMBOLS_OTHER_BUILD;
    symbol_file_close(file);
}

/* As in libfoo.so.1 and libfoo.so.1.2, or app and app.debug. */
static bool has_stem(const char *name, const char *other) {
    size_t length = strcspn(other, ".");
    return strncmp(name, other, length) == 0 && (!name[length] || name[length] == '.');
}

struct found_symbols symbols_find(const char *path, struct cursor build_id,
                                  const struct bytes *paths) {
    struct search search = {.build_id = build_id};
    char id[2 * MAX_BUILD_ID + 1] = "", other[PATH_MAX + 32];
    for (size_t i = 0; i < cursor_left(&build_id) && i < MAX_BUILD_ID; i++)
        snprintf(id + 2 * i, 3, "%02x", build_id.at[i]);
    const char *name = basename(path), *list = (const char *)paths->data;
    for (size_t at = 0; at < paths->size; at += strlen(list + at) + 1) {
        const char *candidate = basename(list + at);
        if (*id ? has_stem(candidate, name) || (id[2] && has_stem(candidate, id + 2))
                : strcmp(candidate, name) == 0)
            try_file(&search, list + at);
    }
    try_file(&search, path);
    if (*id) {
        snprintf(other, sizeof other, "%s.debug", path);
        try_file(&search, other);
        snprintf(other, sizeof other, "/usr/lib/debug/.build-id/%.2s/%s.debug", id, id + 2);
        try_file(&search, other);
    }
    return search.best;
}
