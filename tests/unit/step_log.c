#include "core/protocol/step_moves.h"
#include "core/protocol/step_values.h"
#include "unit.h"
#include <stdlib.h>

/* Lines 5 and 6 of main each call f, which is lines 1 to 3. */
static struct step_log open_two_calls(void) {
    static const struct {
        int line, depth;
        const char *kind;
    } steps[] = {{4, 0, "enter"}, {5, 0, "statement"}, {1, 1, "enter"},     {2, 1, "statement"},
                 {3, 1, "leave"}, {5, 0, "resume"},    {6, 0, "statement"}, {1, 1, "enter"},
                 {3, 1, "leave"}, {6, 0, "resume"},    {7, 0, "leave"}};
    json_t *list = json_array(), *answer = json_pack("{s:o}", "steps", list);
    struct step_log log;
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        json_array_append_new(list,
                              json_pack("{s:i,s:i,s:i,s:s,s:s}", "line", steps[i].line, "point",
                                        steps[i].line, "depth", steps[i].depth, "kind",
                                        steps[i].kind, "function", steps[i].depth ? "f" : "main"));
    assert_true(step_log_open(&log, answer));
    json_decref(answer);
    return log;
}

static void assert_margin(const struct step_log *log, size_t now, const char *expected) {
    json_t *margin = step_margin(log, now);
    char *text = json_dumps(margin, JSON_COMPACT | JSON_SORT_KEYS);
    assert_string_equal(text, expected);
    free(text);
    json_decref(margin);
}

TEST(the_margin_leaves_out_an_earlier_call_of_the_same_function) {
    struct step_log log = open_two_calls();
    assert_margin(&log, 6, "{\"1\":2,\"2\":3,\"3\":4,\"4\":0,\"5\":5}");
    assert_margin(&log, 8, "{\"1\":7,\"4\":0,\"5\":5,\"6\":6}");
    step_log_close(&log);
}

TEST(each_move_has_its_reverse) {
    static const struct {
        enum step_move move;
        size_t from, forwards, backwards;
    } cases[] = {
        {STEP_INTO, 6, 7, 5}, {STEP_OVER, 6, 10, 1}, {STEP_OUT, 3, 5, 1}, {STEP_RUN, 3, 10, 0}};
    struct step_log log = open_two_calls();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_equal(step_move(&log, cases[i].from, cases[i].move, false, NULL, 0).step,
                         cases[i].forwards);
        assert_int_equal(step_move(&log, cases[i].from, cases[i].move, true, NULL, 0).step,
                         cases[i].backwards);
    }
    step_log_close(&log);
}

TEST(a_breakpoint_stops_a_step_over_and_a_line_is_sought_round_the_end) {
    struct step_log log = open_two_calls();
    assert_int_equal(
        step_move(&log, 1, STEP_OVER, false, &(struct step_breakpoint){.line = 2}, 1).step, 3);
    assert_int_equal(step_run_to_line(&log, 8, 5), 1);
    assert_true(step_run_to_line(&log, 0, 9) == NO_STEP);
    step_log_close(&log);
}

int run_step_log_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_margin_leaves_out_an_earlier_call_of_the_same_function),
        cmocka_unit_test(each_move_has_its_reverse),
        cmocka_unit_test(a_breakpoint_stops_a_step_over_and_a_line_is_sought_round_the_end),
    };
    return cmocka_run_group_tests_name("step_log", tests, NULL, NULL);
}
