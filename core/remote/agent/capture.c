/* Runs jgfx-capture, or fetches what an earlier run left. A run's folder holds:
 *   captures/   where jgfx-capture runs, and writes
 *   saved       the list of those that it has finished
 *   output      what the program printed while the link could not take it
 *   pid         jgfx-capture's, as a link to its folder in /proc */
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

#define TICK_MILLISECONDS 100

struct run {
    char path[PATH_MAX];
    int folder;
    struct spool spool;
    struct delivery delivery;
};

static bool open_run(struct run *run, struct link *link) {
    run->folder = open(run->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    mkdirat(run->folder, "captures", 0700);
    int captures = openat(run->folder, "captures", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    int list = openat(run->folder, "saved", O_RDONLY | O_CREAT | O_CLOEXEC, 0600);
    delivery_init(&run->delivery, link, captures, list);
    return captures >= 0 && list >= 0 && spool_open(&run->spool, run->folder);
}

/* Hands over the output that was kept, and clears the run away if nothing is left to fetch. */
static void close_run(struct run *run, struct link *link) {
    while (spool_send(&run->spool, link))
        link_wait(link, NULL, 0, -1);
    if (!link->is_down && !delivery_has_more(&run->delivery))
        cache_remove(run->path);
}

static bool start_capture(struct agent *agent, struct run *run, struct job *job) {
    char login_folder[PATH_MAX] = "/", text[PATH_MAX + 16];
    char **words = agent->words;
    if (!getcwd(login_folder, sizeof login_folder) || mkdir(run->path, 0700) != 0 ||
        !open_run(run, &agent->link) || fchdir(run->delivery.folder) != 0) {
        message("cannot make %s: %s.", run->path, strerror(errno));
        return false;
    }
    snprintf(text, sizeof text, "%s/saved", run->path);
    setenv(SAVED_LIST_VARIABLE, text, 1);
    /* The first argument is --cwd, which counts from where a login starts. */
    const char *folder = words[1] && strchr(words[1], '=') ? strchr(words[1], '=') + 1 : "";
    if (*folder == '~' && (!folder[1] || folder[1] == '/'))
        folder += 1 + strspn(folder + 1, "/");
    if (words[1] && *folder != '/' &&
        asprintf(&words[1], "--cwd=%s%s%s", login_folder, *folder ? "/" : "", folder) < 0)
        return false;
    if (!job_start(job, agent, "jgfx-capture", words, &run->spool))
        return false;
    snprintf(text, sizeof text, "/proc/%d", (int)job->pid);
    if (symlinkat(text, run->folder, "pid") != 0)
        message("cannot write in %s: %s.", run->path, strerror(errno));
    return true;
}

int agent_capture(struct agent *agent) {
    static struct run run;
    static struct job job;
    if (!cache_locate(run.path, agent->cache, "runs", agent->words[0]) ||
        !start_capture(agent, &run, &job))
        return EXIT_TROUBLE;
    while (delivery_continue(&run.delivery, job.status >= 0) || job.status < 0) {
        for (struct packet packet; link_receive(&agent->link, &packet);) {
            job_take(&job, &packet);
            delivery_take(&run.delivery, &packet);
        }
        job_wait(&job);
    }
    close_run(&run, &agent->link);
    return job.status;
}

/* The run's jgfx-capture, or 0. A number may be reused, but that process runs in another folder. */
static pid_t find_capturer(const struct run *run) {
    char target[32] = "";
    struct stat its, own;
    bool is_running = fstatat(run->folder, "pid/cwd", &its, 0) == 0 &&
                      fstat(run->delivery.folder, &own) == 0 && its.st_dev == own.st_dev &&
                      its.st_ino == own.st_ino &&
                      readlinkat(run->folder, "pid", target, sizeof target - 1) > 0;
    return is_running ? atoi(basename(target)) : 0;
}

int agent_fetch(struct agent *agent) {
    static struct run run;
    if (!cache_locate(run.path, agent->cache, "runs", agent->words[0]))
        return EXIT_TROUBLE;
    if (!open_run(&run, &agent->link)) {
        message("there is no %s. It has been fetched already, or never started.", run.path);
        return EXIT_TROUBLE;
    }
    pid_t capturer = find_capturer(&run);
    for (bool has_said_so = false;; capturer = find_capturer(&run)) {
        if (!delivery_continue(&run.delivery, !capturer)) {
            if (!capturer || run.delivery.delivered || run.delivery.has_failed ||
                agent->link.is_down)
                break;
            if (!has_said_so)
                message("the program is still running; waiting for a capture. Ctrl-C stops it.");
            has_said_so = true;
        }
        link_wait(&agent->link, NULL, 0, TICK_MILLISECONDS);
        for (struct packet packet; link_receive(&agent->link, &packet);) {
            delivery_take(&run.delivery, &packet);
            int number = packet.kind == PACKET_SIGNAL ? atoi(packet_word(&packet)) : 0;
            if (number && capturer)
                kill(number == SIGINT ? -capturer : capturer, number);
        }
    }
    if (capturer)
        link_send_number(&agent->link, PACKET_STARTED, capturer);
    else if (spool_open(&run.spool, run.folder)) /* again, since it has grown */
        close_run(&run, &agent->link);
    return !run.delivery.delivered;
}
