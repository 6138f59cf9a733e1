#include "core/base/message.h"
#include "core/remote/agent/agent.h"
#include "core/remote/agent/cache.h"
#include "core/remote/bundle.h"
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define INSTALLATIONS_KEPT 3

/* The words outlive the packet, and the job. */
static char **copy_words(struct packet *packet) {
    static struct bytes text, words;
    bytes_append(&text, packet->data, packet->size);
    struct packet copy = {packet->kind, (const char *)text.data, text.size};
    while (copy.size) {
        const char *word = packet_word(&copy);
        bytes_append(&words, (const void *)&word, sizeof word);
    }
    bool has_enough = words.size >= 3 * sizeof(char *);
    bytes_append(&words, (const void *)&(char *){NULL}, sizeof(char *));
    return has_enough && !words.failed ? (char **)words.data : NULL;
}

static int run_job(struct agent *agent) {
    struct packet job;
    while (!link_receive(&agent->link, &job)) {
        if (agent->link.is_down)
            return EXIT_TROUBLE;
        link_wait(&agent->link, NULL, 0, -1);
    }
    char **words = copy_words(&job);
    if (!words)
        return EXIT_TROUBLE;
    agent->name = program_invocation_short_name = words[0];
    agent->streams = words[1];
    agent->words = words + 2;
    return job.kind == PACKET_CAPTURE_JOB ? agent_capture(agent)
           : job.kind == PACKET_FETCH_JOB ? agent_fetch(agent)
                                          : agent_replay(agent);
}

int main(int argc, char **argv) {
    static struct agent agent;
    setvbuf(stderr, NULL, _IOLBF, 0);
    if (argc != 2 || !realpath(argv[1], agent.cache)) {
        message("this is the far end of --on, and is not run by hand. See jgfx-capture --help.");
        return EXIT_TROUBLE;
    }
    /* A capture goes on when the link has gone. */
    signal(SIGHUP, SIG_IGN);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGCHLD, SIG_DFL);
    find_installation(agent.installation, 2);
    cache_use(agent.installation, INSTALLATIONS_KEPT);
    link_init(&agent.link, STDIN_FILENO, STDOUT_FILENO);
    link_send_words(&agent.link, PACKET_HELLO, (const char *[]){LINK_VERSION, agent.cache, NULL});
    link_send_number(&agent.link, PACKET_EXIT, run_job(&agent));
    while (link_backlog(&agent.link) && !agent.link.is_down)
        link_wait(&agent.link, NULL, 0, -1);
    return 0;
}
