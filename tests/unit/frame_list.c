#include "core/base/frame_list.h"
#include "unit.h"
#include <stdio.h>
#include <string.h>

/* The list in its plain form, or what is wrong with it. */
static const char *parsed(const char *text) {
    static char plain[8192];
    static struct error error;
    struct frame_list list = {0};
    if (!frame_list_add(text, &list, &error)) {
        *strstr(error.text, ". Examples") = '\0';
        return strstr(error.text, "': ") + 3;
    }
    frame_list_format(&list, ',', plain, sizeof plain);
    return plain;
}

TEST(ranges_have_many_spellings) {
    const char *const spellings[] = {"100-102",      "100..102",     "100...102",
                                     "100\u2013102", "100\u2014102", "100\uff5e102",
                                     " 100 - 102\n", "100:102",      "100,101,102,"};
    for (size_t i = 0; i < sizeof spellings / sizeof spellings[0]; i++)
        assert_string_equal(parsed(spellings[i]), "100-102");
}

TEST(lists_are_sorted_and_merged) {
    assert_string_equal(parsed("0"), "0");
    assert_string_equal(parsed("100, 102"), "100,102");
    assert_string_equal(parsed("100-102,5"), "5,100-102");
    assert_string_equal(parsed("1-9,3-4,10,12,12"), "1-10,12");
    assert_string_equal(parsed("010"), "10");
    assert_string_equal(parsed("0-2000000000"), "0-2000000000");
}

TEST(mistakes_are_named) {
    const char *const no_number[] = {"", "abc", "-5", "5-", "1,,2", "1.5", "1-2-3", "0x10", "1e3"};
    for (size_t i = 0; i < sizeof no_number / sizeof no_number[0]; i++)
        assert_string_equal(parsed(no_number[i]), "expected a frame number");
    assert_string_equal(parsed("102-100"), "a range must name its first frame first");
    assert_string_equal(parsed("4294967301"), "frame numbers go up to 2000000000");
    assert_string_equal(parsed("99999999999999999999999"), "frame numbers go up to 2000000000");
    assert_string_equal(parsed("1,000"),
                        "a comma separates frames, so write large numbers without one");
}

TEST(a_list_holds_256_ranges) {
    char text[4096] = "0";
    int used = 1;
    for (int i = 1; i < FRAME_LIST_MAX_RANGES; i++)
        used += sprintf(text + used, ",%d", 2 * i);
    assert_string_equal(parsed(text), text);
    sprintf(text + used, ",9999");
    assert_string_equal(parsed(text), "a list holds at most 256 frames or ranges");
}

TEST(only_a_split_list_takes_the_next_word) {
    assert_true(frame_list_continues("100,", "102"));
    assert_true(frame_list_continues("100", "-"));
    assert_true(frame_list_continues("100", ",102"));
    assert_false(frame_list_continues("100", "102"));
    assert_false(frame_list_continues("100", "--"));
    assert_false(frame_list_continues("100", "-1"));
    assert_false(frame_list_continues("100", "../app"));
    assert_false(frame_list_continues("100,", "./app"));
}

int run_frame_list_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ranges_have_many_spellings),
        cmocka_unit_test(lists_are_sorted_and_merged),
        cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(a_list_holds_256_ranges),
        cmocka_unit_test(only_a_split_list_takes_the_next_word),
    };
    return cmocka_run_group_tests_name("frame_list", tests, NULL, NULL);
}
