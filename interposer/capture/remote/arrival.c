#include "interposer/capture/remote/arrival.h"
#include "core/base/message.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void arrival_finish(struct arrival *arrival) {
    if (arrival->is_open)
        output_discard(&arrival->output);
    arrival->is_open = false;
}

static void refuse(struct arrival *arrival, struct client *client) {
    arrival_finish(arrival);
    arrival->has_failed = true;
    link_send(&client->link, PACKET_FILE_REFUSED, NULL, 0);
}

/* --fetch has no program or frames to make a name from, so it goes by the far end's. */
static bool open_fetched(struct arrival *arrival, const char *far_name) {
    const char *chosen = arrival->options->output, *name = chosen ? chosen : basename(far_name);
    char path[PATH_MAX];
    struct stat older;
    size_t length = strlen(name);
    length -= length >= 5 && strcmp(name + length - 5, ".jgfx") == 0 ? 5 : 0;
    snprintf(path, sizeof path, "%s%s", name, chosen || name[length] ? "" : ".jgfx");
    for (unsigned number = 2; (!chosen || arrival->kept) && lstat(path, &older) == 0; number++)
        snprintf(path, sizeof path, "%.*s-%u.jgfx", (int)length, name, number);
    return output_open(&arrival->output, &(struct options){.output = path});
}

static const char *final_path(const struct arrival *arrival) {
    const struct output *output = &arrival->output;
    return arrival->is_whole && output->replaces[0] ? output->replaces : output->path;
}

static void begin(struct arrival *arrival, struct client *client, struct packet *packet) {
    const char *entry = packet_word(packet);
    arrival_finish(arrival);
    arrival->is_whole = *entry == SAVED_WHOLE;
    arrival->is_open = arrival->options->remote.fetch
                           ? open_fetched(arrival, entry + (*entry != '\0'))
                           : output_open(&arrival->output, arrival->options);
    if (arrival->is_open)
        meter_begin(&client->meter, strtoll(packet_word(packet), NULL, 10), "fetching %s from %s",
                    final_path(arrival), client->host);
    else
        refuse(arrival, client);
}

/* The far end removes its file once this one is kept, so this one must be on the disk. */
static bool keep(struct arrival *arrival) {
    struct output *output = &arrival->output;
    if (fsync(output->fd) != 0 && errno != EINVAL && errno != EROFS)
        return false;
    arrival->is_open = false;
    return output_keep(output, arrival->is_whole);
}

static void take_data(struct arrival *arrival, struct client *client, const struct packet *packet) {
    const struct output *output = &arrival->output;
    if (packet->size && write_all(output->fd, packet->data, packet->size)) {
        meter_add(&client->meter, (long long)packet->size);
        return;
    }
    bool is_kept = !packet->size && keep(arrival);
    const char *cause = strerror(errno);
    meter_hide(&client->meter);
    if (!is_kept) {
        message("cannot write %s: %s.", output->path, cause);
        refuse(arrival, client);
        return;
    }
    arrival->kept++;
    link_send(&client->link, PACKET_FILE_KEPT, NULL, 0);
    message("fetched %s from %s (%s).", output->path, client->host,
            meter_size(client->meter.done).text);
    if (output->replaces[0] && strcmp(output->replaces, output->path) != 0)
        message("the older %s was kept.", output->replaces);
}

void arrival_take(struct arrival *arrival, struct client *client, struct packet *packet) {
    if (packet->kind == PACKET_FILE)
        begin(arrival, client, packet);
    else if (packet->kind == PACKET_FILE_DATA && arrival->is_open)
        take_data(arrival, client, packet);
}
