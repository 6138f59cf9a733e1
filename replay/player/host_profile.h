#pragma once
#include "replay/player/host.h"

/* The latest version of a desktop profile that the host has, or 0. Its extensions are appended to
 * `extensions` after a space. Afterwards no context is current. */
int host_profile_version(const struct host *host, enum gl_profile profile,
                         struct bytes *extensions);
