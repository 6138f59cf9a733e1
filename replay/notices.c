#include "replay/notices.h"
#include "core/hash.h"
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void notices_add_coded(struct notices *notices, const char *code, const char *subject,
                       uint32_t call) {
    struct stored_notice notice = {.call = call};
    const char *text = notice_text(code);
    snprintf(notice.code, sizeof notice.code, "%s", code);
    snprintf(notice.message, sizeof notice.message, "%.380s %s", subject,
             text ? text : notice.code);
    uint64_t key = hash_bytes(notice.message, strlen(notice.message), 0);
    if (map_get(&notices->known, key))
        return;
    if (notices->known.count >= NOTICES_MAX || !map_put(&notices->known, key, true))
        notices->has_overflowed = true;
    else
        bytes_append(&notices->list, &notice, sizeof notice);
}

void notices_add(struct notices *notices, enum notice notice, uint32_t call, const char *format,
                 ...) {
    char subject[384];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(subject, sizeof subject, format, arguments);
    va_end(arguments);
    notices_add_coded(notices, notice_code(notice), subject, call);
}

void notices_finish(struct notices *notices) {
    bytes_finish(&notices->list);
    map_finish(&notices->known);
    notices->has_overflowed = false;
}
