#include "core/base/whole_file.h"
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static struct {
    const char *given;
    char path[PATH_MAX];       /* with links followed */
    char draft[PATH_MAX + 32]; /* empty if the path is written as it is */
    bool is_unnamed;
} output;

static const char *volatile guarded;

static void remove_and_die(int signal_number) {
    if (guarded)
        unlink(guarded);
    raise(signal_number);
}

void whole_file_guard(const char *path) {
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXFSZ};
    guarded = path;
    for (size_t i = 0; path && i < sizeof endings / sizeof *endings; i++) {
        struct sigaction action;
        if (sigaction(endings[i], NULL, &action) == 0 && action.sa_handler == SIG_DFL)
            sigaction(endings[i],
                      &(struct sigaction){.sa_handler = remove_and_die, .sa_flags = SA_RESETHAND},
                      NULL);
    }
}

/* A file without a name goes even with SIGKILL, but not every file system has them. */
static int open_draft(void) {
    char copy[PATH_MAX];
    const char *folder = dirname(memcpy(copy, output.path, sizeof copy));
    snprintf(output.draft, sizeof output.draft, "%s/.jgfx-%d.part", folder, (int)getpid());
    whole_file_guard(output.draft);
    int fd = access("/proc/self/fd", X_OK) == 0
                 ? open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666)
                 : -1;
    output.is_unnamed = fd >= 0;
    return fd >= 0 ? fd : open(output.draft, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
}

static int open_output(const char *path) {
    struct stat status;
    *output.draft = '\0';
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return open(path, O_WRONLY | O_CLOEXEC);
    if (realpath(path, output.path))
        return access(path, W_OK) == 0 ? open_draft() : -1;
    if (errno != ENOENT)
        return -1;
    snprintf(output.path, sizeof output.path, "%s", path);
    return open_draft();
}

FILE *whole_file_open(const char *path, struct error *error) {
    int fd = open_output(output.given = path);
    FILE *file = fd >= 0 ? fdopen(fd, "w") : NULL;
    if (!file)
        error_set(error, "cannot write %s: %s.", path, strerror(errno));
    return file;
}

static bool name_draft(FILE *file) {
    char link[48];
    snprintf(link, sizeof link, "/proc/self/fd/%d", fileno(file));
    return fsync(fileno(file)) == 0 &&
           (!output.is_unnamed ||
            linkat(AT_FDCWD, link, AT_FDCWD, output.draft, AT_SYMLINK_FOLLOW) == 0) &&
           rename(output.draft, output.path) == 0;
}

bool whole_file_keep(FILE *file, struct error *error) {
    bool is_kept = fflush(file) == 0 && !ferror(file) && (!*output.draft || name_draft(file));
    if (!is_kept)
        error_set(error, "cannot write %s: %s.", output.given, strerror(errno));
    whole_file_discard(file);
    return is_kept;
}

void whole_file_discard(FILE *file) {
    fclose(file);
    if (*output.draft)
        unlink(output.draft);
}
