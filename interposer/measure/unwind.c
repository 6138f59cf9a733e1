#include "interposer/measure/unwind.h"
#include <execinfo.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* What a frame pointer points at, on x86-64 and aarch64 alike. */
struct frame_record {
    const struct frame_record *caller;
    void *return_address;
};

static _Thread_local struct {
    bool is_prepared;
    uintptr_t bottom, top;
} stack __attribute__((tls_model("initial-exec")));

/* The first backtrace loads the unwinder, and a thread that is loading a library may be waiting for
 * the session's lock. */
void unwind_prepare(void) {
    pthread_attr_t attributes;
    void *address;
    size_t size;
    if (stack.is_prepared)
        return;
    stack.is_prepared = true;
    backtrace(&address, 1);
    if (pthread_getattr_np(pthread_self(), &attributes) != 0)
        return;
    if (pthread_attr_getstack(&attributes, &address, &size) == 0) {
        stack.bottom = (uintptr_t)address;
        stack.top = stack.bottom + size;
    }
    pthread_attr_destroy(&attributes);
}

/* Reads only the thread's own stack, upwards, since the register may hold anything. */
__attribute__((no_sanitize_address)) static int follow_pointers(const struct frame_record *record,
                                                                void **frames, int room) {
    int count = 0;
    for (uintptr_t lowest = stack.bottom; count < room; record = record->caller) {
        uintptr_t at = (uintptr_t)record;
        if (!stack.top || at < lowest || at > stack.top - sizeof *record || at % sizeof(void *) ||
            !record->return_address)
            break;
        frames[count++] = record->return_address;
        lowest = at + sizeof *record;
    }
    return count;
}

/* backtrace stops at a function without unwind tables, and the compilers of JetPack 3 and 4 give C
 * none. Frame pointers go on from there, if they agree with it that far. */
__attribute__((noinline)) int unwind(void *frames[UNWIND_MAX_FRAMES]) {
    void *followed[UNWIND_MAX_FRAMES];
    int count = backtrace(frames, UNWIND_MAX_FRAMES);
    int followed_count = follow_pointers(__builtin_frame_address(0), followed, UNWIND_MAX_FRAMES);
    /* Only backtrace lists this function, and perhaps a sanitizer's inside it. */
    int first = 0;
    while (followed_count && first < count && frames[first] != followed[0])
        first++;
    count -= first;
    memmove(frames, frames + first, (size_t)count * sizeof *frames);
    if (followed_count <= count || memcmp(frames, followed, (size_t)count * sizeof *frames) != 0)
        return count;
    memcpy(frames, followed, (size_t)followed_count * sizeof *frames);
    return followed_count;
}
