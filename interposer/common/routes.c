#include "interposer/common/routes.h"

void routes_reset(uint32_t flags) {
    for (size_t id = 0; id < CALL_COUNT; id++) {
        if (!flags || call_table[id].flags & flags)
            dispatch_targets[id] = dispatch_wrappers[id];
    }
}
