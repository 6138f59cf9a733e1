/* A time in words, to about three digits. */
#pragma once
#include <stdio.h>

struct duration_text {
    char text[40];
};

static inline struct duration_text duration_text(double microseconds) {
    struct duration_text words;
    double size = microseconds < 0 ? -microseconds : microseconds;
    if (size >= 999500)
        snprintf(words.text, sizeof words.text, "%.2f s", microseconds / 1e6);
    else
        snprintf(words.text, sizeof words.text, "%.*f ms",
                 size >= 99950 ? 0
                 : size >= 995 ? 1
                               : 2,
                 microseconds / 1e3);
    return words;
}
