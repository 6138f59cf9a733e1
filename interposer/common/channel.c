#include "interposer/common/channel.h"
#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <stdio.h>
#include <string.h>
#include <sys/shm.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static void futex_wait(_Atomic uint32_t *word, uint32_t expected, int milliseconds) {
    struct timespec limit = {milliseconds / 1000, milliseconds % 1000 * 1000000L};
    syscall(SYS_futex, word, FUTEX_WAIT, expected, &limit, NULL, 0);
}

static void futex_wake(_Atomic uint32_t *word) {
    syscall(SYS_futex, word, FUTEX_WAKE, INT_MAX, NULL, NULL, 0);
}

void channel_ring_doorbell(struct channel *channel) {
    channel->doorbell++;
    futex_wake(&channel->doorbell);
}

void channel_await_doorbell(struct channel *channel, uint32_t heard, int milliseconds) {
    futex_wait(&channel->doorbell, heard, milliseconds);
}

struct channel *channel_attach(int id) {
    struct shmid_ds segment;
    if (shmctl(id, IPC_STAT, &segment) != 0)
        return NULL;
    errno = EINVAL;
    struct channel *channel = segment.shm_segsz == sizeof *channel ? shmat(id, NULL, 0) : NULL;
    if (!channel || (intptr_t)channel == -1)
        return NULL;
    if (channel->magic == CHANNEL_MAGIC)
        return channel;
    shmdt(channel);
    return NULL;
}

void channel_report_obstacle(struct channel *channel, enum obstacle obstacle, const char *program) {
    const char *name = basename(program);
    for (int i = 0; i < MAX_OBSTACLES; i++) {
        struct obstacle_report *report = &channel->obstacles[i];
        if (!atomic_exchange(&report->is_taken, true)) {
            memcpy(report->program, name, strnlen(name, NAME_MAX));
            report->obstacle = obstacle;
            channel_ring_doorbell(channel);
            return;
        }
        if (strncmp(report->program, name, NAME_MAX) == 0)
            return;
    }
}

/* A killed process that its parent has not collected still takes signals, but has no program. */
bool channel_process_is_alive(uint32_t pid) {
    char path[32], target[1];
    snprintf(path, sizeof path, "/proc/%u/exe", pid);
    return readlink(path, target, sizeof target) >= 0 || errno != ENOENT;
}

void channel_touch_ring(struct channel *channel) {
    /* A write that changes nothing, since another process may be filling it. */
    for (size_t at = 0, page = (size_t)getpagesize(); at < RING_SIZE; at += page)
        atomic_compare_exchange_strong((_Atomic uint8_t *)&channel->ring[at], &(uint8_t){0}, 0);
}

bool channel_write(struct channel *channel, const void *data, size_t size) {
    const uint8_t *next = data;
    while (size && !atomic_load_explicit(&channel->is_abandoned, memory_order_relaxed)) {
        uint32_t written = atomic_load_explicit(&channel->written, memory_order_relaxed);
        uint32_t taken = channel->taken, used = written - taken, start = written % RING_SIZE;
        if (used >= RING_SIZE) {
            if (!channel_process_is_alive(channel->capturer_pid))
                return false;
            channel_ring_doorbell(channel);
            futex_wait(&channel->taken, taken, 100);
            continue;
        }
        uint32_t run = RING_SIZE - (used > start ? used : start);
        /* In steps, so that the capturer can start on a large piece. */
        run = run < DOORBELL_STEP ? run : DOORBELL_STEP;
        run = size < run ? (uint32_t)size : run;
        memcpy(channel->ring + start, next, run);
        channel_commit(channel, run);
        next += run;
        size -= run;
    }
    return !size;
}

size_t channel_peek(struct channel *channel, const uint8_t **data) {
    uint32_t start = channel->taken % RING_SIZE, unread = channel->written - channel->taken;
    *data = channel->ring + start;
    return unread < RING_SIZE - start ? unread : RING_SIZE - start;
}

void channel_release(struct channel *channel, size_t size) {
    channel->taken += (uint32_t)size;
    futex_wake(&channel->taken);
}
