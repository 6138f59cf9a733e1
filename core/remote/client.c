#include "core/remote/client.h"
#include "core/remote/ssh.h"
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <unistd.h>

#define BACKGROUND_MILLISECONDS 200

void client_finish(struct client *client) {
    meter_hide(&client->meter);
    ssh_finish(client->ssh, &client->link);
    close(client->signals);
}

void words_add(struct bytes *words, const char *word) {
    bytes_append(words, (const void *)&word, sizeof word);
}

static void describe_streams(const struct client *client, char letters[5]) {
    struct stat output, errors;
    if (isatty(STDIN_FILENO))
        *letters++ = STREAMS_INPUT_IS_TERMINAL;
    if (!client->kept_output && isatty(STDOUT_FILENO))
        *letters++ = STREAMS_OUTPUT_IS_TERMINAL;
    if (!client->kept_output && fstat(STDOUT_FILENO, &output) == 0 &&
        fstat(STDERR_FILENO, &errors) == 0 && output.st_dev == errors.st_dev &&
        output.st_ino == errors.st_ino)
        *letters++ = STREAMS_ARE_MERGED;
    if (isatty(STDERR_FILENO))
        *letters++ = STREAMS_ERRORS_ARE_TERMINAL;
    *letters = '\0';
}

void client_start_job(struct client *client, enum packet_kind job, struct bytes *words) {
    char name[512], letters[5];
    struct bytes all = {0};
    snprintf(name, sizeof name, "%s on %s", program_invocation_short_name, basename(client->host));
    describe_streams(client, letters);
    words_add(&all, name);
    words_add(&all, letters);
    bytes_append(&all, words->data, words->size);
    words_add(&all, NULL);
    if (all.failed || words->failed)
        client->link.is_down = true;
    else
        link_send_words(&client->link, job, (const char *const *)all.data);
    bytes_finish(&all);
    bytes_finish(words);
}

static bool is_in_background(void) {
    pid_t foreground = tcgetpgrp(STDIN_FILENO);
    return foreground > 0 && foreground != getpgrp();
}

static void pass_input(struct client *client) {
    char chunk[LINK_CHUNK];
    ssize_t size = read(STDIN_FILENO, chunk, sizeof chunk);
    if (size < 0 && (errno == EAGAIN || errno == EINTR || is_in_background()))
        return;
    link_send(&client->link, PACKET_INPUT, chunk, size > 0 ? (size_t)size : 0);
    client->is_input_away = true;
    client->passes_input = size > 0;
}

int client_wait(struct client *client) {
    struct signalfd_siginfo caught;
    bool wants_input = client->passes_input && !client->is_input_away;
    /* What is typed while this runs in the background is the shell's. */
    bool must_hold_off = wants_input && is_in_background();
    struct pollfd watched[] = {
        {.fd = client->signals, .events = POLLIN},
        {.fd = wants_input && !must_hold_off ? STDIN_FILENO : -1, .events = POLLIN}};
    link_wait(&client->link, watched, 2, must_hold_off ? BACKGROUND_MILLISECONDS : -1);
    if (watched[1].revents)
        pass_input(client);
    if (!watched[0].revents || read(client->signals, &caught, sizeof caught) != sizeof caught)
        return 0;
    meter_hide(&client->meter);
    return (int)caught.ssi_signo;
}

static void print(struct client *client, const struct packet *packet) {
    int fd = packet->kind == PACKET_OUTPUT ? STDOUT_FILENO : STDERR_FILENO;
    meter_hide(&client->meter);
    client->has_printed = true;
    client->has_mentioned_display |= memmem(packet->data, packet->size, "isplay", 6) ||
                                     memmem(packet->data, packet->size, "DISPLAY", 7);
    if (write_all(fd, packet->data, packet->size) || fd != STDOUT_FILENO)
        return;
    client->output_error = errno;
    if (errno == EPIPE)
        link_send(&client->link, PACKET_OUTPUT_CLOSED, NULL, 0);
}

bool client_receive(struct client *client, struct packet *packet) {
    while (link_receive(&client->link, packet)) {
        if (packet->kind == PACKET_INPUT_TAKEN) {
            client->is_input_away = false;
        } else if (packet->kind == PACKET_OUTPUT && client->kept_output) {
            bytes_append(client->kept_output, packet->data, packet->size);
        } else if (packet->kind == PACKET_OUTPUT || packet->kind == PACKET_ERRORS) {
            print(client, packet);
        } else {
            return true;
        }
    }
    return false;
}
