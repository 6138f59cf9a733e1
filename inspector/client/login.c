#include "inspector/client/login.h"
#include "core/base/process.h"
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Not under TMPDIR, since a socket's path must be short. */
static char folder[] = "/tmp/jgfx-ssh-XXXXXX", socket_path[sizeof folder + 8];

bool login_share(void) {
    if (!mkdtemp(folder)) {
        fprintf(stderr, "jgfx-inspect: cannot make a folder in /tmp for ssh: %s.\n",
                strerror(errno));
        return false;
    }
    snprintf(socket_path, sizeof socket_path, "%s/login", folder);
    return setenv("JGFX_SSH_SOCKET", socket_path, 1) == 0;
}

void login_close(const char *host) {
    const char *words[] = {"ssh", "-q", "-S", socket_path, "-O", "exit", host, NULL};
    /* There is a socket only if jgfx took `host` for a machine's name. */
    if (access(socket_path, F_OK) == 0)
        process_run(words, &(struct process_setup){0}, NULL);
    unlink(socket_path);
    rmdir(folder);
}
