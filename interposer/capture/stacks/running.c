#include "interposer/capture/stacks/running.h"
#include <asm/perf_regs.h>
#include <errno.h>
#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* Together they stay near what a user may lock for this by default. */
#define MAX_TIMERS 7
#define RING_BYTES ((size_t)64 << 10)
#define STACK_BYTES 16384
#define PERIOD_NS 1000000

#define BIT(number) ((uint64_t)1 << (number))
#if defined(__x86_64__)
#define REGISTERS (BIT(PERF_REG_X86_BP) | BIT(PERF_REG_X86_SP) | BIT(PERF_REG_X86_IP))
#else
#define REGISTERS                                                                                  \
    (BIT(PERF_REG_ARM64_X29) | BIT(PERF_REG_ARM64_LR) | BIT(PERF_REG_ARM64_SP) |                   \
     BIT(PERF_REG_ARM64_PC))
#endif

/* A sample with those registers, which come in the order of their numbers. */
struct sample_record {
    struct perf_event_header header;
    uint64_t time, abi, frame_pointer;
#if !defined(__x86_64__)
    uint64_t link;
#endif
    uint64_t stack_pointer, pc, room;
    uint8_t stack[STACK_BYTES];
    uint64_t stack_size;
};

static struct timer {
    pid_t thread;
    int fd;
    struct perf_event_mmap_page *page;
    bool is_on;
} timers[MAX_TIMERS];

static size_t map_size(void) {
    return (size_t)getpagesize() + RING_BYTES;
}

static bool open_timer(struct timer *timer, pid_t thread) {
    struct perf_event_attr wanted = {.type = PERF_TYPE_SOFTWARE,
                                     .size = sizeof wanted,
                                     .config = PERF_COUNT_SW_CPU_CLOCK,
                                     .sample_period = PERIOD_NS,
                                     .sample_type = PERF_SAMPLE_TIME | PERF_SAMPLE_REGS_USER |
                                                    PERF_SAMPLE_STACK_USER,
                                     .disabled = true,
                                     .exclude_kernel = true,
                                     .use_clockid = true,
                                     .clockid = CLOCK_MONOTONIC,
                                     .sample_regs_user = REGISTERS,
                                     .sample_stack_user = STACK_BYTES};
    if (timer->thread) {
        munmap(timer->page, map_size());
        close(timer->fd);
        timer->thread = 0;
    }
    timer->fd = (int)syscall(SYS_perf_event_open, &wanted, thread, -1, -1, PERF_FLAG_FD_CLOEXEC);
    if (timer->fd < 0)
        return false;
    timer->page = mmap(NULL, map_size(), PROT_READ | PROT_WRITE, MAP_SHARED, timer->fd, 0);
    if (timer->page == MAP_FAILED) {
        close(timer->fd);
        errno = ENOMEM;
        return false;
    }
    timer->thread = thread;
    return true;
}

/* NULL, with errno 0, if all are in use. */
static struct timer *timer_for(pid_t thread) {
    struct timer *spare = NULL;
    for (struct timer *timer = timers; timer < timers + MAX_TIMERS; timer++) {
        if (timer->thread == thread)
            return timer;
        if (!timer->is_on && (!spare || spare->thread))
            spare = timer;
    }
    errno = 0;
    return spare && open_timer(spare, thread) ? spare : NULL;
}

static void read_ring(const struct timer *timer, uint64_t offset, void *data, size_t size) {
    const uint8_t *ring = (const uint8_t *)timer->page + getpagesize();
    size_t start = offset % RING_BYTES, run = size < RING_BYTES - start ? size : RING_BYTES - start;
    memcpy(mempcpy(data, ring + start, run), ring, size - run);
}

bool running_sample(pid_t thread, struct running_sample *sample) {
    static struct sample_record record;
    struct timer *timer = timer_for(thread);
    if (!timer)
        return false;
    if (!timer->is_on)
        timer->is_on = ioctl(timer->fd, PERF_EVENT_IOC_ENABLE, 0) == 0;
    uint64_t head = __atomic_load_n(&timer->page->data_head, __ATOMIC_ACQUIRE);
    struct perf_event_header header = {.size = 1};
    bool is_found = false;
    for (uint64_t at = timer->page->data_tail; at < head && header.size; at += header.size) {
        read_ring(timer, at, &header, sizeof header);
        if (header.type == PERF_RECORD_SAMPLE && header.size == sizeof record) {
            read_ring(timer, at, &record, sizeof record);
            is_found = record.abi == PERF_SAMPLE_REGS_ABI_64 && record.stack_size <= STACK_BYTES;
        }
    }
    __atomic_store_n(&timer->page->data_tail, head, __ATOMIC_RELEASE);
    errno = 0;
    if (!is_found)
        return false;
    *sample = (struct running_sample){(int64_t)record.time,
                                      {record.pc, record.stack_pointer, record.frame_pointer, 0},
                                      {record.stack, record.stack + record.stack_size, false}};
#if !defined(__x86_64__)
    sample->registers.link = record.link;
#endif
    return true;
}

void running_pause(void) {
    for (struct timer *timer = timers; timer < timers + MAX_TIMERS; timer++) {
        if (timer->is_on)
            ioctl(timer->fd, PERF_EVENT_IOC_DISABLE, 0);
        timer->is_on = false;
    }
}
