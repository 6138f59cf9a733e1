/* Where each panel goes, and what each key does. */
#ifndef INSPECTOR_LAYOUT_H
#define INSPECTOR_LAYOUT_H

#include "inspector/inspector.h"

void layout_draw(struct inspector *inspector);
/* `key` is an SDL keycode. */
void layout_handle_key(struct inspector *inspector, int key);

#endif
