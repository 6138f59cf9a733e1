#pragma once
#include <stdbool.h>
#include <sys/stat.h>

/* False if either does not exist. */
static inline bool is_same_file(const char *path, const char *other) {
    struct stat left, right;
    return stat(path, &left) == 0 && stat(other, &right) == 0 && left.st_dev == right.st_dev &&
           left.st_ino == right.st_ino;
}
