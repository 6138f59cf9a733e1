#include "interposer/record/unsupported.h"
#include "interposer/common/stream.h"
#include <stdatomic.h>
#include <string.h>

#define HIDDEN __attribute__((visibility("hidden")))

/* Entry N, in unknown_entry.S, sets unknown_called[N] and jumps to unknown_targets[N]. */
HIDDEN extern const char unknown_entries[];
HIDDEN api_function unknown_targets[UNKNOWN_ENTRY_COUNT];
HIDDEN _Atomic uint8_t unknown_called[UNKNOWN_ENTRY_COUNT];

static char *_Atomic unknown_names[UNKNOWN_ENTRY_COUNT];
static _Atomic size_t unknown_count;
static _Atomic bool was_called[CALL_COUNT], has_overflowed;
static bool was_reported[UNKNOWN_ENTRY_COUNT];

static api_function entry_at(size_t index) {
    return (api_function)(uintptr_t)(unknown_entries + index * UNKNOWN_ENTRY_SIZE);
}

/* The few GLX calls that change a context's objects or state; see "left-out" in the rules. */
static bool glx_call_matters(const char *name) {
    return strstr(name, "Copy") || strstr(name, "Blit");
}

api_function unsupported_wrap_unknown(const char *name, api_function real) {
    if (!real || !name || strncmp(name, "gl", 2) != 0 || name[2] < 'A' || name[2] > 'Z' ||
        (name[2] == 'X' && !glx_call_matters(name)) || strncmp(name, "glGet", 5) == 0 ||
        strncmp(name, "glIs", 4) == 0)
        return real;
    for (size_t i = 0; i < unknown_count && i < UNKNOWN_ENTRY_COUNT; i++) {
        if (unknown_names[i] && (unknown_targets[i] == real || entry_at(i) == real))
            return entry_at(i);
        if (unknown_names[i] && !unknown_targets[i] && strcmp(unknown_names[i], name) == 0) {
            unknown_targets[i] = real;
            return entry_at(i);
        }
    }
    /* This can run before the program's allocator is ready. */
    static char text[UNKNOWN_ENTRY_COUNT * 32];
    static _Atomic size_t text_used;
    size_t size = strlen(name) + 1, start = atomic_fetch_add(&text_used, size);
    size_t index = unknown_count++;
    if (index >= UNKNOWN_ENTRY_COUNT || start + size > sizeof text) {
        has_overflowed = true;
        return real;
    }
    unknown_targets[index] = real;
    unknown_names[index] = memcpy(text + start, name, size);
    return entry_at(index);
}

void unsupported_forget_library(uintptr_t start, uintptr_t end) {
    for (size_t i = 0; i < unknown_count && i < UNKNOWN_ENTRY_COUNT; i++) {
        if ((uintptr_t)unknown_targets[i] >= start && (uintptr_t)unknown_targets[i] < end)
            unknown_targets[i] = NULL;
    }
}

void unsupported_note_call(const struct call_info *info) {
    if (info->flags & CALL_UNSUPPORTED)
        was_called[info->id] = true;
}

void unsupported_report(bool is_before_range) {
    enum notice notice = is_before_range ? NOTICE_UNSUPPORTED_EARLIER : NOTICE_UNSUPPORTED_CALL;
    if (has_overflowed)
        stream_notice(notice, "any of the functions that were too many to watch");
    for (size_t id = 0; is_before_range && id < CALL_COUNT; id++) {
        if (was_called[id])
            stream_notice(notice, call_table[id].name);
    }
    for (size_t i = 0; i < unknown_count && i < UNKNOWN_ENTRY_COUNT; i++) {
        bool is_new = unknown_names[i] && atomic_exchange(&unknown_called[i], 0);
        if (is_new || (is_before_range && was_reported[i]))
            stream_notice(notice, unknown_names[i]);
        was_reported[i] |= is_new;
    }
}
