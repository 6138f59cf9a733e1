#include "replay/output/export/whole_folder.h"
#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static struct {
    const char *given;
    char path[PATH_MAX]; /* with links followed */
    char draft[PATH_MAX + 32];
    int error;
    volatile sig_atomic_t signal_number;
} output;

static void note_signal(int signal_number) {
    output.signal_number = signal_number;
}

static void catch_endings(void) {
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXFSZ};
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++) {
        struct sigaction action;
        if (sigaction(endings[i], NULL, &action) == 0 && action.sa_handler == SIG_DFL)
            sigaction(endings[i], &(struct sigaction){.sa_handler = note_signal}, NULL);
    }
}

/* Why what is there cannot be replaced, or NULL. */
static const char *find_obstacle(void) {
    char here[PATH_MAX];
    DIR *folder = opendir(output.path);
    if (!folder)
        return errno == ENOTDIR ? "is not a folder" : "cannot be read";
    int count = 0;
    while (count <= 2 && readdir(folder))
        count++;
    closedir(folder);
    if (count > 2)
        return "is not empty";
    return getcwd(here, sizeof here) && strcmp(here, output.path) == 0 ? "is the current folder"
                                                                       : NULL;
}

bool whole_folder_begin(const char *path, struct error *error) {
    char copy[PATH_MAX];
    output.given = path;
    bool exists = realpath(path, output.path);
    const char *obstacle = exists ? find_obstacle() : NULL;
    if (obstacle)
        return error_set(error, "%s %s, and was left as it is; name a new folder.", path, obstacle);
    if (exists || errno == ENOENT) {
        if (!exists)
            snprintf(output.path, sizeof output.path, "%s", path);
        snprintf(output.draft, sizeof output.draft, "%s/.jgfx-%d.part",
                 dirname(memcpy(copy, output.path, sizeof copy)), (int)getpid());
        catch_endings();
        if (mkdir(output.draft, 0777) == 0)
            return true;
    }
    return error_set(error, "cannot make the folder %s: %s.", path, strerror(errno));
}

void whole_folder_fail(int error) {
    if (!output.error)
        output.error = error;
}

FILE *whole_folder_open(const char *name) {
    char path[sizeof output.draft + NAME_MAX];
    snprintf(path, sizeof path, "%s/%s", output.draft, name);
    for (char *slash = path + strlen(output.draft); (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0777);
        *slash = '/';
    }
    FILE *file = fopen(path, "wbe");
    if (!file)
        whole_folder_fail(errno);
    return file;
}

void whole_folder_write(FILE *file, const void *data, size_t size) {
    if (file && size && fwrite(data, 1, size, file) != size)
        whole_folder_fail(errno);
}

void whole_folder_close(FILE *file) {
    if (file && fclose(file) != 0)
        whole_folder_fail(errno);
}

bool whole_folder_is_lost(void) {
    return output.error || output.signal_number;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

bool whole_folder_end(struct error *error) {
    /* This replaces an empty folder, and no other. */
    if (!whole_folder_is_lost() && rename(output.draft, output.path) == 0)
        return true;
    whole_folder_fail(errno);
    nftw(output.draft, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    if (output.signal_number && output.signal_number != SIGXFSZ) {
        signal(output.signal_number, SIG_DFL);
        raise(output.signal_number);
    }
    return error_set(error, "cannot write %s: %s.", output.given, strerror(output.error));
}
