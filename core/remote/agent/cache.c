#include "core/remote/agent/cache.h"
#include "core/base/bytes.h"
#include "core/base/message.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

struct entry {
    struct timespec used;
    char name[NAME_MAX + 1];
};

bool cache_locate(char path[PATH_MAX], const char *cache, const char *kind, const char *name) {
    if (!*name || *name == '.' || strchr(name, '/') ||
        snprintf(path, PATH_MAX, "%s/%s/%s", cache, kind, name) >= PATH_MAX) {
        message("'%s' is not the name of a run. The message about the lost link gave one.", name);
        return false;
    }
    char *slash = strrchr(path, '/');
    *slash = '\0';
    if (mkdir(path, 0700) != 0 && errno != EEXIST) {
        message("cannot make %s: %s.", path, strerror(errno));
        return false;
    }
    *slash = '/';
    return true;
}

static int remove_one(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

void cache_remove(const char *folder) {
    nftw(folder, remove_one, 8, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

static int compare_latest_first(const void *a, const void *b) {
    struct timespec left = ((const struct entry *)a)->used, right = ((const struct entry *)b)->used;
    return left.tv_sec != right.tv_sec ? (right.tv_sec > left.tv_sec) - (right.tv_sec < left.tv_sec)
                                       : (int)(right.tv_nsec - left.tv_nsec);
}

static void remove_unless_held(const char *parent, const char *name) {
    char path[PATH_MAX + NAME_MAX + 2];
    snprintf(path, sizeof path, "%s/%s", parent, name);
    int fd = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (fd < 0)
        return;
    if (flock(fd, LOCK_EX | LOCK_NB) == 0)
        cache_remove(path);
    close(fd);
}

/* Only folders that start with a key are the agent's own. */
static void list_entries(const char *parent, struct bytes *entries) {
    DIR *listing = opendir(parent);
    struct stat status;
    if (!listing)
        return;
    for (const struct dirent *found; (found = readdir(listing));) {
        if (strspn(found->d_name, "0123456789abcdef") != 16 ||
            fstatat(dirfd(listing), found->d_name, &status, 0) != 0)
            continue;
        struct entry entry = {.used = status.st_mtim};
        snprintf(entry.name, sizeof entry.name, "%s", found->d_name);
        bytes_append(entries, &entry, sizeof entry);
    }
    closedir(listing);
}

void cache_use(const char *folder, size_t kept) {
    char parent[PATH_MAX + 4];
    struct bytes found = {0};
    int held = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (held < 0 || flock(held, LOCK_SH) != 0)
        return;
    futimens(held, NULL);
    snprintf(parent, sizeof parent, "%s/..", folder);
    list_entries(parent, &found);
    struct entry *entries = (struct entry *)found.data;
    size_t count = found.size / sizeof *entries;
    if (count > kept)
        qsort(entries, count, sizeof *entries, compare_latest_first);
    for (size_t i = kept; i < count; i++)
        remove_unless_held(parent, entries[i].name);
    bytes_finish(&found);
}
