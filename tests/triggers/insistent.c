/* Preloaded into any program, it triggers one capture after another. */
#include "jgfx.h"
#include <pthread.h>
#include <unistd.h>

static void *insist(void *unused) {
    while (usleep(100) == 0)
        jgfx_trigger(0);
    return unused;
}

__attribute__((constructor)) static void start(void) {
    pthread_t thread;
    jgfx_trigger(0);
    pthread_create(&thread, NULL, insist, NULL);
}
