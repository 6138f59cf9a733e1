#include "replay/analysis/pixel/self_check.h"
#include "replay/query/describe.h"
#include <stdarg.h>

void self_check_add(struct self_check *check, enum check_verdict verdict, const char *format, ...) {
    va_list arguments;
    if (verdict <= check->verdict)
        return;
    check->verdict = verdict;
    va_start(arguments, format);
    vsnprintf(check->reason, sizeof check->reason, format, arguments);
    va_end(arguments);
}

json_t *self_check_describe(const struct self_check *check) {
    static const char *const names[] = {"passed", "unchecked", "failed"};
    return json_pack("{s:s,s:o}", "verdict", names[check->verdict], "reason",
                     describe_text(check->verdict ? check->reason : NULL));
}
