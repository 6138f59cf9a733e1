#include "replay/file/notices.h"
#include "core/base/hash.h"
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
    uint64_t number = map_get(&notices->known, key);
    if (!number) {
        number = notices->known.count + 1;
        if (number <= NOTICES_MAX)
            bytes_append(&notices->list, &notice, sizeof notice);
        if (number > NOTICES_MAX || notices->list.failed ||
            !map_put(&notices->known, key, number)) {
            notices->list.size = (number - 1) * sizeof notice;
            notices->has_overflowed = true;
            return;
        }
    }
    if (notices->raised_count < sizeof notices->raised / sizeof notices->raised[0])
        notices->raised[notices->raised_count++] = (uint32_t)number - 1;
}

void notices_add_draw(struct notices *notices, uint32_t index, uint32_t range_start,
                      uint32_t call) {
    struct stored_notice *notice = (struct stored_notice *)notices->list.data + index;
    uint64_t key = (uint64_t)index << 32 | range_start;
    if (map_get(&notices->counted, key) >= call || !map_put(&notices->counted, key, call))
        return;
    /* Ranges are replayed in any order, so an earlier draw may have to push a later one out. */
    uint32_t at = notice->draw_count < NOTICE_MAX_DRAWS ? notice->draw_count : NOTICE_MAX_DRAWS;
    for (; at && notice->draws[at - 1] > call; at--) {
        if (at < NOTICE_MAX_DRAWS)
            notice->draws[at] = notice->draws[at - 1];
    }
    if (at < NOTICE_MAX_DRAWS)
        notice->draws[at] = call;
    notice->draw_count++;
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
    map_finish(&notices->counted);
    notices->has_overflowed = false;
}
