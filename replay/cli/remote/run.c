#include "replay/cli/remote/run.h"
#include "core/base/hash.h"
#include "core/base/message.h"
#include "core/base/text.h"
#include "core/remote/bundle.h"
#include "core/remote/client.h"
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#define STILL_RUNNING (-1)

struct replay {
    const struct command *command;
    struct client client;
    const char *path;
    int file;
    long long size;
    char key[CONTENT_KEY_SIZE];
    bool is_wanted, is_sent;
};

/* A file that is not a capture is refused here, before anyone is asked for a password. */
static bool open_capture(struct replay *replay) {
    struct workspace workspace = {0};
    const char *name = basename(replay->path);
    uint64_t hash = hash_bytes(name, strlen(name), 0);
    if (!(workspace.capture = capture_open_for_times(replay->path, &workspace.error))) {
        message("%s", workspace.error.text);
        return false;
    }
    /* Of a zip only the capture is sent, as the far end may be unable to unpack it. */
    replay->file = fcntl(workspace.capture->fd, F_DUPFD_CLOEXEC, 0);
    workspace_finish(&workspace);
    if (replay->file < 0 || lseek(replay->file, 0, SEEK_SET) != 0 ||
        !hash_file(replay->file, &hash) || (replay->size = lseek(replay->file, 0, SEEK_CUR)) < 0 ||
        lseek(replay->file, 0, SEEK_SET) != 0) {
        message("cannot read %s: %s.", replay->path, strerror(errno));
        return false;
    }
    snprintf(replay->key, sizeof replay->key, "%016" PRIx64, hash);
    return true;
}

/* `texts` keeps what the words point into. */
static void add_option(struct bytes *words, const char *flag, const json_t *value, json_t *texts) {
    const json_t *item;
    size_t index;
    json_array_foreach(value, index, item) add_option(words, flag, item, texts);
    if (json_is_array(value))
        return;
    struct bytes word = {0};
    if (json_is_integer(value))
        text_append(&word, "%s=%lld", flag, (long long)json_integer_value(value));
    else if (json_is_string(value))
        text_append(&word, "%s=%s", flag, json_string_value(value));
    else
        text_append(&word, "%s", flag);
    json_t *text = json_string_nocheck(text_of(&word));
    words->failed |= word.failed || json_array_append_new(texts, text) != 0;
    words_add(words, words->failed ? "" : json_string_value(text));
    bytes_finish(&word);
}

static void start_job(struct replay *replay, json_t *request) {
    const char *name = basename(replay->path);
    struct bytes words = {0};
    json_t *texts = json_array();
    words_add(&words, replay->key);
    words_add(&words, name);
    words_add(&words, replay->command->name);
    for (const struct option_row *option = replay->command->options; option->flag; option++) {
        const json_t *value = json_object_get(request, option->field);
        if (value && *option->flag == '-' && strcmp(option->field, "on") != 0)
            add_option(&words, option->flag, value, texts);
    }
    words_add(&words, "--");
    words_add(&words, name);
    client_start_job(&replay->client, PACKET_REPLAY_JOB, &words);
    json_decref(texts);
}

static int take_packet(struct replay *replay, struct packet *packet) {
    struct client *client = &replay->client;
    if (packet->kind == PACKET_FILE_WANTED) {
        replay->is_wanted = true;
        meter_begin(&client->meter, replay->size, "sending %s to %s", replay->path, client->host);
    } else if (packet->kind == PACKET_STARTED) {
        meter_hide(&client->meter);
        client->passes_input = replay->command == &serve_command;
    } else if (packet->kind == PACKET_EXIT) {
        int status = atoi(packet_word(packet)) & 0xff;
        if (status > 128)
            message("the replay on %s was killed by signal %d (%s).", client->host, status - 128,
                    strsignal(status - 128));
        return status;
    }
    return STILL_RUNNING;
}

static int follow(struct replay *replay) {
    struct client *client = &replay->client;
    int status = STILL_RUNNING;
    for (struct packet packet;;) {
        while (status == STILL_RUNNING && client_receive(client, &packet))
            status = take_packet(replay, &packet);
        long long sent = replay->is_wanted
                             ? link_send_file_data(&client->link, replay->file, &replay->is_sent)
                             : 0;
        if (sent < 0 || client->output_error || status != STILL_RUNNING || client->link.is_down)
            meter_hide(&client->meter);
        if (sent < 0) {
            message("cannot read %s: %s.", replay->path, strerror(errno));
        } else if (client->output_error == EPIPE) {
            return 128 + SIGPIPE;
        } else if (client->output_error) {
            message("cannot write the output: %s.", strerror(client->output_error));
        } else if (status != STILL_RUNNING) {
            return status;
        } else if (client->link.is_down) {
            message("lost the link to %s. Try again when it is back.", client->host);
        } else {
            meter_add(&client->meter, sent);
            int number = client_wait(client);
            if (!number)
                continue;
            return 128 + number;
        }
        return EXIT_TROUBLE;
    }
}

/* Such a file would be written at the far end, and never seen. */
static bool asks_for_files(const struct command *command, const json_t *request) {
    for (const struct option_row *option = command->options; option->flag; option++) {
        if (option->value && json_object_get(request, option->field) &&
            (strstr(option->value, "FILE") || strstr(option->value, "FOLDER"))) {
            message(
                "%s does not work with --on, which brings back no files. Leave out one of them.",
                option->flag);
            return true;
        }
    }
    return false;
}

enum exit_code remote_run(const struct command *command, const char *path, json_t *request) {
    struct replay replay = {.command = command, .path = path, .file = -1};
    struct error error = {""};
    int status = !asks_for_files(command, request) && open_capture(&replay)
                     ? client_connect(&replay.client, field_text(request, "on"), &error)
                     : EXIT_TROUBLE;
    if (error_is_set(&error))
        command_fail(&error);
    if (!status) {
        start_job(&replay, request);
        status = follow(&replay);
        client_finish(&replay.client);
    }
    if (replay.file >= 0)
        close(replay.file);
    return (enum exit_code)status;
}
