#include "replay/cli/features.h"
#include "replay/query/query.h"

/* One row for each `const struct feature NAME_feature`. */
#define FEATURE_LIST(FEATURE)                                                                      \
    FEATURE(state)                                                                                 \
    FEATURE(findings)                                                                              \
    FEATURE(usage)                                                                                 \
    FEATURE(ages)                                                                                  \
    FEATURE(frames)                                                                                \
    FEATURE(timing)                                                                                \
    FEATURE(pixel)                                                                                 \
    FEATURE(probe)                                                                                 \
    FEATURE(step)                                                                                  \
    FEATURE(mesh)                                                                                  \
    FEATURE(data)                                                                                  \
    FEATURE(diff)                                                                                  \
    FEATURE(report)                                                                                \
    FEATURE(telemetry)

#define DECLARE(name) extern const struct feature name##_feature;
FEATURE_LIST(DECLARE)

void features_register(void) {
#define ADDRESS(name) &name##_feature,
    static const struct feature *const features[] = {FEATURE_LIST(ADDRESS) NULL};
    query_use_features(features);
}
