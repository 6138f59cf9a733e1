/* Keeps the pixel store away from the value that clears a buffer; see QUIRK_CLEAR_VALUE_UNPACKED.
 */
#pragma once
#include "core/api/call.h"

/* True if it has made the call. */
bool clear_data_make(struct call *call);
