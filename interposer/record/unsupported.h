/* Notices for calls that jgfx forwards without recording: those of extensions that it does not
 * support, and names that it does not know at all, such as desktop GL's on an ES context. */
#pragma once

#define UNKNOWN_ENTRY_COUNT 8192
#define UNKNOWN_ENTRY_SIZE 32

#ifndef __ASSEMBLER__
#include "core/api/call.h"

/* An entry that marks the call as made and jumps to `real`. Safe on any thread. */
api_function unsupported_wrap_unknown(const char *name, api_function real);
/* Frees an unloaded library's entries for the same names, since libGL alone takes thousands. */
void unsupported_forget_library(uintptr_t start, uintptr_t end);
/* For a call that is made outside the range. */
void unsupported_note_call(const struct call_info *info);
/* Writes notices for what was called since the last report. Needs the session's lock. */
void unsupported_report(bool is_before_range);
#endif
