/* Runs jgfx on a copy of the user's capture. */
#include "core/base/message.h"
#include "core/remote/agent/cache.h"
#include "core/remote/agent/job.h"
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define COPIES_KEPT 4

/* False, with errno set, if writing failed; with errno 0 if the link did. */
static bool receive_data(struct link *link, int fd) {
    for (struct packet packet;;) {
        if (link_receive(link, &packet)) {
            if (!packet.size)
                return fsync(fd) == 0;
            if (!write_all(fd, packet.data, packet.size))
                return false;
        } else if (link->is_down) {
            errno = 0;
            return false;
        } else {
            link_wait(link, NULL, 0, -1);
        }
    }
}

/* The copy gets its name only when it is whole. */
static bool receive_copy(struct link *link, const char *folder, const char *name) {
    char partial[] = "partial-XXXXXX";
    int fd = mkostemp(partial, O_CLOEXEC);
    if (fd >= 0)
        link_send(link, PACKET_FILE_WANTED, NULL, 0);
    bool is_kept = fd >= 0 && receive_data(link, fd) && rename(partial, name) == 0;
    if (!is_kept && errno)
        message("cannot copy the capture into %s: %s. Make room there.", folder, strerror(errno));
    if (fd >= 0) {
        close(fd);
        unlink(partial);
    }
    return is_kept;
}

int agent_replay(struct agent *agent) {
    static struct job job;
    char folder[PATH_MAX];
    const char *name = agent->words[1];
    if (!name || !cache_locate(folder, agent->cache, "copies", agent->words[0]))
        return EXIT_TROUBLE;
    if ((mkdir(folder, 0700) != 0 && errno != EEXIST) || chdir(folder) != 0) {
        message("cannot make %s: %s.", folder, strerror(errno));
        return EXIT_TROUBLE;
    }
    cache_use(folder, COPIES_KEPT);
    if ((access(name, F_OK) != 0 && !receive_copy(&agent->link, folder, name)) ||
        !job_start(&job, agent, "jgfx", agent->words + 1, NULL))
        return EXIT_TROUBLE;
    while (job.status < 0 && !agent->link.is_down) {
        for (struct packet packet; link_receive(&agent->link, &packet);)
            job_take(&job, &packet);
        job_wait(&job);
    }
    /* A replay that hangs in the driver would not notice that its input has closed. */
    if (job.status < 0)
        kill(job.pid, SIGKILL);
    return job.status;
}
