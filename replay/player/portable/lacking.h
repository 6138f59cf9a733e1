/* Calls of extensions that this driver lacks, where doing without them changes nothing. */
#pragma once
#include "core/api/call.h"

/* True if the call's work is done, and it must not reach the driver. */
bool lacking_stand_in_for(const struct call *call);
