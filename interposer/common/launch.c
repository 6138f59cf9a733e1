#include "interposer/common/launch.h"
#include "interposer/common/channel.h"
#include "interposer/common/injection.h"
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#if defined(__aarch64__)
#define OWN_MACHINE EM_AARCH64
#else
#define OWN_MACHINE EM_X86_64
#endif

/* AddressSanitizer refuses to start behind any preloaded library, for fear that it replaces malloc.
 * This one does not. */
#define ASAN_OPTION "verify_asan_link_order=0"

static bool is_privileged(const char *path, const struct stat *status) {
    return ((status->st_mode & S_ISUID && status->st_uid != getuid()) ||
            (status->st_mode & S_ISGID && status->st_gid != getgid()) ||
            (getuid() && getxattr(path, "security.capability", NULL, 0) > 0)) &&
           prctl(PR_GET_NO_NEW_PRIVS, 0, 0, 0, 0) != 1;
}

static enum obstacle examine_loader(int fd, const Elf64_Ehdr *header, const char *path) {
    Elf64_Phdr segment;
    for (size_t i = 0; i < header->e_phnum; i++) {
        char loader[128] = "";
        if (pread(fd, &segment, sizeof segment, (off_t)(header->e_phoff + i * sizeof segment)) !=
            sizeof segment)
            return OBSTACLE_NONE;
        if (segment.p_type == PT_INTERP)
            return pread(fd, loader, sizeof loader - 1, (off_t)segment.p_offset) > 0 &&
                           strstr(loader, "ld-musl")
                       ? OBSTACLE_OTHER_LIBC
                       : OBSTACLE_NONE;
    }
    /* The loader itself can be run, and then preloads as usual. */
    bool is_loader = strncmp(basename(path), "ld-", 3) == 0 || strcmp(basename(path), "ld.so") == 0;
    return is_loader ? OBSTACLE_NONE : OBSTACLE_STATIC;
}

/* False if there is no such program. */
static bool examine_file(const char *path, enum obstacle *obstacle) {
    struct stat status;
    Elf64_Ehdr header;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || access(path, X_OK) != 0)
        return false;
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    bool is_elf = fd >= 0 && read(fd, &header, sizeof header) == sizeof header &&
                  memcmp(header.e_ident, ELFMAG, SELFMAG) == 0;
    if ((is_elf || fd < 0) && is_privileged(path, &status))
        *obstacle = OBSTACLE_PRIVILEGED;
    else if (is_elf && (header.e_ident[EI_CLASS] != ELFCLASS64 || header.e_machine != OWN_MACHINE))
        *obstacle = OBSTACLE_ARCHITECTURE;
    else if (is_elf)
        *obstacle = examine_loader(fd, &header, path);
    if (fd >= 0)
        close(fd);
    return true;
}

static enum obstacle examine_program(const struct launch *launch) {
    enum obstacle obstacle = OBSTACLE_NONE;
    const char *folders = getenv("PATH");
    if (!launch->searches_path || strchr(launch->program, '/')) {
        examine_file(launch->program, &obstacle);
        return obstacle;
    }
    for (const char *at = folders ? folders : "/bin:/usr/bin", *end = ":"; *end; at = end + 1) {
        end = strchrnul(at, ':');
        char path[(size_t)(end - at) + strnlen(launch->program, NAME_MAX) + 2];
        snprintf(path, sizeof path, "%.*s%s%s", (int)(end - at), at, end > at ? "/" : "",
                 launch->program);
        if (examine_file(path, &obstacle))
            break;
    }
    return obstacle;
}

/* Where the item starts whose last part is `name`. */
static const char *find_in_list(const char *list, const char *name) {
    size_t size = strlen(name);
    for (const char *at = list; at && *at; at += *at != '\0') {
        const char *item = at;
        at += strcspn(at, ": ");
        if (size && (size_t)(at - item) >= size && strncmp(at - size, name, size) == 0 &&
            (at - size == item || *(at - size - 1) == '/'))
            return item;
    }
    return NULL;
}

bool launch_list_has(const char *list, const char *name) {
    return find_in_list(list, name);
}

enum variable {
    PRELOAD,
    SEARCH_PATH,
    SANITIZER,
    CHANNEL,
    PUT_BACK,
    NVTX_TOOL,
    CUDA_TOOL,
    VARIABLE_COUNT
};

static const char *const prefixes[VARIABLE_COUNT] = {
    "LD_PRELOAD=",    "LD_LIBRARY_PATH=",  "ASAN_OPTIONS=",    (CHANNEL_VARIABLE "="),
    "JGFX_PUT_BACK=", (NVTX_VARIABLE "="), (CUDA_VARIABLE "=")};

static enum variable kind_of(const char *variable) {
    enum variable kind = 0;
    while (kind < VARIABLE_COUNT && strncmp(variable, prefixes[kind], strlen(prefixes[kind])) != 0)
        kind++;
    return kind;
}

/* `additions` go at the end of their lists; those that are NULL leave the variable alone. So jgfx
 * comes last, nearest the driver, and records what other preloaded tools draw. */
static int start_with(const struct launch *launch, const char *const *values,
                      const char *const *additions) {
    size_t count = 0, size = 1, kept = 0;
    while (launch->variables && launch->variables[count])
        count++;
    for (int kind = 0; kind < VARIABLE_COUNT; kind++) {
        if (additions[kind])
            size += strlen(prefixes[kind]) + strlen(values[kind]) + strlen(additions[kind]) + 2;
    }
    char *variables[count + VARIABLE_COUNT + 1], text[size], *at = text;
    for (size_t i = 0; i < count; i++) {
        enum variable kind = kind_of(launch->variables[i]);
        if (kind == VARIABLE_COUNT || !additions[kind])
            variables[kept++] = launch->variables[i];
    }
    for (int kind = 0; kind < VARIABLE_COUNT; kind++) {
        if (!additions[kind])
            continue;
        variables[kept++] = at;
        at = stpcpy(stpcpy(at, prefixes[kind]), values[kind]);
        at = stpcpy(stpcpy(at, *values[kind] && *additions[kind] ? ":" : ""), additions[kind]) + 1;
    }
    variables[kept] = NULL;
    return launch->start(launch, variables);
}

/* A loader that is not glibc's would refuse to start the program. */
static int start_without_library(const struct launch *launch, const char *preloads) {
    const char *own = find_in_list(preloads, LIBRARY_NAME);
    char rest[strlen(preloads) + 1];
    if (!own)
        return launch->start(launch, launch->variables);
    snprintf(rest, sizeof rest, "%.*s%s", (int)(own - preloads), preloads,
             own + strcspn(own, ": "));
    return start_with(launch, (const char *[VARIABLE_COUNT]){rest},
                      (const char *[VARIABLE_COUNT]){""});
}

static int start_with_library(const struct launch *launch, const char *const *values,
                              bool traces_cuda) {
    char channel[16], folder[strlen(launch->library) + 1];
    snprintf(channel, sizeof channel, "%d", launch->channel_id);
    snprintf(folder, sizeof folder, "%.*s", (int)(sizeof folder - sizeof "/" LIBRARY_NAME),
             launch->library);
    char injection[sizeof folder + sizeof INJECTION_NAME];
    stpcpy(stpcpy(injection, folder), "/" INJECTION_NAME);
    /* LD_PRELOAD splits at spaces and has no quoting; the search path does not split there. */
    bool has_space = strchr(folder, ' ');
    bool is_listed = find_in_list(values[PRELOAD], LIBRARY_NAME);
    const char *additions[VARIABLE_COUNT] = {
        [PRELOAD] = is_listed   ? NULL
                    : has_space ? LIBRARY_NAME
                                : launch->library,
        [PUT_BACK] = !is_listed && launch->is_by_launcher && !*values[PUT_BACK] ? "1" : NULL,
        [SEARCH_PATH] = has_space && !strstr(values[SEARCH_PATH], folder) ? folder : NULL,
        [SANITIZER] = strstr(values[SANITIZER], ASAN_OPTION) ? NULL : ASAN_OPTION,
        /* Another number is that of a jgfx-capture which the program has started. */
        [CHANNEL] = *values[CHANNEL] ? NULL : channel,
        /* Each takes one tool, and the user's own comes first. */
        [NVTX_TOOL] = *values[NVTX_TOOL] ? NULL : injection,
        [CUDA_TOOL] = *values[CUDA_TOOL] || !traces_cuda ? NULL : injection,
    };
    return start_with(launch, values, additions);
}

/* Not by unsetenv, since a shell has its own, which does not work before its main. */
void launch_restore_preloads(void) {
    char **kept = environ;
    bool was_put_back = false;
    for (char **next = environ; next && *next; next++)
        was_put_back |= kind_of(*next) == PUT_BACK;
    if (!was_put_back)
        return;
    for (char **next = environ; *next; next++) {
        enum variable kind = kind_of(*next);
        char *list = kind == PRELOAD ? *next + strlen(prefixes[PRELOAD]) : NULL;
        char *own = (char *)find_in_list(list, LIBRARY_NAME);
        bool is_last = own && !own[strcspn(own, ": ")];
        if (is_last && own > list)
            own[-1] = '\0';
        if (kind != PUT_BACK && !(is_last && own == list))
            *kept++ = *next;
    }
    *kept = NULL;
}

int launch_run(const struct launch *launch) {
    const char *values[VARIABLE_COUNT + 1] = {"", "", "", "", "", "", ""};
    int saved_errno = errno;
    for (char *const *next = launch->variables; next && *next; next++) {
        enum variable kind = kind_of(*next);
        values[kind] = *next + (kind < VARIABLE_COUNT ? strlen(prefixes[kind]) : 0);
    }
    enum obstacle obstacle = examine_program(launch);
    if (!obstacle && access(launch->library, R_OK) != 0)
        obstacle = OBSTACLE_OUT_OF_REACH;
    struct channel *channel = channel_attach(launch->channel_id);
    bool is_wanted = channel ? !channel->is_abandoned : errno == EACCES;
    bool traces_cuda = channel && channel->settings.cuda;
    if (channel && obstacle)
        channel_report_obstacle(channel, obstacle, launch->program);
    if (channel)
        shmdt(channel);
    errno = saved_errno;
    if (obstacle == OBSTACLE_OTHER_LIBC || obstacle == OBSTACLE_OUT_OF_REACH)
        return start_without_library(launch, values[PRELOAD]);
    return is_wanted || find_in_list(values[PRELOAD], LIBRARY_NAME)
               ? start_with_library(launch, values, traces_cuda)
               : launch->start(launch, launch->variables);
}
