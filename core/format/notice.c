#include "core/format/notice.h"
#include <stddef.h>
#include <string.h>

static const struct {
    const char *code, *text;
} notices[] = {
#define NOTICE(name, code, text) {code, text},
    NOTICE_LIST(NOTICE)
#undef NOTICE
};

const char *notice_code(enum notice notice) {
    return notices[notice].code;
}

const char *notice_text(const char *code) {
    for (size_t i = 0; i < sizeof notices / sizeof notices[0]; i++) {
        if (strcmp(notices[i].code, code) == 0)
            return notices[i].text;
    }
    return NULL;
}
