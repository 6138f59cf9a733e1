#include "interposer/common/routes.h"
#include <pthread.h>

/* Keeps a bypass from undoing a reset, even for the moment that one call would take. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
/* A program that compiles many lists resets often, and has few calls to put back each time. */
static uint16_t bypassed[CALL_COUNT];
static size_t bypassed_count;
static bool is_listed[CALL_COUNT];

void routes_reset(uint32_t flags) {
    pthread_mutex_lock(&lock);
    for (size_t i = bypassed_count; i--;) {
        uint16_t id = bypassed[i];
        if (flags && !(call_table[id].flags & flags))
            continue;
        atomic_store_explicit(&dispatch_targets[id], dispatch_wrappers[id], memory_order_release);
        is_listed[id] = false;
        bypassed[i] = bypassed[--bypassed_count];
    }
    pthread_mutex_unlock(&lock);
}

void routes_bypass(const struct call_info *info, api_function target,
                   bool (*is_watched)(const struct call_info *info)) {
    if (pthread_mutex_trylock(&lock) != 0)
        return;
    if (!is_watched(info)) {
        if (!is_listed[info->id])
            bypassed[bypassed_count++] = (uint16_t)info->id;
        is_listed[info->id] = true;
        dispatch_targets[info->id] = target;
        /* glGetError is rerouted without the lock. */
        if (info->id == CALL_glGetError && is_watched(info))
            dispatch_targets[info->id] = dispatch_wrappers[info->id];
    }
    pthread_mutex_unlock(&lock);
}
