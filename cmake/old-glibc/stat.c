/* Before 2.33 glibc exported the stat family only under other names. */
#include <fcntl.h>
#include <sys/stat.h>

/* aarch64 has only ever had one layout of struct stat. */
#define LAYOUT 0

int __fxstat(int layout, int fd, struct stat *status);
int __fxstatat(int layout, int folder, const char *path, struct stat *status, int flags);

int fstat(int fd, struct stat *status) {
    return __fxstat(LAYOUT, fd, status);
}

int fstatat(int folder, const char *path, struct stat *status, int flags) {
    return __fxstatat(LAYOUT, folder, path, status, flags);
}

int stat(const char *path, struct stat *status) {
    return fstatat(AT_FDCWD, path, status, 0);
}

int lstat(const char *path, struct stat *status) {
    return fstatat(AT_FDCWD, path, status, AT_SYMLINK_NOFOLLOW);
}
