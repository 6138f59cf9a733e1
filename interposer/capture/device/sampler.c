/* Runs the sources, and keeps their latest samples until a capture wants them. */
#include "core/base/clock.h"
#include "core/api/gl.h"
#include "interposer/capture/device/device.h"
#include "interposer/capture/device/sources.h"
#include <pthread.h>
#include <signal.h>
#include <stdio.h>

#define HISTORY_SIZE 16384
#define LEAD_IN_US 3000000
#define LAST_ROUND_US 30000

static struct source {
    bool (*sample)(void);
    int64_t started_us, finished_us; /* when its latest round, and its latest whole one, began */
    bool is_running;
} sources[] = {{.sample = sensors_sample_gpu},
               {.sample = sensors_sample_memory},
               {.sample = sensors_sample_temperatures},
               {.sample = sensors_sample_power},
               {.sample = threads_sample}};

/* The lock guards all below and the sources' fields. It is never held while a file is read. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t asked, finished;
static struct sample history[HISTORY_SIZE];
static uint64_t sample_count;
static int64_t asked_us, begun_us, launched_us;
static bool is_capturing, is_stopped;
static const struct channel *watched_channel;
static pid_t started_program;

pid_t sampler_process(void) {
    uint32_t owner = watched_channel->owner_pid, drawing = watched_channel->drawing_pid;
    return owner ? (pid_t)owner : drawing ? (pid_t)drawing : started_program;
}

void sampler_add(struct sample sample) {
    pthread_mutex_lock(&lock);
    sample.time_us = clock_now_us();
    history[sample_count++ % HISTORY_SIZE] = sample;
    pthread_mutex_unlock(&lock);
}

/* Fast at first, for short programs and short captures; slower so that long ones stay small. */
static int64_t interval_us(int64_t now) {
    if (!is_capturing)
        return now - launched_us < 200000 ? 20000 : 200000;
    /* Timing a whole run must cost it next to nothing. */
    if (watched_channel->settings.frame_times)
        return now - begun_us < 600000000 ? 200000 : 1000000;
    return now - begun_us < 2000000 ? 20000 : now - begun_us < 60000000 ? 100000 : 1000000;
}

static bool wait_until(pthread_cond_t *condition, int64_t time_us) {
    struct timespec limit = {time_us / 1000000, time_us % 1000000 * 1000};
    return pthread_cond_timedwait(condition, &lock, &limit) == 0;
}

static void *run_source(void *argument) {
    struct source *source = argument;
    pthread_mutex_lock(&lock);
    while (source->is_running && !is_stopped) {
        source->started_us = clock_now_us();
        pthread_mutex_unlock(&lock);
        bool has_more = source->sample();
        pthread_mutex_lock(&lock);
        source->is_running = has_more;
        source->finished_us = source->started_us;
        pthread_cond_signal(&finished);
        /* Counted from the round's end, so that slow sensors are not read without a pause. */
        int64_t now = clock_now_us(), due = now + interval_us(now);
        while (asked_us <= source->started_us && wait_until(&asked, due)) {
        }
    }
    pthread_mutex_unlock(&lock);
    return NULL;
}

void sampler_start(const struct channel *channel, pid_t program) {
    pthread_condattr_t monotonic;
    sigset_t all, old;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&asked, &monotonic);
    pthread_cond_init(&finished, &monotonic);
    watched_channel = channel;
    started_program = program;
    launched_us = clock_now_us();
    /* Signals are for the main thread. */
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &old);
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        pthread_t thread;
        sources[i].is_running = pthread_create(&thread, NULL, run_source, &sources[i]) == 0;
        if (sources[i].is_running)
            pthread_detach(thread);
    }
    pthread_mutex_unlock(&lock);
    pthread_sigmask(SIG_SETMASK, &old, NULL);
}

void sampler_stop(void) {
    pthread_mutex_lock(&lock);
    is_stopped = true;
    pthread_mutex_unlock(&lock);
}

static void ask_for_round(void) {
    asked_us = clock_now_us();
    pthread_cond_broadcast(&asked);
}

static uint64_t oldest_sample(void) {
    return sample_count > HISTORY_SIZE ? sample_count - HISTORY_SIZE : 0;
}

uint64_t sampler_begin(int64_t frames_us) {
    pthread_mutex_lock(&lock);
    ask_for_round();
    is_capturing = true;
    begun_us = asked_us;
    uint64_t first = sample_count;
    while (first > oldest_sample() &&
           history[(first - 1) % HISTORY_SIZE].time_us >= frames_us - LEAD_IN_US)
        first--;
    pthread_mutex_unlock(&lock);
    return first;
}

void sampler_end(void) {
    pthread_mutex_lock(&lock);
    ask_for_round();
    is_capturing = false;
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        const struct source *source = &sources[i];
        bool is_stuck = source->started_us != source->finished_us &&
                        asked_us - source->started_us > LAST_ROUND_US;
        while (source->is_running && !is_stuck && source->finished_us < asked_us &&
               wait_until(&finished, asked_us + LAST_ROUND_US)) {
        }
    }
    pthread_mutex_unlock(&lock);
}

void sampler_store(struct writer *writer, uint64_t *next) {
    pid_t process = sampler_process();
    pthread_mutex_lock(&lock);
    for (*next = *next > oldest_sample() ? *next : oldest_sample(); *next < sample_count; ++*next) {
        const struct sample *sample = &history[*next % HISTORY_SIZE];
        char text[128];
        snprintf(text, sizeof text, "%lld %s %lld %d %s", (long long)sample->time_us, sample->kind,
                 (long long)sample->value, sample->thread, sample->label);
        if (!sample->process || sample->process == process)
            writer_add_fact(writer, "sample", text);
    }
    pthread_mutex_unlock(&lock);
}
