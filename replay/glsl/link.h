/* Hands shader text to the host's driver. */
#pragma once
#include "replay/glsl/repair.h"

/* Links `program` from the text. Its own shaders stay attached, and are not touched. */
bool link_text(GLuint program, const struct program_text *text);
/* The first line of what the driver said against the program or one of its shaders. */
void link_read_log(GLuint program, char *log, GLsizei size);
/* Adds the program's active uniforms and attributes to a set. */
void link_note_inputs(GLuint program, struct map *inputs);
/* Whether any part of the variable is in the set. */
bool link_has_input(const struct map *inputs, const char *variable);
/* Appends the names of those that the set lacks, each with a NUL, and an array's only once. */
void link_list_new_inputs(GLuint program, const struct map *inputs, struct bytes *names);
/* The current context's driver. */
struct repair_host link_host(bool (*links)(void *data, const struct repair *repair), void *data);
