#include "interposer/capture/writing/heap.h"
#include <malloc.h>
#include <pthread.h>
#include <stdbool.h>
#include <sys/mman.h>
#include <unistd.h>

#define STEP (32 << 20)
#define LARGE_PAGE ((uintptr_t)2 << 20)
/* MADV_POPULATE_WRITE. Kernels before 5.14 refuse it, and then pages are taken as they are used. */
#define POPULATE 23

void heap_init(void) {
    mallopt(M_MMAP_THRESHOLD, STEP / 2);
    mallopt(M_TOP_PAD, STEP);
    mallopt(M_TRIM_THRESHOLD, 8 * STEP);
}

/* Downwards, so that it meets the main thread, which fills the step from its start. */
static void *take_pages(void *end) {
    for (uintptr_t at = (uintptr_t)end; at > (uintptr_t)end - STEP; at -= LARGE_PAGE) {
        if (madvise((void *)(at - LARGE_PAGE), LARGE_PAGE, POPULATE) != 0)
            break;
    }
    return NULL;
}

void heap_follow(uint64_t held, uint64_t limit) {
    static uintptr_t known_end;
    uintptr_t end = (uintptr_t)sbrk(0) & -(uintptr_t)getpagesize(), start = known_end;
    known_end = end;
    if (!start || end <= start)
        return;
    madvise((void *)start, end - start, MADV_HUGEPAGE);
    pthread_t thread;
    bool is_growing = held >= STEP / 2 && held + STEP <= limit;
    if (is_growing && pthread_create(&thread, NULL, take_pages, (void *)(end & -LARGE_PAGE)) == 0)
        pthread_detach(thread);
}
