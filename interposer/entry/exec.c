/* The C library's ways to start a program. A launcher that replaces LD_PRELOAD, or clears the
 * environment, would otherwise take jgfx away from the program that draws. */
#include "core/remote/quote.h"
#include "interposer/common/loader.h"
#include "interposer/common/launch.h"
#include "interposer/common/session.h"
#include <dlfcn.h>
#include <errno.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#pragma GCC visibility push(default)
/* Only glibc 2.34 and later declare it. */
int execveat(int folder, const char *path, char *const arguments[], /* NOLINT */
             char *const variables[], int flags);
#pragma GCC visibility pop

#define EXPORTED __attribute__((visibility("default")))
#define NEXT_FUNCTIONS(F)                                                                          \
    F(execve) F(execvpe) F(fexecve) F(execveat) F(posix_spawn) F(posix_spawnp) F(system) F(popen)

#define DECLARE(name) static __typeof__(name) *next_##name;
NEXT_FUNCTIONS(DECLARE)
static const char *library;

/* At start-up, since the loader must not be entered after a vfork. Another library's constructor
 * may start a program sooner. */
__attribute__((constructor)) static void find_next_functions(void) {
    Dl_info self;
    if (library)
        return;
#define FIND(name) next_##name = (__typeof__(name) *)loader_dlsym(RTLD_NEXT, #name);
    NEXT_FUNCTIONS(FIND)
    dlerror();
    launch_restore_preloads();
    library = dladdr((void *)find_next_functions, &self) ? self.dli_fname : "/" LIBRARY_NAME;
}

static int run(struct launch launch) {
    find_next_functions();
    launch.library = library;
    launch.is_by_launcher = true;
    launch.channel_id = session_channel_id();
    return launch_run(&launch);
}

static int start_by_exec(const struct launch *launch, char *const *variables) {
    return (launch->searches_path ? next_execvpe : next_execve)(launch->program, launch->data,
                                                                variables);
}

static int exec(const char *program, bool searches_path, char *const *arguments,
                char *const *variables) {
    return run((struct launch){.program = program,
                               .searches_path = searches_path,
                               .variables = variables,
                               .start = start_by_exec,
                               .data = (void *)arguments});
}

EXPORTED int execve(const char *path, char *const arguments[], char *const variables[]) {
    return exec(path, false, arguments, variables);
}

EXPORTED int execv(const char *path, char *const arguments[]) {
    return exec(path, false, arguments, environ);
}

EXPORTED int execvpe(const char *file, char *const arguments[], char *const variables[]) {
    return exec(file, true, arguments, variables);
}

EXPORTED int execvp(const char *file, char *const arguments[]) {
    return exec(file, true, arguments, environ);
}

static int exec_list(const char *program, bool searches_path, bool has_variables, const char *first,
                     va_list rest) {
    size_t count = 1;
    va_list counted;
    va_copy(counted, rest);
    for (const char *word = first; word; word = va_arg(counted, const char *))
        count++;
    va_end(counted);
    const char *arguments[count];
    arguments[0] = first;
    for (size_t i = 1; i < count; i++)
        arguments[i] = va_arg(rest, const char *);
    return exec(program, searches_path, (char *const *)arguments,
                has_variables ? va_arg(rest, char *const *) : environ);
}

#define EXEC_LIST(name, searches_path, has_variables)                                              \
    EXPORTED int name(const char *program, const char *first, ...) {                               \
        va_list rest;                                                                              \
        va_start(rest, first);                                                                     \
        int result = exec_list(program, searches_path, has_variables, first, rest);                \
        va_end(rest);                                                                              \
        return result;                                                                             \
    }
EXEC_LIST(execl, false, false)
EXEC_LIST(execlp, true, false)
EXEC_LIST(execle, false, true)

struct descriptor_exec {
    int fd, flags;
    const char *path; /* NULL for fexecve */
    char *const *arguments;
};

static int start_by_descriptor(const struct launch *launch, char *const *variables) {
    const struct descriptor_exec *call = launch->data;
    if (!call->path)
        return next_fexecve(call->fd, call->arguments, variables);
    errno = ENOSYS;
    return next_execveat
               ? next_execveat(call->fd, call->path, call->arguments, variables, call->flags)
               : -1;
}

static int exec_descriptor(struct descriptor_exec call, char *const *variables) {
    const char *rest = call.path ? call.path : "";
    char path[strnlen(rest, PATH_MAX) + 32];
    snprintf(path, sizeof path, "/proc/self/fd/%d%s%s", call.fd, *rest ? "/" : "", rest);
    return run((struct launch){.program = call.fd < 0 || *rest == '/' ? rest : path,
                               .variables = variables,
                               .start = start_by_descriptor,
                               .data = &call});
}

EXPORTED int fexecve(int fd, char *const arguments[], char *const variables[]) {
    return exec_descriptor((struct descriptor_exec){fd, 0, NULL, arguments}, variables);
}

EXPORTED int execveat(int folder, const char *path, char *const arguments[],
                      char *const variables[], int flags) {
    return exec_descriptor((struct descriptor_exec){folder, flags, path, arguments}, variables);
}

struct spawn {
    pid_t *pid;
    const posix_spawn_file_actions_t *actions;
    const posix_spawnattr_t *attributes;
    char *const *arguments;
};

static int start_by_spawn(const struct launch *launch, char *const *variables) {
    const struct spawn *call = launch->data;
    return (launch->searches_path ? next_posix_spawnp : next_posix_spawn)(
        call->pid, launch->program, call->actions, call->attributes, call->arguments, variables);
}

#define SPAWN(name, searches)                                                                      \
    EXPORTED int name(pid_t *pid, const char *path, const posix_spawn_file_actions_t *actions,     \
                      const posix_spawnattr_t *attributes, char *const arguments[],                \
                      char *const variables[]) {                                                   \
        return run((struct launch){.program = path,                                                \
                                   .searches_path = (searches),                                    \
                                   .variables = variables,                                         \
                                   .start = start_by_spawn,                                        \
                                   .data = &(struct spawn){pid, actions, attributes, arguments}}); \
    }
SPAWN(posix_spawn, false)
SPAWN(posix_spawnp, true)

struct shell_command {
    const char *text;
    struct bytes mended; /* empty if the environment is right as it is */
};

static bool is_inherited(const char *variable) {
    char **next = environ;
    while (next && *next && *next != variable)
        next++;
    return next && *next;
}

/* system and popen take no environment, and changing the process's own would disturb its other
 * threads. So their shell sets the variables and becomes a shell that has the library. */
static int mend_command(const struct launch *launch, char *const *variables) {
    struct shell_command *command = launch->data;
    for (char *const *next = variables; next && *next; next++) {
        if (!is_inherited(*next))
            quote_append(&command->mended, command->mended.size ? "" : "export", *next);
    }
    if (command->mended.size) {
        quote_append(&command->mended, "; exec /bin/sh -c", command->text);
        quote_append(&command->mended, "", "sh");
    }
    return 0;
}

static const char *mended(struct shell_command *command) {
    run((struct launch){
        .program = "/bin/sh", .variables = environ, .start = mend_command, .data = command});
    return command->mended.size && !command->mended.failed ? (const char *)command->mended.data
                                                           : command->text;
}

EXPORTED int system(const char *text) {
    struct shell_command command = {.text = text};
    find_next_functions();
    int status = next_system(text ? mended(&command) : NULL);
    bytes_finish(&command.mended);
    return status;
}

EXPORTED FILE *popen(const char *text, const char *mode) {
    struct shell_command command = {.text = text};
    find_next_functions();
    FILE *stream = next_popen(text ? mended(&command) : NULL, mode);
    bytes_finish(&command.mended);
    return stream;
}
