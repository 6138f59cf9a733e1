/* What the commands that tell of frame times share. */
#pragma once
#include <jansson.h>
#include <stdbool.h>

#define SYMBOLS_OPTION                                                                             \
    {                                                                                              \
        "--symbols", "FOLDER", "symbols",                                                          \
            "where to look for the program's files, to name its stacks"                            \
    }

/* One line, after `title`. False, with nothing printed, if no whole frame was timed. */
bool frames_print_summary(const char *title, const json_t *summary);
