#include "core/base/text.h"
#include <stdarg.h>
#include <stdio.h>

void text_append(struct bytes *text, const char *format, ...) {
    va_list arguments, again;
    va_start(arguments, format);
    va_copy(again, arguments);
    size_t room = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    char *end = bytes_extend(text, room);
    if (end) {
        vsnprintf(end, room, format, again);
        text->size--;
    }
    va_end(again);
    va_end(arguments);
}

const char *text_of(const struct bytes *text) {
    return text->size ? (const char *)text->data : "";
}

bool word_is_among(const char *word, const char *words) {
    size_t length = strlen(word);
    for (const char *at = words; length && (at = strstr(at, word)); at++) {
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return true;
    }
    return false;
}
