/* Finds a process that uses GL where the library cannot follow, however it came to be started. */
#pragma once
#include "interposer/common/channel.h"

/* Reports what it finds among jgfx-capture's descendants as the channel's obstacles. */
void bypass_look_for(struct channel *channel);
