#include "core/remote/meter.h"
#include "core/base/message.h"
#include "core/remote/link.h"
#include <errno.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

#define TERMINAL_MILLISECONDS 100
#define LOG_MILLISECONDS 2000
/* Anything smaller has usually arrived before a line about it could be read. */
#define WORTH_ANNOUNCING 1000000

struct size_text meter_size(long long bytes) {
    struct size_text size;
    bool is_small = bytes < 1000000;
    snprintf(size.text, sizeof size.text, "%.1f %s", (double)bytes / (is_small ? 1e3 : 1e6),
             is_small ? "kB" : "MB");
    return size;
}

static void show(struct meter *meter) {
    char line[sizeof meter->action + 64];
    snprintf(line, sizeof line, "%s: %.0f%% of %s", meter->action,
             meter->total > 0 ? 100.0 * (double)meter->done / (double)meter->total : 0,
             meter_size(meter->total).text);
    meter->shown_at = milliseconds_elapsed();
    if (!isatty(STDERR_FILENO)) {
        message("%s", line);
        return;
    }
    /* Wrapping is off meanwhile, since only the last row of a long line could be erased. */
    fprintf(stderr, "\r\033[?7l%s: ", program_invocation_short_name);
    message_put_text(stderr, line, strlen(line), false);
    fputs("\033[K\033[?7h", stderr);
    fflush(stderr);
    meter->is_on_screen = true;
}

void meter_begin(struct meter *meter, long long total, const char *format, ...) {
    va_list arguments;
    *meter = (struct meter){.total = total, .shown_at = milliseconds_elapsed()};
    va_start(arguments, format);
    vsnprintf(meter->action, sizeof meter->action, format, arguments);
    va_end(arguments);
    if (total >= WORTH_ANNOUNCING)
        show(meter);
}

void meter_add(struct meter *meter, long long bytes) {
    long long waited = milliseconds_elapsed() - meter->shown_at;
    meter->done += bytes;
    if (bytes &&
        (waited >= LOG_MILLISECONDS || (waited >= TERMINAL_MILLISECONDS && isatty(STDERR_FILENO))))
        show(meter);
}

void meter_hide(struct meter *meter) {
    if (meter->is_on_screen) {
        fputs("\r\033[K", stderr);
        fflush(stderr);
    }
    meter->is_on_screen = false;
}
