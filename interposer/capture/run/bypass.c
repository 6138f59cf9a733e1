#include "interposer/capture/run/bypass.h"
#include "interposer/common/launch.h"
#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *path_of(pid_t pid, const char *name) {
    static char path[64];
    snprintf(path, sizeof path, "/proc/%d/%s", (int)pid, name);
    return path;
}

/* What follows `start` on the first line of the process's file that holds it, or NULL. */
static const char *find_line(pid_t pid, const char *name, const char *start) {
    static char line[PATH_MAX + 128];
    FILE *file = fopen(path_of(pid, name), "re");
    const char *found = NULL;
    while (file && !found && fgets(line, sizeof line, file))
        found = strstr(line, start);
    if (file)
        fclose(file);
    return found ? found + strlen(start) : NULL;
}

static bool is_descendant(pid_t pid) {
    for (int depth = 0; pid > 1 && depth < 64; depth++) {
        const char *parent = find_line(pid, "status", "PPid:\t");
        pid = parent ? atoi(parent) : 0;
        if (pid == getpid())
            return true;
    }
    return false;
}

static bool has_window_system(pid_t pid) {
    return find_line(pid, "maps", "/libEGL.so") || find_line(pid, "maps", "/libGLX.so");
}

static enum obstacle examine(pid_t pid) {
    struct stat process, own_space, space;
    if (!has_window_system(pid))
        return OBSTACLE_NONE;
    /* Asked again, because the process may have ended, or become another, in between. */
    if (!find_line(pid, "maps", "/" LIBRARY_NAME))
        return has_window_system(pid) ? OBSTACLE_NOT_PRELOADED : OBSTACLE_NONE;
    if (stat(path_of(pid, ""), &process) == 0 && process.st_uid && process.st_uid != geteuid())
        return OBSTACLE_OTHER_USER;
    return stat(path_of(pid, "ns/ipc"), &space) == 0 &&
                   stat("/proc/self/ns/ipc", &own_space) == 0 && space.st_ino != own_space.st_ino
               ? OBSTACLE_SANDBOXED
               : OBSTACLE_NONE;
}

void bypass_look_for(struct channel *channel) {
    DIR *processes = opendir("/proc");
    for (const struct dirent *entry; processes && (entry = readdir(processes));) {
        char program[PATH_MAX] = "";
        pid_t pid = atoi(entry->d_name);
        enum obstacle obstacle = is_descendant(pid) ? examine(pid) : OBSTACLE_NONE;
        if (obstacle && readlink(path_of(pid, "exe"), program, sizeof program - 1) > 0)
            channel_report_obstacle(channel, obstacle, program);
    }
    if (processes)
        closedir(processes);
}
