/* The files that a command writes at the far end, and that come back from there. */
#pragma once
#include "core/remote/client.h"
#include "replay/cli/command.h"

struct outputs {
    char folder[32]; /* theirs at the far end; empty if there are none */
    json_t *paths;   /* here, by their names in that folder */
    FILE *arriving;
    bool has_failed;
};

/* Takes "output" and "sheet_path" from the request, and puts the far end's paths in their place.
 * Fails if one cannot be written here. */
bool outputs_init(struct outputs *outputs, json_t *request, struct error *error);
void outputs_finish(struct outputs *outputs);
/* Takes the packets of a file, and ignores others. Says why if it fails. */
void outputs_take(struct outputs *outputs, struct client *client, struct packet *packet);
