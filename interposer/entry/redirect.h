/* Puts jgfx's entries in the place of the driver's functions.
 *
 * The library exports no GL name. It changes the symbol tables of the driver's libraries, and the
 * addresses that were already taken from them. So a name leads to jgfx exactly where it would have
 * led to the driver, however it is bound or looked up, and a program's own symbols stay its own. */
#pragma once
#include "interposer/common/loader.h"

RUNS_EARLY static inline bool is_gl_name(const char *name) {
    name += name[0] == 'e';
    return name[0] == 'g' && name[1] == 'l' && name[2] >= 'A' && name[2] <= 'Z';
}

/* Deals with what has been loaded unnoticed, which is mostly nothing. */
void redirect_before_lookup(bool is_gl);
/* What the program gets for `name`, which the driver resolved to `found`. */
api_function redirect_function(const char *name, api_function found);
/* Whether this library's constructor has run. Safe before a sanitizer is ready. */
extern bool redirect_has_started;
