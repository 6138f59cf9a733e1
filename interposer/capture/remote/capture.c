#include "core/base/message.h"
#include "core/remote/quote.h"
#include "interposer/capture/remote/arrival.h"
#include "interposer/capture/remote/remote.h"
#include "interposer/capture/trigger.h"
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define EXIT_TROUBLE 2

struct capture {
    const struct options *options;
    struct client client;
    struct arrival arrival;
    char run[NAME_MAX + 1];
    int far_pid; /* of the other jgfx-capture; 0 until it has started */
    int status;  /* -1 until the job has ended */
    int interrupts;
    bool holds_trigger;
};

static void add_option(struct bytes *words, struct bytes *owned, const char *option,
                       const char *value) {
    char *word = NULL;
    words->failed |= asprintf(&word, "%s=%s", option, value) < 0;
    words_add(words, word);
    words_add(owned, word);
}

static void add_command_line(struct bytes *words, struct bytes *owned,
                             const struct options *options) {
    const struct remote_options *remote = &options->remote;
    char *const *variables = (char *const *)remote->variables.data;
    /* The agent counts on --cwd coming first. */
    add_option(words, owned, "--cwd", remote->folder ? remote->folder : "");
    if (remote->display)
        add_option(words, owned, "--display", remote->display);
    for (size_t i = 0; i < remote->variables.size / sizeof *variables; i++)
        add_option(words, owned, "--env", variables[i]);
    if (options->output)
        add_option(words, owned, "--output", basename(options->output));
    bytes_append(words, remote->capture_words.data, remote->capture_words.size);
    words_add(words, "--");
    for (char **word = options->command; *word; word++)
        words_add(words, *word);
}

/* The run is named here, so that it can be found again whenever the link drops. */
static void start_job(struct capture *capture) {
    const char *fetch = capture->options->remote.fetch;
    struct bytes words = {0}, owned = {0};
    char date[32];
    strftime(date, sizeof date, "%Y%m%d-%H%M%S", localtime(&(time_t){time(NULL)}));
    words_add(&words, capture->run);
    if (fetch) {
        snprintf(capture->run, sizeof capture->run, "%s", fetch);
    } else {
        snprintf(capture->run, sizeof capture->run, "%s-%d", date, (int)getpid());
        add_command_line(&words, &owned, capture->options);
    }
    client_start_job(&capture->client, fetch ? PACKET_FETCH_JOB : PACKET_CAPTURE_JOB, &words);
    for (size_t i = 0; i < owned.size / sizeof(char *); i++)
        free(((char **)owned.data)[i]);
    bytes_finish(&owned);
}

static void take_packet(struct capture *capture, struct packet *packet) {
    const struct options *options = capture->options;
    arrival_take(&capture->arrival, &capture->client, packet);
    if (packet->kind == PACKET_EXIT)
        capture->status = atoi(packet_word(packet)) & 0xff;
    if (packet->kind != PACKET_STARTED)
        return;
    capture->far_pid = atoi(packet_word(packet));
    capture->client.passes_input = !options->remote.fetch;
    if (options->settings.repeats || options->settings.last_frames)
        message("to trigger from this machine, %srun: jgfx-capture --trigger %d",
                options->settings.repeats ? "press Enter or " : "", (int)getpid());
}

/* False at the third Ctrl-C, which is the way out when the far end does not answer. */
static bool take_signal(struct capture *capture, int number) {
    capture->holds_trigger |= number == SIGUSR1;
    capture->interrupts += number == SIGINT;
    if (number == SIGINT && capture->interrupts == 2) {
        message("asking again, with SIGTERM. Another Ctrl-C stops waiting for %s.",
                capture->client.host);
        number = SIGTERM;
    }
    if (number && number != SIGUSR1)
        link_send_number(&capture->client.link, PACKET_SIGNAL, number);
    return capture->interrupts < 3;
}

static void follow(struct capture *capture) {
    struct client *client = &capture->client;
    do {
        for (struct packet packet; capture->status < 0 && client_receive(client, &packet);)
            take_packet(capture, &packet);
        /* Until it has said that it is waiting, SIGUSR1 would end the other jgfx-capture. */
        if (capture->holds_trigger &&
            (client->has_printed || !capture->options->settings.repeats)) {
            link_send_number(&client->link, PACKET_SIGNAL, SIGUSR1);
            capture->holds_trigger = false;
        }
    } while (capture->status < 0 && !client->link.is_down &&
             take_signal(capture, client_wait(client)));
}

static void say_how_to_fetch(const struct capture *capture, const char *when) {
    const struct options *options = capture->options;
    struct bytes command = {0};
    quote_append(&command, "jgfx-capture --on", options->remote.host);
    quote_append(&command, "--fetch", capture->run);
    if (options->output && !options->settings.repeats && !capture->arrival.has_failed &&
        !capture->arrival.kept)
        quote_append(&command, "--output", options->output);
    message("what has not been fetched stays on %s, in %s/runs/%s/captures. %s, run: %s",
            options->remote.host, capture->client.cache, capture->run, when,
            command.failed ? "" : (const char *)command.data);
    bytes_finish(&command);
}

static void say_how_to_stop(const struct capture *capture, const char *what_happened) {
    if (capture->far_pid)
        message("%s To stop the program: ssh %s kill %d", what_happened, capture->client.host,
                capture->far_pid);
    else
        message("%s", what_happened);
}

static bool may_lack_display(const struct capture *capture) {
    const struct remote_options *remote = &capture->options->remote;
    char *const *variables = (char *const *)remote->variables.data;
    for (size_t i = 0; i < remote->variables.size / sizeof *variables; i++) {
        if (strstr(variables[i], "DISPLAY="))
            return false;
    }
    return !remote->display && capture->status && !capture->arrival.kept &&
           capture->client.has_mentioned_display;
}

static int conclude(const struct capture *capture) {
    char text[512];
    if (capture->status < 0) {
        snprintf(text, sizeof text, "%s %s; the capture goes on there.",
                 capture->interrupts < 3 ? "lost the link to" : "stopped waiting for",
                 capture->client.host);
        say_how_to_stop(capture, text);
        say_how_to_fetch(capture, "To fetch it");
        return capture->interrupts < 3 ? EXIT_TROUBLE : 128 + SIGINT;
    }
    if (capture->arrival.has_failed) {
        say_how_to_fetch(capture, "From a folder that has room");
        return capture->status ? capture->status : 1;
    }
    if (capture->options->remote.fetch && capture->far_pid)
        say_how_to_stop(capture, "the run goes on; fetch again for its output and later captures.");
    else if (capture->options->remote.fetch && capture->status == 1)
        message("run %s left no capture to fetch.", capture->run);
    else if (may_lack_display(capture))
        message("a login through ssh has no display. If the program needs one, add --display :0.");
    return capture->status;
}

int remote_capture(const struct options *options) {
    static struct capture capture;
    capture = (struct capture){.options = options, .arrival.options = options, .status = -1};
    if (!options->remote.fetch && !output_check(options))
        return EXIT_TROUBLE;
    if (options->settings.frames_per_trigger)
        trigger_listen();
    struct error error = {""};
    int status = client_connect(&capture.client, options->remote.host, &error);
    if (error_is_set(&error))
        message("%s", error.text);
    if (status)
        return status;
    start_job(&capture);
    follow(&capture);
    arrival_finish(&capture.arrival);
    client_finish(&capture.client);
    return conclude(&capture);
}
