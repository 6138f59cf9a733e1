#include "core/protocol/step_moves.h"
#include "core/protocol/step_values.h"
#include "core/protocol/step_watch.h"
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

static void assert_watch(const struct step_log *log, const char *expression, const char *expected) {
    struct bytes text = {0};
    json_t *leaf = step_watch(log, step_place(log, 0, 0), expression, NULL);
    text_append(&text, "%s ", field_or_empty(leaf, "type"));
    step_append_values(&text, leaf);
    assert_string_equal(text_of(&text), expected);
    bytes_finish(&text);
    json_decref(leaf);
}

TEST(a_watch_converts_its_numbers_as_glsl_does) {
    struct step_log log = open_two_calls();
    assert_watch(&log, "0xffffffffu == -1", "bool true");
    assert_watch(&log, "0xffffffff < 0", "bool true");
    assert_watch(&log, "-2 / 2u", "uint 2147483647");
    assert_watch(&log, "-8 >> 1u", "int -4");
    assert_watch(&log, "ivec2(7) / ivec2(2, 0)", "ivec2 (3, ?)");
    assert_watch(&log, "0.1 + 0.2", "float 0.3");
    assert_watch(&log, "0.1lf + 0.2lf", "double 0.30000000000000004");
    assert_watch(&log, "sqrt(double(2))", "double 1.4142135623730951");
    assert_watch(&log, "sqrt(4)", "float 2");
    assert_watch(&log, "isnan(double(2))", "bool false");
    step_log_close(&log);
}

TEST(an_inner_variable_hides_those_of_its_name_while_it_is_in_scope) {
    json_t *answer = json_loads(
        "{\"variables\": [{\"name\": \"a\"}, {\"name\": \"a\", \"from\": 3, \"until\": 4},"
        "{\"name\": \"a\", \"from\": 1, \"until\": 5}],"
        "\"steps\": [{\"point\": 1}, {\"point\": 2}, {\"point\": 4}, {\"point\": 5}],"
        "\"inputs\": [{\"name\": \"a\", \"variable\": 0}, {\"name\": \"a\", \"variable\": 1},"
        "{\"name\": \"a\", \"variable\": 2}]}",
        0, NULL);
    static const int declared_at[] = {0, 1, 3, 1};
    struct step_log log;
    assert_true(step_log_open(&log, answer));
    for (size_t step = 0; step < COUNT_OF(declared_at); step++) {
        json_t *variables = step_variables(&log, step_place(&log, step, 0));
        assert_int_equal(json_array_size(variables), 1);
        assert_int_equal(field_integer(json_array_get(variables, 0), "from"), declared_at[step]);
        json_decref(variables);
    }
    step_log_close(&log);
    json_decref(answer);
}

int run_step_log_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_margin_leaves_out_an_earlier_call_of_the_same_function),
        cmocka_unit_test(each_move_has_its_reverse),
        cmocka_unit_test(a_breakpoint_stops_a_step_over_and_a_line_is_sought_round_the_end),
        cmocka_unit_test(a_watch_converts_its_numbers_as_glsl_does),
        cmocka_unit_test(an_inner_variable_hides_those_of_its_name_while_it_is_in_scope),
    };
    return cmocka_run_group_tests_name("step_log", tests, NULL, NULL);
}
