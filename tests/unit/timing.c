#include "replay/analysis/timing/verdict.h"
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

/* The medians of the four setups, each with the same spread. */
static struct verdict judge(const double medians[SETUP_COUNT], double spread, bool has_textures) {
    struct draw_timing times[SETUP_COUNT];
    for (int i = 0; i < SETUP_COUNT; i++)
        times[i] =
            (struct draw_timing){medians[i], medians[i] - spread / 2, medians[i] + spread / 2};
    return verdict_judge(times, has_textures);
}

TEST(the_largest_part_is_the_bound) {
    assert_int_equal(judge((double[]){100, 30, 10, 5}, 2, true).bound, BOUND_TEXTURES);
    assert_int_equal(judge((double[]){100, 90, 10, 5}, 2, true).bound, BOUND_FRAGMENTS);
    assert_int_equal(judge((double[]){100, 90, 80, 5}, 2, true).bound, BOUND_VERTICES);
    assert_int_equal(judge((double[]){100, 99, 95, 90}, 2, true).bound, BOUND_OVERHEAD);
}

TEST(a_draw_without_textures_is_not_bound_by_them) {
    struct verdict verdict = judge((double[]){100, 0, 10, 5}, 2, false);
    assert_int_equal(verdict.bound, BOUND_FRAGMENTS);
    assert_float_equal(verdict.parts[BOUND_TEXTURES], 0, 1e-6);
    assert_float_equal(verdict.parts[BOUND_FRAGMENTS], 90, 1e-6);
}

TEST(like_parts_share_the_blame) {
    struct verdict verdict = judge((double[]){100, 99, 50, 3}, 0, true);
    assert_int_equal(verdict.bound, BOUND_MIXED);
    assert_int_equal(verdict.largest, BOUND_FRAGMENTS);
    assert_int_equal(verdict.second, BOUND_VERTICES);
}

TEST(noise_gets_no_verdict) {
    assert_int_equal(judge((double[]){100, 90, 10, 5}, 45, true).bound, BOUND_WITHIN_NOISE);
    assert_int_equal(judge((double[]){100, 70, 20, 5}, 20, true).bound, BOUND_WITHIN_NOISE);
    assert_int_equal(judge((double[]){0, 0, 0, 0}, 0, true).bound, BOUND_WITHIN_NOISE);
}

TEST(a_slower_setup_saves_nothing) {
    struct verdict verdict = judge((double[]){100, 130, 10, 12}, 2, true);
    const float parts[SETUP_COUNT] = {0, 90, 0, 10};
    for (int i = 0; i < SETUP_COUNT; i++)
        assert_float_equal(verdict.parts[i], parts[i], 1e-6);
}

int run_timing_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_sample_has_no_spread),
        cmocka_unit_test(an_outlier_moves_nothing),
        cmocka_unit_test(quartiles_lie_between_samples),
        cmocka_unit_test(the_largest_part_is_the_bound),
        cmocka_unit_test(a_draw_without_textures_is_not_bound_by_them),
        cmocka_unit_test(like_parts_share_the_blame),
        cmocka_unit_test(noise_gets_no_verdict),
        cmocka_unit_test(a_slower_setup_saves_nothing),
    };
    return cmocka_run_group_tests_name("timing", tests, NULL, NULL);
}
