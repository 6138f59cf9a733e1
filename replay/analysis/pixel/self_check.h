/* An answer's "check": how it compares with what the plain draw did. */
#pragma once
#include <jansson.h>

/* From the best to the worst. */
enum check_verdict {
    CHECK_PASSED,
    CHECK_UNCHECKED,
    CHECK_FAILED
};

/* Zero is a check that passed. */
struct self_check {
    enum check_verdict verdict;
    char reason[400]; /* a clause, without a full stop */
};

/* The first of the worst verdicts stays. */
void self_check_add(struct self_check *check, enum check_verdict verdict, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* {"verdict", "reason"} */
json_t *self_check_describe(const struct self_check *check);
