#include "interposer/capture/device/sources.h"
#include <ctype.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *system_root(void) {
    const char *root = getenv("JGFX_SYSTEM_ROOT");
    return root ? root : "";
}

void system_find(const char *pattern, glob_t *found) {
    char whole[3 * PATH_MAX];
    size_t used = 0;
    for (const char *letter = system_root(); *letter && used < 2 * (size_t)PATH_MAX; letter++) {
        if (strchr("*?[]{},\\", *letter))
            whole[used++] = '\\';
        whole[used++] = *letter;
    }
    snprintf(whole + used, sizeof whole - used, "%s", pattern);
    *found = (glob_t){0};
    glob(whole, GLOB_BRACE, NULL, found);
}

size_t system_read(char *text, size_t size, const char *path_format, ...) {
    char path[PATH_MAX];
    va_list arguments;
    va_start(arguments, path_format);
    vsnprintf(path, sizeof path, path_format, arguments);
    va_end(arguments);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t count = fd < 0 ? 0 : read(fd, text, size - 1);
    if (fd >= 0)
        close(fd);
    size_t length = count > 0 ? (size_t)count : 0;
    while (length && (!text[length - 1] || isspace((unsigned char)text[length - 1])))
        length--;
    text[length] = '\0';
    return length;
}

bool system_read_number(const char *path, int64_t *number) {
    /* Above any sensor's reading, and small enough to scale. */
    const int64_t limit = 1000000000000;
    char text[32], *end;
    system_read(text, sizeof text, "%s", path);
    *number = strtoll(text, &end, 10);
    return end != text && *number > -limit && *number < limit;
}
