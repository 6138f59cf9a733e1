#include "interposer/pipeline/ranges.h"
#include "core/base/clock.h"
#include "core/base/hash.h"
#include "core/base/map.h"
#include "interposer/common/span_queue.h"
#include "interposer/measure/stretches.h"
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

#define MAX_OPEN 2048
#define MAX_DEPTH 64
#define MAX_NAMED_THREADS 256
#define MAX_TEXTS 32768
#define MAX_TEXT_BYTES ((size_t)2 << 20)

struct range {
    uint64_t id; /* its place, and a count of that place's uses above it; 0 while it is free */
    int64_t start;
    uint32_t tid;
    struct range_facts facts;
    char name[RANGE_NAME_SIZE];
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct range ranges[MAX_OPEN];
static uint16_t free_places[MAX_OPEN];
static size_t used_count, free_count, evicted_count;
static uint64_t begun_count;

static struct named_thread {
    uint32_t tid;
    char name[64];
} threads[MAX_NAMED_THREADS];
static size_t named_count;

static const char *texts[MAX_TEXTS + 1];
static _Atomic uint32_t text_count;
static size_t text_bytes;
static struct map text_numbers;

struct stack {
    struct pushed {
        uint64_t id;
        const char *track, *domain;
    } pushed[MAX_DEPTH];
    int depth, excess; /* the second counts pushes past MAX_DEPTH, so that pops still match */
};

/* Not thread-local, since a dlmopen namespace has very little room for that. */
static pthread_key_t stack_key;
static bool has_stack_key;

static void take_lock(void) {
    pthread_mutex_lock(&lock);
}

static void drop_lock(void) {
    pthread_mutex_unlock(&lock);
}

/* A child that is forked may go on to be the process that draws. */
__attribute__((constructor)) static void watch_forks(void) {
    pthread_atfork(take_lock, drop_lock, drop_lock);
}

static void publish(void) {
    int saved_errno = errno;
    span_queue_offer();
    errno = saved_errno;
}

/* Cuts between two characters of UTF-8. */
static void copy_name(char *to, size_t size, const char *name) {
    size_t length = name ? strnlen(name, size - 1) : 0;
    while (length && (name[length] & 0xc0) == 0x80)
        length--;
    if (length)
        memcpy(to, name, length);
    to[length] = '\0';
}

static void queue(enum event_kind kind, const struct range *range, int64_t end) {
    const struct range_facts *facts = &range->facts;
    struct event event = {kind, range->start, end, range->tid,
                          .span = {facts->track, facts->domain, .name = range->name}};
    struct span_value *value = event.span.values;
    if (facts->category)
        *value++ = (struct span_value){"category", facts->category};
    if (facts->has_payload)
        *value = (struct span_value){"payload", facts->payload};
    span_queue_add(&event);
}

static void fill(struct range *range, const struct range_facts *facts, uint32_t tid) {
    range->facts = *facts;
    range->tid = tid;
    copy_name(range->name, sizeof range->name, facts->name);
    range->start = clock_now_ns();
}

/* Ranges that a program never ends must not keep out the later ones. */
static size_t take_place(void) {
    if (free_count)
        return free_places[--free_count];
    if (used_count < MAX_OPEN)
        return used_count++;
    span_queue_note_loss();
    return evicted_count++ % MAX_OPEN;
}

uint64_t range_start(const struct range_facts *facts) {
    /* Its first call waits for any fork, which waits for the lock. */
    uint32_t tid = thread_tid();
    take_lock();
    size_t place = take_place();
    uint64_t id = ranges[place].id = ++begun_count * MAX_OPEN + place;
    fill(&ranges[place], facts, tid);
    /* Now, in case the program hangs or dies in it. */
    if (span_queue_since)
        queue(EVENT_OPEN_SPAN, &ranges[place], ranges[place].start);
    drop_lock();
    publish();
    return id;
}

void range_end(uint64_t id) {
    struct range *range = &ranges[id % MAX_OPEN];
    take_lock();
    if (id && range->id == id) {
        if (span_queue_since)
            queue(EVENT_SPAN, range, clock_now_ns());
        range->id = 0;
        free_places[free_count++] = (uint16_t)(id % MAX_OPEN);
    }
    drop_lock();
    publish();
}

static void make_stack_key(void) {
    has_stack_key = pthread_key_create(&stack_key, free) == 0;
}

/* NULL without memory. */
static struct stack *own_stack(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_stack_key);
    struct stack *stack = has_stack_key ? pthread_getspecific(stack_key) : NULL;
    if (stack || !has_stack_key)
        return stack;
    stack = calloc(1, sizeof *stack);
    if (pthread_setspecific(stack_key, stack) == 0)
        return stack;
    free(stack);
    return NULL;
}

static bool is_of(const struct pushed *pushed, const char *track, const char *domain) {
    return pushed->domain == domain && pushed->track == track;
}

static int depth_in(const struct stack *stack, const char *track, const char *domain) {
    int depth = stack->excess;
    for (int i = 0; i < stack->depth; i++)
        depth += is_of(&stack->pushed[i], track, domain);
    return depth;
}

int range_push(const struct range_facts *facts) {
    struct stack *stack = own_stack();
    if (!stack)
        return -1;
    int depth = depth_in(stack, facts->track, facts->domain);
    if (stack->depth == MAX_DEPTH) {
        stack->excess++;
        span_queue_note_loss();
    } else {
        stack->pushed[stack->depth++] =
            (struct pushed){range_start(facts), facts->track, facts->domain};
    }
    return depth;
}

int range_pop(const char *track, const char *domain) {
    struct stack *stack = own_stack();
    if (!stack)
        return -1;
    int depth = depth_in(stack, track, domain) - 1, top = stack->depth - 1;
    if (stack->excess) {
        stack->excess--;
    } else if (depth >= 0) {
        while (!is_of(&stack->pushed[top], track, domain))
            top--;
        range_end(stack->pushed[top].id);
        memmove(&stack->pushed[top], &stack->pushed[top + 1],
                (size_t)(--stack->depth - top) * sizeof *stack->pushed);
    }
    return depth;
}

void range_mark(const struct range_facts *facts) {
    struct range mark;
    if (!span_queue_since)
        return;
    fill(&mark, facts, thread_tid());
    queue(EVENT_SPAN, &mark, mark.start);
    publish();
}

static void queue_name(const struct named_thread *thread) {
    int64_t now = clock_now_ns();
    span_queue_add(
        &(struct event){EVENT_THREAD_NAME, now, now, thread->tid, .thread_name = thread->name});
}

void ranges_name_thread(uint32_t tid, const char *name) {
    size_t place = 0;
    take_lock();
    while (place < MAX_NAMED_THREADS && threads[place].tid != tid)
        place++;
    struct named_thread *thread =
        &threads[place < MAX_NAMED_THREADS ? place : named_count++ % MAX_NAMED_THREADS];
    thread->tid = tid;
    copy_name(thread->name, sizeof thread->name, name);
    if (span_queue_since)
        queue_name(thread);
    drop_lock();
    publish();
}

uint32_t ranges_keep_text(const char *text) {
    char cut[RANGE_NAME_SIZE];
    copy_name(cut, sizeof cut, text);
    size_t size = strlen(cut) + 1;
    uint64_t key = hash_bytes(cut, size, 0);
    take_lock();
    uint32_t number = (uint32_t)map_get(&text_numbers, key);
    char *copy = !number && text_count < MAX_TEXTS && text_bytes + size <= MAX_TEXT_BYTES
                     ? strdup(cut)
                     : NULL;
    if (copy) {
        texts[number = text_count + 1] = copy;
        text_count = number;
        text_bytes += size;
        map_put(&text_numbers, key, number);
    }
    drop_lock();
    return number;
}

const char *ranges_text(uintptr_t number) {
    return number <= text_count ? texts[number] : NULL;
}

void ranges_announce(int64_t until) {
    take_lock();
    for (size_t i = 0; !until && i < MAX_NAMED_THREADS; i++) {
        if (threads[i].tid)
            queue_name(&threads[i]);
    }
    for (size_t i = 0; i < used_count; i++) {
        if (ranges[i].id)
            queue(EVENT_OPEN_SPAN, &ranges[i], until > ranges[i].start ? until : ranges[i].start);
    }
    drop_lock();
}
