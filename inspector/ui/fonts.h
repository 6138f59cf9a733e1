/* Finds font files. */
#pragma once
#include "inspector/ui/bridge.h"
#include <limits.h>

struct font_file {
    char path[PATH_MAX];
    int index;
};

/* Call it first. Says why if there is no font at all. */
bool fonts_init(void);
const struct font_file *fonts_file(enum font font);
float fonts_line_height(enum font font);
/* The best font that has the character. False if none has. */
bool fonts_find_character(enum font font, uint32_t character, struct font_file *file);
