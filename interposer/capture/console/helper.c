#include "core/api/gl.h"
#include "core/base/process.h"
#include "interposer/capture/console/parts.h"
#include <dirent.h>
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

static void close_others(const int *kept, size_t count) {
    DIR *open_files = opendir("/proc/self/fd");
    for (struct dirent *entry; open_files && (entry = readdir(open_files));) {
        int fd = (int)strtol(entry->d_name, NULL, 10);
        bool is_kept = entry->d_name[0] == '.' || fd == dirfd(open_files);
        for (size_t i = 0; i < count; i++)
            is_kept |= kept[i] == fd;
        if (!is_kept)
            close(fd);
    }
    if (open_files)
        closedir(open_files);
}

int helper_fork(const char *name, const int *kept, size_t count) {
    static const int ignored[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGUSR1,
                                  SIGUSR2, SIGTSTP, SIGTTIN, SIGTTOU};
    pid_t middle = process_fork(&(struct process_setup){0}, NULL);
    /* With SIGCHLD ignored this waits too, but learns no status. */
    if (middle)
        return middle < 0 || process_wait(middle) ? -1 : 1;
    for (size_t i = 0; i < COUNT_OF(ignored); i++)
        signal(ignored[i], SIG_IGN);
    /* Its own name keeps it out of the way of killall jgfx-capture. */
    prctl(PR_SET_NAME, name);
    close_others(kept, count);
    pid_t helper = process_fork(&(struct process_setup){0}, NULL);
    if (helper != 0)
        _exit(helper < 0);
    return 0;
}

bool helper_write(int fd, const char *data, size_t size) {
    while (size) {
        ssize_t written = write(fd, data, size);
        struct pollfd room = {fd, POLLOUT, 0};
        if (written >= 0) {
            data += written;
            size -= (size_t)written;
        } else if (errno != EAGAIN && errno != EINTR) {
            return false;
        } else if (poll(&room, 1, -1) > 0 && room.revents & POLLHUP) {
            errno = EPIPE;
            return false;
        }
    }
    return true;
}
