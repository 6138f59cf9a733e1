#include "core/base/bytes.h"
#include "unit.h"

TEST(varints_have_their_documented_bytes) {
    struct bytes bytes = {0};
    bytes_append_varint(&bytes, 127);
    bytes_append_varint(&bytes, 300);
    assert_int_equal(bytes.size, 3);
    assert_memory_equal(bytes.data, "\x7f\xac\x02", 3);
    bytes_finish(&bytes);
}

TEST(varints_of_every_length_come_back) {
    struct bytes bytes = {0};
    for (int bit = 0; bit < 64; bit++) {
        bytes_append_varint(&bytes, (uint64_t)1 << bit);
        bytes_append_varint(&bytes, UINT64_MAX >> bit);
    }
    struct cursor in = {bytes.data, bytes.data + bytes.size, false};
    for (int bit = 0; bit < 64; bit++) {
        assert_int_equal(cursor_varint(&in), (uint64_t)1 << bit);
        assert_int_equal(cursor_varint(&in), UINT64_MAX >> bit);
    }
    assert_false(in.failed);
    assert_int_equal(cursor_left(&in), 0);
    bytes_finish(&bytes);
}

TEST(cut_and_endless_varints_fail) {
    const uint8_t digits[] = "\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80";
    struct cursor cut = {digits, digits + 2, false}, endless = {digits, digits + 12, false};
    assert_int_equal(cursor_varint(&cut), 0);
    assert_int_equal(cursor_varint(&endless), 0);
    assert_true(cut.failed && endless.failed);
}

TEST(a_cursor_remembers_failure) {
    const uint8_t data[4] = {0};
    struct cursor in = {data, data + sizeof data, false};
    assert_ptr_equal(cursor_take(&in, 3), data);
    assert_null(cursor_take(&in, UINT64_MAX));
    assert_null(cursor_take(&in, 1));
}

TEST(an_impossible_size_fails_and_keeps_the_contents) {
    struct bytes bytes = {0};
    bytes_append(&bytes, "abc", 3);
    assert_null(bytes_extend(&bytes, SIZE_MAX - 1));
    assert_true(bytes.failed);
    assert_int_equal(bytes.size, 3);
    assert_memory_equal(bytes.data, "abc", 3);
    assert_non_null(bytes_resize(&bytes, 1));
    assert_false(bytes.failed);
    bytes_finish(&bytes);
}

int run_bytes_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(varints_have_their_documented_bytes),
        cmocka_unit_test(varints_of_every_length_come_back),
        cmocka_unit_test(cut_and_endless_varints_fail),
        cmocka_unit_test(a_cursor_remembers_failure),
        cmocka_unit_test(an_impossible_size_fails_and_keeps_the_contents),
    };
    return cmocka_run_group_tests_name("bytes", tests, NULL, NULL);
}
