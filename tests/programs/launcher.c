/* usage: launcher WAY PROGRAM [VARIABLE]
 * Starts the program by the C library's function WAY, with no variable but that one. The way
 * "syscall" goes round the C library, as Go does. */
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define IS(name) (strcmp(argv[1], name) == 0)

int main(int argc, char **argv) {
    if (argc < 3)
        return 99;
    char *path = argv[2], *words[] = {path, "count=7", NULL}, *variables[] = {argv[3], NULL};
    char command[4200];
    pid_t child = 0;
    snprintf(command, sizeof command, "exec '%s' \"count=$((3 + 4))\" 'it'\\''s'", path);
    clearenv();
    if (argv[3])
        putenv(argv[3]);
    if (IS("execl"))
        execl(path, path, words[1], NULL);
    else if (IS("execlp"))
        execlp(path, path, words[1], NULL);
    else if (IS("execle"))
        execle(path, path, words[1], NULL, variables);
    else if (IS("execv"))
        execv(path, words);
    else if (IS("execvp"))
        execvp(path, words);
    else if (IS("execve"))
        execve(path, words, variables);
    else if (IS("execvpe"))
        execvpe(path, words, variables);
    else if (IS("fexecve"))
        fexecve(open(path, O_RDONLY), words, variables);
    else if (IS("execveat"))
        execveat(AT_FDCWD, path, words, variables, 0);
    else if (IS("syscall"))
        syscall(SYS_execve, path, argv + 2, (char *[]){NULL});
    else if (IS("posix_spawn"))
        posix_spawn(&child, path, NULL, NULL, words, variables);
    else if (IS("posix_spawnp"))
        posix_spawnp(&child, path, NULL, NULL, words, variables);
    else if (IS("vfork") && (child = vfork()) == 0) /* NOLINT */
        _exit(execve(path, words, variables));      /* NOLINT */
    else if (IS("system"))
        return system(command) != 0; /* NOLINT */
    else if (IS("popen"))
        return pclose(popen(command, "w")) != 0; /* NOLINT */
    int status = -1;
    if (child > 0)
        waitpid(child, &status, 0);
    return status ? 98 : 0;
}
