/* Shows how far a transfer has come: in place on a terminal,
 * and otherwise as a line now and then. */
#pragma once
#include <stdbool.h>

struct meter {
    char action[512]; /* as in "fetching a.jgfx from jetson" */
    long long done, total, shown_at;
    bool is_on_screen;
};

void meter_begin(struct meter *meter, long long total, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void meter_add(struct meter *meter, long long bytes);
/* Call it before printing anything else. */
void meter_hide(struct meter *meter);

struct size_text {
    char text[32];
};

/* As in "12.5 MB". */
struct size_text meter_size(long long bytes);
