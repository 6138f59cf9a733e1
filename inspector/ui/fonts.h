#ifndef INSPECTOR_FONTS_H
#define INSPECTOR_FONTS_H

#include "inspector/ui/bridge.h"

/* Asks fontconfig. False, with the reason on stderr, if the system has no scalable font. */
bool fonts_find(struct font_file files[FONT_COUNT]);

#endif
