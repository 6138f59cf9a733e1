#include "core/remote/link.h"
#include "interposer/capture/remote/remote.h"
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A capture that cannot be listed is still sent, when the run has ended. */
void remote_note_saved(const char *path, bool is_whole) {
    const char *list = getenv(SAVED_LIST_VARIABLE);
    char entry[NAME_MAX + 2];
    int fd = list ? open(list, O_WRONLY | O_APPEND | O_CLOEXEC) : -1;
    if (fd < 0)
        return;
    snprintf(entry, sizeof entry, "%c%s", is_whole ? SAVED_WHOLE : SAVED_CUT, path);
    if (!strchr(path, '/'))
        write_all(fd, entry, strlen(entry) + 1);
    close(fd);
}
