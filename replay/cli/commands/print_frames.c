#include "replay/cli/commands/print_frames.h"
#include "core/base/duration.h"
#include "core/protocol/fields.h"

bool frames_print_summary(const char *title, const json_t *summary) {
    long long count = field_integer(summary, "count"), slow = field_integer(summary, "slow_count");
    if (!count)
        return false;
    printf("%s%lld frame%s, without jgfx's time: median %s, 90%% within %s, 99%% within %s, "
           "longest %s; "
           "%lld slow (over %s)\n",
           title, count, count == 1 ? "" : "s", duration_text(field_number(summary, "p50_us")).text,
           duration_text(field_number(summary, "p90_us")).text,
           duration_text(field_number(summary, "p99_us")).text,
           duration_text(field_number(summary, "max_us")).text, slow,
           duration_text(field_number(summary, "slow_us")).text);
    return true;
}
