/* What the device was doing, from the capture's "sample" facts. */
#pragma once
#include "replay/query/query.h"

/* An array of series, as docs/device.md describes them. */
json_t *telemetry_series(const struct capture *capture, bool with_samples);
