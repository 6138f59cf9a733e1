/* What would cost too much for every draw or frame, and so is asked of the server for a few. */
#pragma once
#include "core/protocol/server.h"
#include "replay/file/capture.h"

struct extras {
    struct server *server;
    struct error *error; /* of the latest failure */
    json_t *facts;
    struct bytes *records;
    int picture_size;     /* over 0 */
    json_int_t last_call; /* that can be replayed */
};

/* close_ups.c: every attachment of the draws that the author marked, and their true values. */

/* Those draws, the selected one first, each as an object with its "frame" and "call". */
json_t *close_ups_choose(const struct capture *capture, const json_t *facts);
/* Fills in those of "close_ups" that can be replayed. */
void close_ups_gather(const struct extras *extras);

/* differences.c: adds to the frames of "check" where their replay differs from the device. */
void differences_gather(const struct extras *extras);
