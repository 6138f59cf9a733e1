/* Sends a run's captures one by one as they are finished,
 * and removes each once it has been kept. */
#pragma once
#include "core/remote/link.h"
#include <limits.h>
#include <sys/types.h>

struct delivery {
    struct link *link;
    int folder, list; /* of the captures, and of those that are finished */
    off_t listed;     /* how much of the list has been dealt with */
    int file;         /* on its way, or -1 */
    char entry[NAME_MAX + 2];
    bool is_sent, has_failed;
    unsigned delivered;
};

void delivery_init(struct delivery *delivery, struct link *link, int folder, int list);
/* False if there is nothing to do now. Once the run `has_ended`, unfinished files go too. */
bool delivery_continue(struct delivery *delivery, bool has_ended);
/* Takes the answer about a file, and ignores other packets. */
void delivery_take(struct delivery *delivery, const struct packet *packet);
/* Whether any capture is still in the folder. */
bool delivery_has_more(const struct delivery *delivery);
