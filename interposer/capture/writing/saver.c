#include "interposer/capture/writing/saver.h"
#include "core/base/message.h"
#include "core/format/container.h"
#include "interposer/capture/writing/segments_file.h"
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

/* A program that triggers faster than files can be written has to wait. */
#define MAX_SAVES 8

struct save {
    struct save *next;
    struct channel *channel;
    enum trigger trigger;
    char ending[96];
    struct segments_copy copy;
    struct recording recording;
    pthread_t thread;
    bool has_thread, is_whole;
    _Atomic bool is_written;
    struct channel *facts; /* the channel as it was at the trigger, without its ring */
};

static void *write_file(void *data) {
    struct save *save = data;
    save->is_whole = segments_save(&save->copy, &save->recording, save->trigger,
                                   *save->ending ? save->ending : NULL);
    container_end_thread();
    save->is_written = true;
    channel_ring_doorbell(save->channel);
    return NULL;
}

static void start(struct save *save) {
    save->has_thread = pthread_create(&save->thread, NULL, write_file, save) == 0;
    if (!save->has_thread)
        write_file(save);
}

static bool await_oldest(void *data) {
    struct saver *saver = data;
    struct save *save = saver->oldest;
    if (!save)
        return false;
    if (save->has_thread)
        pthread_join(save->thread, NULL);
    *(save->is_whole ? &saver->has_saved : &saver->has_lost) = true;
    segments_release_copy(saver->segments, &save->copy);
    saver->oldest = save->next;
    saver->count--;
    free(save->facts);
    free(save);
    if (saver->oldest)
        start(saver->oldest);
    return true;
}

void saver_init(struct saver *saver, struct segments *segments, struct channel *channel) {
    *saver = (struct saver){segments, channel, .oldest = NULL};
    segments->await_saved = await_oldest;
    segments->saver = saver;
}

void saver_add(struct saver *saver, enum trigger trigger, const char *ending) {
    if (saver->count == MAX_SAVES)
        await_oldest(saver);
    struct save *save = calloc(1, sizeof *save), **last = &saver->oldest;
    if (!save || !(save->facts = malloc(sizeof *save->facts))) {
        free(save);
        message("there is no memory to save the frames with.");
        saver->has_lost = true;
        return;
    }
    memcpy(save->facts, saver->channel, offsetof(struct channel, ring));
    save->channel = saver->channel;
    save->trigger = trigger;
    snprintf(save->ending, sizeof save->ending, "%s", ending ? ending : "");
    save->recording = (struct recording){saver->segments->store.options, save->facts,
                                         .has_every_core = ending != NULL};
    segments_copy(saver->segments, &save->copy);
    while (*last)
        last = &(*last)->next;
    *last = save;
    saver->count++;
    if (save == saver->oldest)
        start(save);
}

void saver_poll(struct saver *saver) {
    while (saver->oldest && saver->oldest->is_written)
        await_oldest(saver);
}

void saver_await_all(struct saver *saver) {
    while (await_oldest(saver)) {
    }
}
