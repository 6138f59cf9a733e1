#include "replay/timing.h"
#include "unit.h"

static void assert_summary(double *samples, size_t count, float low, float median, float high) {
    struct draw_timing timing = timing_summarize(samples, count);
    assert_float_equal(timing.low, low, 1e-6);
    assert_float_equal(timing.median, median, 1e-6);
    assert_float_equal(timing.high, high, 1e-6);
}

TEST(one_sample_has_no_spread) {
    assert_summary((double[]){7}, 1, 7, 7, 7);
}

TEST(an_outlier_moves_nothing) {
    assert_summary((double[]){3, 1e9, 1, 4, 2}, 5, 2, 3, 4);
}

TEST(quartiles_lie_between_samples) {
    assert_summary((double[]){0.4, 0.1, 0.3, 0.2}, 4, 0.175f, 0.25f, 0.325f);
}

int run_timing_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_sample_has_no_spread),
        cmocka_unit_test(an_outlier_moves_nothing),
        cmocka_unit_test(quartiles_lie_between_samples),
    };
    return cmocka_run_group_tests_name("timing", tests, NULL, NULL);
}
