/* Hands shader text to the host's driver. */
#pragma once
#include "replay/shader/repair.h"

/* Links `program` from the text. Its own shaders stay attached, and are not touched. */
bool link_text(GLuint program, const struct program_text *text);
/* The first line of what the driver said against the program or one of its shaders. */
void link_read_log(GLuint program, char *log, GLsizei size);
/* The current context's driver. */
struct repair_host link_host(bool (*links)(void *data, const struct repair *repair), void *data);
