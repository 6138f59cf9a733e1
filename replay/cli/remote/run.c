#include "replay/cli/remote/run.h"
#include "core/base/hash.h"
#include "core/base/message.h"
#include "core/base/same_file.h"
#include "core/base/text.h"
#include "core/remote/bundle.h"
#include "replay/cli/remote/outputs.h"
#include "replay/cli/remote/paths.h"
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#define STILL_RUNNING (-1)

#define MAX_COPIES 2

struct copy {
    const char *path;
    int file;
    long long size;
    char key[CONTENT_KEY_SIZE];
    bool is_sent;
};

struct replay {
    const struct command *command;
    struct client client;
    struct copy copies[MAX_COPIES], *wanted;
    int copy_count;
    struct outputs outputs;
    json_t *paths;     /* the user's, by those that stand for them at the far end */
    struct bytes said; /* the output, held back if there are any */
    bool takes_interruption, was_interrupted, has_ended;
};

/* A file that is not a capture is refused here, before anyone is asked for a password. */
static bool open_copy(struct replay *replay, const char *path, struct error *error) {
    struct workspace workspace = {0};
    const char *name = basename(path);
    uint64_t hash = hash_bytes(name, strlen(name), 0);
    if (!(workspace.capture = capture_open_for_times(path, &workspace.error)))
        return error_set(error, "%s", workspace.error.text);
    struct copy *copy = &replay->copies[replay->copy_count++];
    /* Of a zip only the capture is sent, as the far end may be unable to unpack it. */
    *copy = (struct copy){path, .file = fcntl(workspace.capture->fd, F_DUPFD_CLOEXEC, 0)};
    workspace_finish(&workspace);
    if (copy->file < 0 || lseek(copy->file, 0, SEEK_SET) != 0 || !hash_file(copy->file, &hash) ||
        (copy->size = lseek(copy->file, 0, SEEK_CUR)) < 0 || lseek(copy->file, 0, SEEK_SET) != 0)
        return error_set(error, "cannot read %s: %s.", path, strerror(errno));
    snprintf(copy->key, sizeof copy->key, "%016" PRIx64, hash);
    return true;
}

/* `texts` keeps what the words point into. Takes the text. */
static void add_word(struct bytes *words, struct bytes *word, json_t *texts) {
    json_t *text = json_string_nocheck(text_of(word));
    words->failed |= word->failed || json_array_append_new(texts, text) != 0;
    words_add(words, words->failed ? "" : json_string_value(text));
    bytes_finish(word);
}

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
    add_word(words, &word, texts);
}

/* Two captures may have one name, so each of them is named with its folder. */
static void add_captures(struct replay *replay, struct bytes *words, json_t *texts) {
    for (const struct copy *copy = replay->copies; copy < replay->copies + replay->copy_count;
         copy++) {
        const char *name = basename(copy->path);
        struct bytes word = {0};
        if (replay->copy_count > 1) {
            text_append(&word, "../%s/", copy->key);
            json_object_set_new(replay->paths, text_of(&word),
                                json_stringn_nocheck(copy->path, (size_t)(name - copy->path)));
        }
        text_append(&word, "%s", name);
        add_word(words, &word, texts);
    }
}

static void start_job(struct replay *replay, json_t *request) {
    struct bytes words = {0};
    json_t *texts = json_array(), *path;
    const char *field;
    char count[16];
    snprintf(count, sizeof count, "%d", replay->copy_count);
    words_add(&words, count);
    for (int i = 0; i < replay->copy_count; i++) {
        words_add(&words, replay->copies[i].key);
        words_add(&words, basename(replay->copies[i].path));
    }
    words_add(&words, replay->outputs.folder);
    words_add(&words, replay->command->name);
    for (const struct option_row *option = replay->command->options; option->flag; option++) {
        const json_t *value = option->field ? json_object_get(request, option->field) : NULL;
        if (value && *option->flag == '-' && strcmp(option->flag, "--on") != 0)
            add_option(&words, option->flag, value, texts);
    }
    words_add(&words, "--");
    add_captures(replay, &words, texts);
    json_object_foreach(replay->outputs.paths, field, path)
        json_object_set(replay->paths, field_text(request, field), path);
    replay->client.kept_output = json_object_size(replay->paths) ? &replay->said : NULL;
    client_start_job(&replay->client, PACKET_REPLAY_JOB, &words);
    json_decref(texts);
}

static int take_packet(struct replay *replay, struct packet *packet) {
    struct client *client = &replay->client;
    outputs_take(&replay->outputs, client, packet);
    if (packet->kind == PACKET_FILE_WANTED && replay->copy_count) {
        struct copy *copy = replay->wanted =
            &replay->copies[(unsigned)atoi(packet_word(packet)) % (unsigned)replay->copy_count];
        meter_begin(&client->meter, copy->size, "sending %s to %s", copy->path, client->host);
    } else if (packet->kind == PACKET_STARTED) {
        meter_hide(&client->meter);
        client->passes_input = replay->command == &serve_command;
        /* It then writes the best that it has found. */
        replay->takes_interruption = replay->command == &reduce_command;
    } else if (packet->kind == PACKET_EXIT) {
        int status = atoi(packet_word(packet)) & 0xff;
        if (status > 128 && !replay->was_interrupted)
            message("the replay on %s was killed by signal %d (%s).", client->host, status - 128,
                    strsignal(status - 128));
        replay->has_ended = true;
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
        struct copy *copy = replay->wanted;
        long long sent = copy ? link_send_file_data(&client->link, copy->file, &copy->is_sent) : 0;
        if (sent < 0 || client->output_error || status != STILL_RUNNING || client->link.is_down)
            meter_hide(&client->meter);
        if (sent < 0) {
            message("cannot read %s: %s.", copy->path, strerror(errno));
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
            if (number &&
                !(number == SIGINT && replay->takes_interruption && !replay->was_interrupted))
                return 128 + number;
            if (number)
                link_send_number(&client->link, PACKET_SIGNAL, number);
            replay->was_interrupted |= number != 0;
            continue;
        }
        return EXIT_TROUBLE;
    }
}

bool remote_forwards(const struct command *command, const json_t *request) {
    /* These choose a name if they are given none. */
    bool writes = word_is_among(command->name, "texture overlay");
    for (const struct option_row *option = command->options; option->flag; option++)
        writes |= option->field && word_is_among(option->field, "output png differences") &&
                  json_object_get(request, option->field);
    return writes;
}

static bool prepare(struct replay *replay, const char *path, json_t *request, struct error *error) {
    const json_t *file;
    if (field_text(request, "symbols"))
        return error_set(error, "--symbols names a folder here, so it does not work with --on. "
                                "Leave out one of them.");
    FOR_EACH (file, path ? NULL : request, "files") {
        if (file_index < MAX_COPIES && !open_copy(replay, json_string_value(file), error))
            return false;
    }
    return (!path || open_copy(replay, path, error)) &&
           outputs_init(&replay->outputs, request, error);
}

enum exit_code remote_run(const struct command *command, const char *path, json_t *request) {
    struct replay replay = {.command = command, .paths = json_object()};
    struct error error = {""};
    const char *host = field_text(request, field_text(request, "on") ? "on" : "host");
    /* A trace that goes down a pipe must not end in a sentence. */
    bool is_piped = is_same_file(field_or_empty(request, "output"), "/dev/stdout") &&
                    !field_is_true(request, "json");
    int status = prepare(&replay, path, request, &error)
                     ? client_connect(&replay.client, host, &error)
                     : EXIT_TROUBLE;
    if (error_is_set(&error))
        command_fail(&error);
    if (!status) {
        start_job(&replay, request);
        status = follow(&replay);
        client_finish(&replay.client);
    }
    if (replay.has_ended && !replay.outputs.has_failed && !is_piped)
        paths_print_replaced(&replay.said, replay.paths, field_is_true(request, "json"));
    for (int i = 0; i < replay.copy_count; i++)
        close(replay.copies[i].file);
    outputs_finish(&replay.outputs);
    json_decref(replay.paths);
    bytes_finish(&replay.said);
    return (enum exit_code)status;
}
