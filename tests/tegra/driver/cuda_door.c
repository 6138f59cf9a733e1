/* The functions of cuda/door.h. */
#include "driver.h"
#include "tests/tegra/cuda/door.h"

static void (*_Atomic watcher)(void);

static void watch_gl_work(void (*callback)(void)) {
    watcher = callback;
}

void cuda_before_gl_work(void) {
    if (!watcher)
        return;
    driver_lock();
    watcher();
    driver_unlock();
}

/* A map waits for all earlier GL work, and Mesa lets no other thread flush this one's. */
void cuda_after_gl_work(void) {
    if (watcher)
        mesa.glFinish();
}

EXPORT const struct cuda_door tegra_cuda_door = {driver_lock, driver_unlock, watch_gl_work};
