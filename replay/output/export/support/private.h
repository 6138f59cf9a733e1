/* Shared among the support files. */
#pragma once
#include "core/api/gl.h"
#include "replay/player/host.h"

#include "support.h"

/* Prints a line, with the frame's number. */
void complain(const char *format, ...) __attribute__((format(printf, 1, 2)));
_Noreturn void give_up(const char *what, const char *why);
/* Reports an error that the exported calls left, which support code must not take for its own. */
void check_errors(void);

bool has_context(void);
bool is_es1_context(void);
/* False if there is none. */
bool draw_surface_size(int *width, int *height);
unsigned draw_surface(void);
unsigned read_surface(void);
/* Makes current, with a surface or 0, a context that shares the current one's objects and whose
 * state may be changed. Leave it even if that fails. */
bool enter_spare(unsigned surface);
void leave_spare(void);

/* Notes a fixed-function array for begin_draw, and points it at the bytes. */
void use_fixed_array(GLuint index, GLintptr offset, size_t size, const void *bytes);
void forget_accumulation(void);
