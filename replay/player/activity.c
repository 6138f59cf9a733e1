#include "replay/player/activity.h"
#include "replay/file/capture.h"

struct activity activity = {NO_CALL, -1, NO_CALL, false};
