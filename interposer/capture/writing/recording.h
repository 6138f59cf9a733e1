/* One capture file, from its first fact to its announcement. A run with --wait makes many. */
#pragma once
#include "interposer/capture/device/history.h"
#include "interposer/capture/output.h"
#include "core/format/writer.h"

struct recording {
    const struct options *options;
    const struct channel *channel;
    struct output output;
    struct writer writer;
    struct frame_list frames;
    enum frame_end frame_end;
    uint64_t next_sample;
    struct history_place history;
    int64_t flushed_us;
    bool has_every_core; /* else one is left to the program */
    bool is_open, has_begun, tells_ending, is_concluded;
};

/* Makes the file and describes the run. Says why if it fails. */
bool recording_open(struct recording *recording);
/* The same under a new name in another folder, and without a word if it fails. */
bool recording_open_spare(struct recording *recording, const char *folder);
/* Empties the file, back to how it was opened. False if it is a pipe or a device. */
bool recording_start_again(struct recording *recording);
/* The program has reached the frames. `body` is that of RECORD_BEGIN. */
void recording_begin(struct recording *recording, struct cursor body);
/* In place of that, for `frames` that were recorded from `began_us` on. */
void recording_describe(struct recording *recording, enum trigger trigger, int64_t began_us);
/* Call it often: what has arrived then reaches the disk within a quarter of a second. */
void recording_flush_if_due(struct recording *recording);
/* These do parts of recording_close early: the facts about `ending`, and all that it writes. */
void recording_describe_ending(struct recording *recording, const char *ending);
void recording_conclude(struct recording *recording, const char *ending);
/* `ending` says why the frames were cut short, and is NULL if they were not. Announces the file,
 * and returns whether all of it was written. */
bool recording_close(struct recording *recording, const char *ending);
void recording_discard(struct recording *recording);
