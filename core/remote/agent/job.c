#include "core/remote/agent/job.h"
#include "core/base/message.h"
#include "core/base/process.h"
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#define TICK_MILLISECONDS 50
#define MAX_BACKLOG (4 << 20)
/* A link that has gone silent looks like a slow reader, and must not stop a capture for longer. */
#define STALL_MILLISECONDS 5000
/* More than a pipe holds. What the program left running may write for ever. */
#define LAST_READS 64

/* The user's own terminal has echoed the input, and will turn newlines into line breaks. */
static int open_terminal(int *program_end) {
    struct termios settings;
    int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    if (terminal < 0 || unlockpt(terminal) != 0 ||
        (*program_end = open(ptsname(terminal), O_RDWR | O_NOCTTY | O_CLOEXEC)) < 0 ||
        tcgetattr(*program_end, &settings) != 0)
        return -1;
    settings.c_lflag &= ~(tcflag_t)ECHO;
    settings.c_lflag |= NOFLSH;
    settings.c_oflag &= ~(tcflag_t)OPOST;
    return tcsetattr(*program_end, TCSANOW, &settings) == 0 ? terminal : -1;
}

static void take_terminal(void *terminal) {
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    setsid();
    ioctl(*(int *)terminal, TIOCSCTTY, 0);
}

bool job_start(struct job *job, struct agent *agent, const char *program, char **words,
               struct spool *spool) {
    char path[PATH_MAX + 64];
    int input[2], output[2], errors[2], program_end = -1;
    *job = (struct job){
        .agent = agent, .status = -1, .terminal = open_terminal(&program_end), .spool = spool};
    if (job->terminal < 0 || pipe2(input, O_CLOEXEC) != 0 || pipe2(output, O_CLOEXEC) != 0 ||
        pipe2(errors, O_CLOEXEC) != 0) {
        message("cannot start %s: %s.", program, strerror(errno));
        return false;
    }
    bool reads_terminal = strchr(agent->streams, STREAMS_INPUT_IS_TERMINAL);
    int out = strchr(agent->streams, STREAMS_OUTPUT_IS_TERMINAL) ? program_end : output[1];
    struct process_setup setup = {reads_terminal ? program_end : input[0], out,
                                  strchr(agent->streams, STREAMS_ARE_MERGED) ? out : errors[1],
                                  .prepare = take_terminal, .data = &program_end};
    struct error error;
    char *first_word = words[0];
    snprintf(path, sizeof path, "%s/bin/%s", agent->installation, program);
    words[0] = (char *)agent->name;
    /* This returns once the program has its terminal, so no signal for it is lost. */
    job->pid = process_start_as(path, (const char *const *)words, &setup, &error);
    words[0] = first_word;
    if (job->pid < 0) {
        message("%s", error.text);
        return false;
    }
    /* `program_end` stays open, since a terminal that nobody holds reads as an error. */
    close(input[0]);
    close(output[1]);
    close(errors[1]);
    job->input = reads_terminal ? job->terminal : input[1];
    job->output = output[0];
    job->errors = errors[0];
    const int own_ends[] = {job->terminal, job->input, job->output, job->errors};
    for (size_t i = 0; i < sizeof own_ends / sizeof *own_ends; i++)
        fcntl(own_ends[i], F_SETFL, O_NONBLOCK);
    link_send_number(&agent->link, PACKET_STARTED, job->pid);
    return true;
}

static void end_input(struct job *job) {
    if (job->input == job->terminal)
        write_all(job->terminal, &(char){CEOF}, 1);
    else if (job->input >= 0)
        close(job->input);
    job->input = -1;
}

static void feed_input(struct job *job) {
    ssize_t size = write(job->input, job->unread.data, job->unread.size);
    if (size < 0 && errno == EAGAIN)
        return;
    job->unread.size = size < 0 ? 0 : job->unread.size - (size_t)size;
    if (job->unread.size)
        memmove(job->unread.data, job->unread.data + size, job->unread.size);
    else if (size >= 0)
        link_send(&job->agent->link, PACKET_INPUT_TAKEN, NULL, 0);
}

static bool is_link_full(const struct job *job) {
    return link_backlog(&job->agent->link) >= MAX_BACKLOG;
}

/* Once some output is in the spool the rest follows it, to keep its order. */
static bool must_spool(struct job *job) {
    if (!is_link_full(job))
        job->stalled_since = 0;
    else if (!job->stalled_since)
        job->stalled_since = milliseconds_elapsed();
    bool has_stalled =
        job->stalled_since && milliseconds_elapsed() - job->stalled_since > STALL_MILLISECONDS;
    return job->spool && (job->spool->size || job->agent->link.is_down || has_stalled);
}

static bool pass_output(struct job *job, int *fd, enum packet_kind kind) {
    char chunk[LINK_CHUNK];
    ssize_t size = *fd < 0 ? -1 : read(*fd, chunk, sizeof chunk);
    if (size > 0 && must_spool(job)) {
        spool_add(job->spool, kind, chunk, (size_t)size);
    } else if (size > 0) {
        link_send(&job->agent->link, kind, chunk, (size_t)size);
    } else if (!size && fd != &job->terminal) {
        close(*fd);
        *fd = -1;
    }
    return size > 0;
}

static bool pass_outputs(struct job *job) {
    int moved = pass_output(job, &job->terminal, PACKET_OUTPUT);
    moved += pass_output(job, &job->output, PACKET_OUTPUT);
    return moved + pass_output(job, &job->errors, PACKET_ERRORS);
}

void job_wait(struct job *job) {
    struct link *link = &job->agent->link;
    int status;
    bool is_running = job->status < 0,
         reads = is_running && (must_spool(job) || !is_link_full(job));
    struct pollfd watched[] = {{.fd = job->unread.size ? job->input : -1, .events = POLLOUT},
                               {.fd = reads ? job->terminal : -1, .events = POLLIN},
                               {.fd = reads ? job->output : -1, .events = POLLIN},
                               {.fd = reads ? job->errors : -1, .events = POLLIN}};
    if (job->spool)
        spool_send(job->spool, link);
    link_wait(link, watched, 4, TICK_MILLISECONDS);
    if (watched[0].revents)
        feed_input(job);
    /* A terminal stays open, since a program may take its end as the key that quits. */
    if (link->is_down && job->input != job->terminal && !job->unread.size)
        end_input(job);
    if (reads)
        pass_outputs(job);
    if (!is_running || !process_wait_for(job->pid, 0, &status))
        return;
    job->status = process_shell_status(status);
    for (int i = 0; i < LAST_READS && pass_outputs(job); i++)
        continue;
}

void job_take(struct job *job, struct packet *packet) {
    if (packet->kind == PACKET_INPUT && packet->size) {
        bytes_append(&job->unread, packet->data, packet->size);
    } else if (packet->kind == PACKET_INPUT) {
        end_input(job);
    } else if (packet->kind == PACKET_OUTPUT_CLOSED && job->output >= 0) {
        close(job->output);
        job->output = -1;
    } else if (packet->kind == PACKET_SIGNAL && job->status < 0) {
        int number = atoi(packet_word(packet));
        if (number == SIGINT || number == SIGQUIT)
            ioctl(job->terminal, TIOCSIG, number);
        else
            kill(job->pid, number);
    }
}
