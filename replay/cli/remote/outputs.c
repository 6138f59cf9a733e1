#include "replay/cli/remote/outputs.h"
#include "core/base/message.h"
#include "core/base/whole_file.h"
#include <inttypes.h>
#include <time.h>
#include <unistd.h>

bool outputs_init(struct outputs *outputs, json_t *request, struct error *error) {
    static const char *const fields[] = {"output", "sheet_path"};
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    *outputs = (struct outputs){.paths = json_object()};
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        const char *path = field_text(request, fields[i]);
        if (!path)
            continue;
        FILE *file = whole_file_open(path, error);
        if (!file)
            return false;
        whole_file_discard(file);
        /* Other commands may be at work beside the same copy. */
        snprintf(outputs->folder, sizeof outputs->folder, "outputs-%08" PRIx32 "%08" PRIx32,
                 (uint32_t)getpid(), (uint32_t)now.tv_nsec);
        json_object_set(outputs->paths, fields[i], json_object_get(request, fields[i]));
        json_object_set_new(request, fields[i], json_sprintf("%s/%s", outputs->folder, fields[i]));
    }
    return true;
}

void outputs_finish(struct outputs *outputs) {
    if (outputs->arriving)
        whole_file_discard(outputs->arriving);
    json_decref(outputs->paths);
}

static void refuse(struct outputs *outputs, struct client *client, const struct error *error) {
    meter_hide(&client->meter);
    command_fail(error);
    outputs->has_failed = true;
    link_send(&client->link, PACKET_FILE_REFUSED, NULL, 0);
}

/* The far end chooses among the paths that the user gave, and can name no other. */
static void begin(struct outputs *outputs, struct client *client, struct packet *packet) {
    const char *entry = packet_word(packet),
               *path = *entry ? field_text(outputs->paths, entry + 1) : NULL;
    struct error error;
    error_set(&error, "%s sent a file that was not asked for.", client->host);
    if (path && !outputs->arriving && (outputs->arriving = whole_file_open(path, &error)))
        meter_begin(&client->meter, atoll(packet_word(packet)), "fetching %s from %s", path,
                    client->host);
    else
        refuse(outputs, client, &error);
}

void outputs_take(struct outputs *outputs, struct client *client, struct packet *packet) {
    FILE *file = outputs->arriving;
    struct error error;
    if (packet->kind == PACKET_FILE)
        begin(outputs, client, packet);
    if (packet->kind != PACKET_FILE_DATA || !file)
        return;
    if (packet->size) {
        fwrite(packet->data, 1, packet->size, file);
        meter_add(&client->meter, (long long)packet->size);
        return;
    }
    outputs->arriving = NULL;
    if (whole_file_keep(file, &error))
        link_send(&client->link, PACKET_FILE_KEPT, NULL, 0);
    else
        refuse(outputs, client, &error);
}
