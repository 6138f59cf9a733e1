/* Takes what jgfx's own draws have added to the program's primitive queries
 * out of their results. */
#pragma once
#include "interposer/track/tracker.h"

/* jgfx has drawn this many points, with transform feedback. */
void query_excess_add(GLuint points);
bool query_excess_exists(void);
void query_excess_forget(struct context *context);
