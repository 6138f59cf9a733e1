/* Runs jgfx on copies of the user's captures, and sends back what it writes. */
#include "core/base/message.h"
#include "core/remote/agent/cache.h"
#include "core/remote/agent/delivery.h"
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
static bool receive_copy(struct link *link, const char *folder, const char *name, int index) {
    char partial[] = "partial-XXXXXX";
    int fd = mkostemp(partial, O_CLOEXEC);
    if (fd >= 0)
        link_send_number(link, PACKET_FILE_WANTED, index);
    bool is_kept = fd >= 0 && receive_data(link, fd) && rename(partial, name) == 0;
    if (!is_kept && errno)
        message("cannot copy the capture into %s: %s. Make room there.", folder, strerror(errno));
    if (fd >= 0) {
        close(fd);
        unlink(partial);
    }
    return is_kept;
}

/* Brings the capture here unless it is, and stays in its folder. */
static bool enter_copy(struct agent *agent, const char *key, const char *name, int index) {
    char folder[PATH_MAX];
    if (!cache_locate(folder, agent->cache, "copies", key))
        return false;
    if ((mkdir(folder, 0700) != 0 && errno != EEXIST) || chdir(folder) != 0) {
        message("cannot make %s: %s.", folder, strerror(errno));
        return false;
    }
    cache_use(folder, COPIES_KEPT);
    return access(name, F_OK) == 0 || receive_copy(&agent->link, folder, name, index);
}

static int run_jgfx(struct agent *agent, char **words) {
    static struct job job;
    if (strchr(agent->streams, STREAMS_ERRORS_ARE_TERMINAL))
        setenv(ERRORS_REACH_TERMINAL, "1", true);
    if (!job_start(&job, agent, "jgfx", words, NULL))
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

static bool send_back(struct link *link, const char *folder) {
    struct delivery delivery;
    delivery_init(&delivery, link, open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC), -1);
    while (delivery_continue(&delivery, true)) {
        link_wait(link, NULL, 0, link_backlog(link) || delivery.is_sent ? -1 : 0);
        for (struct packet packet; link_receive(link, &packet);)
            delivery_take(&delivery, &packet);
    }
    return !delivery.has_failed;
}

int agent_replay(struct agent *agent) {
    char **words = agent->words;
    for (int index = 0, count = atoi(*words++); index < count; index++, words += 2) {
        if (!words[0] || !words[1] || !enter_copy(agent, words[0], words[1], index))
            return EXIT_TROUBLE;
    }
    const char *outputs = *words;
    if (!outputs || !*outputs)
        return outputs ? run_jgfx(agent, words) : EXIT_TROUBLE;
    if (mkdir(outputs, 0700) != 0) {
        message("cannot make a folder for the output in %s: %s.", agent->cache, strerror(errno));
        return EXIT_TROUBLE;
    }
    int status = run_jgfx(agent, words);
    status = send_back(&agent->link, outputs) ? status : EXIT_TROUBLE;
    cache_remove(outputs);
    return status;
}
