/* Takes NVTX's ranges and marks. Registered and wide strings, categories by number, whole-number
 * payloads and threads' names are kept. Colours, other payloads and the names of categories and
 * CUDA objects are not. Names are cut at 511 bytes. A range that another thread ends belongs to
 * the thread that began it. */
#include "interposer/pipeline/nvtx.h"
#include "interposer/measure/stretches.h"
#include "interposer/pipeline/ranges.h"
#include <pthread.h>
#include <wchar.h>

#define TABLE_OF_CALLBACKS 1
#define MODULE_CORE 1
#define MODULE_DOMAINS 5
/* The handle of a text that there was no room for. */
#define LOST_TEXT UINTPTR_MAX

typedef void (*any_function)(void);

struct callback_table {
    size_t size;
    int (*get_module)(int module, any_function ***slots, unsigned *last);
};

enum message_type {
    MESSAGE_ASCII = 1,
    MESSAGE_WIDE,
    MESSAGE_REGISTERED
};

enum payload_type {
    PAYLOAD_UINT64 = 1,
    PAYLOAD_INT64,
    PAYLOAD_UINT32 = 4,
    PAYLOAD_INT32
};

/* nvtxEventAttributes_t */
struct attributes {
    uint16_t version, size;
    uint32_t category;
    int32_t color_type;
    uint32_t color;
    int32_t payload_type, reserved;
    union {
        int64_t wide;
        uint32_t natural;
        int32_t integer;
    } payload;
    int32_t message_type;
    const void *message;
};

/* Stacks are told apart by these addresses. */
static const char track[] = TRACK_NVTX, default_domain[] = "NVTX";

struct narrow {
    char text[RANGE_NAME_SIZE];
};

/* To UTF-8, whatever the program's locale is. */
static const char *narrowed(const wchar_t *wide, struct narrow *room) {
    char *at = room->text;
    for (; wide && *wide && at + 4 < room->text + sizeof room->text; wide++) {
        uint32_t code = (uint32_t)*wide > 0x10ffff ? 0xfffd : (uint32_t)*wide;
        int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
        *at++ = (char)((more ? 0xff80 >> more : 0) | code >> 6 * more);
        while (more--)
            *at++ = (char)(0x80 | (code >> 6 * more & 0x3f));
    }
    *at = '\0';
    return room->text;
}

static const char *text_or(uintptr_t handle, const char *fallback) {
    return handle == LOST_TEXT   ? "(too many names)"
           : ranges_text(handle) ? ranges_text(handle)
                                 : fallback;
}

static struct range_facts named(const char *name) {
    return (struct range_facts){track, default_domain, .name = name};
}

static struct range_facts described(uintptr_t domain, const struct attributes *given,
                                    struct narrow *room) {
    struct range_facts facts = {track, .domain = text_or(domain, default_domain)};
    if (!given || given->size < sizeof *given)
        return facts;
    int type = given->payload_type;
    facts.category = given->category;
    facts.has_payload = type == PAYLOAD_UINT64 || type == PAYLOAD_INT64 || type == PAYLOAD_UINT32 ||
                        type == PAYLOAD_INT32;
    facts.payload = type == PAYLOAD_UINT32  ? given->payload.natural
                    : type == PAYLOAD_INT32 ? given->payload.integer
                                            : given->payload.wide;
    if (given->message_type == MESSAGE_ASCII)
        facts.name = given->message;
    else if (given->message_type == MESSAGE_WIDE)
        facts.name = narrowed(given->message, room);
    else if (given->message_type == MESSAGE_REGISTERED)
        facts.name = text_or((uintptr_t)given->message, NULL);
    return facts;
}

static int mark(const struct range_facts *facts) {
    range_mark(facts);
    return 0;
}

/* The four ways in which NVTX takes a message. */
#define DEFINE_FORMS(result, verb, take)                                                           \
    static result verb##_in_domain(uintptr_t domain, const struct attributes *attributes) {        \
        struct narrow room;                                                                        \
        const struct range_facts facts = described(domain, attributes, &room);                     \
        return take(&facts);                                                                       \
    }                                                                                              \
    static result verb##_described(const struct attributes *attributes) {                          \
        return verb##_in_domain(0, attributes);                                                    \
    }                                                                                              \
    static result verb##_ascii(const char *name) {                                                 \
        const struct range_facts facts = named(name);                                              \
        return take(&facts);                                                                       \
    }                                                                                              \
    static result verb##_wide(const wchar_t *name) {                                               \
        struct narrow room;                                                                        \
        return verb##_ascii(narrowed(name, &room));                                                \
    }

DEFINE_FORMS(int, mark, mark)
DEFINE_FORMS(uint64_t, start, range_start)
DEFINE_FORMS(int, push, range_push)

static void end_in_domain(uintptr_t domain, uint64_t id) {
    (void)domain;
    range_end(id);
}

static int pop_in_domain(uintptr_t domain) {
    return range_pop(track, text_or(domain, default_domain));
}

static int pop(void) {
    return pop_in_domain(0);
}

/* NVTX asks for the kernel's id, but many programs pass pthread_self(). */
static void name_thread_ascii(uint32_t id, const char *name) {
    ranges_name_thread(id == (uint32_t)pthread_self() ? thread_tid() : id, name);
}

static void name_thread_wide(uint32_t id, const wchar_t *name) {
    struct narrow room;
    name_thread_ascii(id, narrowed(name, &room));
}

static uintptr_t keep_ascii(const char *text) {
    uint32_t number = ranges_keep_text(text);
    return number ? number : LOST_TEXT;
}

static uintptr_t keep_wide(const wchar_t *text) {
    struct narrow room;
    return keep_ascii(narrowed(text, &room));
}

static uintptr_t register_ascii(uintptr_t domain, const char *text) {
    (void)domain;
    return keep_ascii(text);
}

static uintptr_t register_wide(uintptr_t domain, const wchar_t *text) {
    (void)domain;
    return keep_wide(text);
}

/* NVTX makes the functions that are left out do nothing. */
static const struct callback {
    int module;
    unsigned slot;
    any_function function;
} callbacks[] = {
#define CORE(slot, function) {MODULE_CORE, slot, (any_function)(function)},
#define DOMAINS(slot, function) {MODULE_DOMAINS, slot, (any_function)(function)},
    /* clang-format off */
    CORE(1, mark_described)  CORE(2, mark_ascii)  CORE(3, mark_wide)
    CORE(4, start_described) CORE(5, start_ascii) CORE(6, start_wide) CORE(7, range_end)
    CORE(8, push_described)  CORE(9, push_ascii)  CORE(10, push_wide) CORE(11, pop)
    CORE(14, name_thread_ascii) CORE(15, name_thread_wide)
    DOMAINS(1, mark_in_domain)
    DOMAINS(2, start_in_domain) DOMAINS(3, end_in_domain)
    DOMAINS(4, push_in_domain)  DOMAINS(5, pop_in_domain)
    DOMAINS(10, register_ascii) DOMAINS(11, register_wide)
    DOMAINS(12, keep_ascii)     DOMAINS(13, keep_wide)
/* clang-format on */
#undef CORE
#undef DOMAINS
};

int nvtx_attach(nvtx_table_getter get_table) {
    const struct callback_table *table = get_table(TABLE_OF_CALLBACKS);
    if (!table || table->size < sizeof *table)
        return 0;
    for (size_t i = 0; i < COUNT_OF(callbacks); i++) {
        const struct callback *callback = &callbacks[i];
        any_function **slots = NULL;
        unsigned last = 0;
        /* The table ends with a null slot, which some versions count and others do not. */
        if (table->get_module(callback->module, &slots, &last) && slots && callback->slot <= last &&
            slots[callback->slot])
            *slots[callback->slot] = callback->function;
    }
    return 1;
}
