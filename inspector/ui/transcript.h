/* Lists what the window shows, and where, in the file that JGFX_INSPECT_TRANSCRIPT names. Tests and
 * scripts find their targets there. Without that variable, all of this does nothing. */
#pragma once
#include "inspector/ui/bridge.h"

void transcript_begin(void);
/* Replaces the file if the pass was shown. */
void transcript_end(bool was_shown);
bool transcript_is_on(void);
/* The panel, dialog or other part of the window that is drawn from now on. The name must stay. */
void transcript_set_part(const char *name);
/* `box` is in pixels. */
void transcript_add(const char *kind, const char *text, size_t length, struct rect box);
