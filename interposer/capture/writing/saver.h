/* Writes the files of --last on a thread of their own, one after another, so that the program goes
 * on meanwhile. These are for the main thread. */
#pragma once
#include "interposer/capture/writing/segments.h"

struct saver {
    struct segments *segments;
    struct channel *channel;
    struct save *oldest; /* the one being written, which leads to those that wait */
    int count;
    bool has_saved, has_lost;
};

void saver_init(struct saver *saver, struct segments *segments, struct channel *channel);
/* Saves the frames that are kept now. `ending` is as for recording_close. */
void saver_add(struct saver *saver, enum trigger trigger, const char *ending);
/* Takes note of what has been written. The doorbell rings when there is any. */
void saver_poll(struct saver *saver);
void saver_await_all(struct saver *saver);
