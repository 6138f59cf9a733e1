/* Turns CUPTI's records into spans. */
#include "core/base/hash.h"
#include "core/base/map.h"
#include "interposer/injection/parts.h"
#include "interposer/injection/records.h"
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#define MAX_NAME_BYTES ((size_t)2 << 20)

typedef char *(*demangler)(const char *name, char *room, size_t *size, int *status);

static demangler find_demangler(void) {
    static bool has_looked;
    static demangler found;
    void *library = has_looked ? NULL : dlopen("libstdc++.so.6", RTLD_LAZY);
    has_looked = true;
    if (library)
        found = (demangler)dlsym(library, "__cxa_demangle");
    return found;
}

/* By the text, since a module that is loaded later may put another name at the same address. */
static const char *demangled(const char *name) {
    static struct map names;
    static size_t name_bytes;
    if (strncmp(name, "_Z", 2) != 0 || !find_demangler())
        return name;
    uint64_t key = hash_bytes(name, strlen(name), 0);
    if (map_get(&names, key))
        return map_get_pointer(&names, key);
    if (name_bytes > MAX_NAME_BYTES) {
        for (struct map_entry *entry = NULL; (entry = map_next(&names, entry));)
            free((void *)(uintptr_t)entry->value);
        map_finish(&names);
        name_bytes = 0;
    }
    int status;
    char *plain = find_demangler()(name, NULL, NULL, &status);
    if (!plain || !map_put_pointer(&names, key, plain)) {
        free(plain);
        return name;
    }
    name_bytes += strlen(plain);
    return plain;
}

static struct event span_on_stream(uint64_t start, uint64_t end, uint32_t device, uint32_t stream) {
    static char label[48];
    if (device)
        snprintf(label, sizeof label, "GPU %u, stream %u", device, stream);
    else
        snprintf(label, sizeof label, "CUDA stream %u", stream);
    return (struct event){EVENT_SPAN, (int64_t)start, (int64_t)end,
                          .span = {TRACK_CUDA, .label = label}};
}

static int64_t volume(const int32_t sides[3]) {
    return (int64_t)((uint64_t)sides[0] * (uint64_t)sides[1] * (uint64_t)sides[2]);
}

static struct event kernel_span(const struct kernel_record *kernel) {
    struct event event = span_on_stream(kernel->start, kernel->end, kernel->device, kernel->stream);
    event.span.name = kernel->name ? demangled(kernel->name) : "kernel";
    event.span.values[0] = (struct span_value){"blocks", volume(kernel->grid)};
    event.span.values[1] = (struct span_value){"threads_per_block", volume(kernel->block)};
    return event;
}

static struct event transfer_span(const struct transfer_record *transfer) {
    static const char *const copies[] = {"copy",
                                         "copy host to device",
                                         "copy device to host",
                                         "copy host to array",
                                         "copy array to host",
                                         "copy array to array",
                                         "copy array to device",
                                         "copy device to array",
                                         "copy device to device",
                                         "copy host to host"};
    struct event event =
        span_on_stream(transfer->start, transfer->end, transfer->device, transfer->stream);
    event.span.name =
        transfer->kind == ACTIVITY_MEMSET
            ? "memset"
            : copies[transfer->direction < COUNT_OF(copies) ? transfer->direction : 0];
    event.span.values[0] = (struct span_value){"bytes", (int64_t)transfer->bytes};
    return event;
}

bool span_from_record(const void *record, struct event *event) {
    uint32_t kind = *(const uint32_t *)record;
    if (kind == ACTIVITY_CONCURRENT_KERNEL)
        *event = kernel_span(record);
    else if (kind == ACTIVITY_MEMCPY || kind == ACTIVITY_MEMSET)
        *event = transfer_span(record);
    else
        return false;
    return event->start > 0 && event->end >= event->start;
}
