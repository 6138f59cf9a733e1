#include "core/base/message.h"
#include <errno.h>
#include <stdarg.h>
#include <stdbool.h>
#include <string.h>

void message_put_text(FILE *out, const char *text, size_t size, bool keep_layout) {
    for (size_t i = 0; i < size; i++) {
        unsigned char byte = (unsigned char)text[i],
                      next = i + 1 < size ? (unsigned char)text[i + 1] : 0;
        if (keep_layout && byte == '\r' && next == '\n')
            continue;
        if (byte == 0xc2 && next >= 0x80 && next < 0xa0) /* U+0080 to U+009F are controls too */
            fprintf(out, "\\u%04x", (unsigned char)text[++i]);
        else if ((byte < 0x20 || byte == 0x7f) && !(keep_layout && (byte == '\n' || byte == '\t')))
            fprintf(out, "\\x%02x", byte);
        else
            fputc(byte, out);
    }
}

void message(const char *format, ...) {
    char text[8192];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    flockfile(stderr);
    fprintf(stderr, "%s: ", program_invocation_short_name);
    message_put_text(stderr, text, strlen(text), false);
    fputc('\n', stderr);
    fflush(stderr);
    funlockfile(stderr);
}
