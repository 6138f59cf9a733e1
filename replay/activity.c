#include "replay/activity.h"
#include "replay/capture.h"

struct activity activity = {NO_CALL, -1, false};
