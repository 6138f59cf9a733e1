#include "core/format/record.h"
#include "unit.h"

static struct call blank_call(enum call_id id) {
    struct call call = {.info = &call_table[id], .result_size = NO_DATA};
    for (int i = 0; i < CALL_MAX_ARGS; i++)
        call.sizes[i] = NO_DATA;
    return call;
}

/* The result points into `bytes`. Every shorter record must be refused. */
static struct call round_trip(const struct call *call, struct bytes *bytes) {
    struct call decoded = {.info = call->info};
    bytes_resize(bytes, 0);
    record_put_inputs(bytes, call);
    record_put_outputs(bytes, call);
    for (size_t size = 0; size <= bytes->size; size++) {
        struct cursor in = {bytes->data, bytes->data + size, false};
        assert_int_equal(record_get_inputs(&in, &decoded) && record_get_outputs(&in, &decoded),
                         size == bytes->size);
    }
    return decoded;
}

TEST(every_call_comes_back) {
    static char data[] = "abcde";
    struct bytes bytes = {0};
    for (int id = 0; id < CALL_COUNT; id++) {
        struct call call = blank_call(id);
        char types[CALL_MAX_ARGS + 2];
        record_wire_types(call.info, types);
        for (int i = 0; i < call.info->arg_count; i++) {
            call.args[i].i = types[i + 1] == 'i' ? -100 - i : 100 + i;
            if (call.info->args[i].shape != SHAPE_SCALAR) {
                call.args[i].p = data;
                call.sizes[i] = sizeof data;
            }
        }
        struct call decoded = round_trip(&call, &bytes);
        for (int i = 0; i < call.info->arg_count; i++) {
            assert_int_equal(decoded.sizes[i], call.sizes[i]);
            if (call.sizes[i] == NO_DATA)
                assert_int_equal(decoded.args[i].u, call.args[i].u);
            else
                assert_memory_equal(decoded.args[i].p, data, sizeof data);
        }
    }
    bytes_finish(&bytes);
}

TEST(a_known_call_has_known_bytes) {
    struct bytes bytes = {0};
    struct call call = blank_call(CALL_glUniform1f);
    call.args[0].i = -1;
    call.args[1].f = -2;
    assert_true(round_trip(&call, &bytes).args[1].f == -2);
    assert_int_equal(bytes.size, 5);
    assert_memory_equal(bytes.data, "\x01\0\0\0\xc0", 5);
    bytes_finish(&bytes);
}

TEST(numbers_come_back_in_the_range_of_their_type) {
    struct bytes bytes = {0};
    struct call call = blank_call(CALL_glDrawArrays);
    call.args[1].i = INT32_MIN;
    call.args[2].i = 0x100000003;
    struct call decoded = round_trip(&call, &bytes);
    assert_true(decoded.args[1].i == INT32_MIN);
    assert_int_equal(decoded.args[2].i, 3);
    bytes_finish(&bytes);
}

TEST(long_data_stays_out_of_the_record) {
    static char data[RECORD_INLINE_LIMIT];
    struct bytes bytes = {0};
    struct call call = blank_call(CALL_glBufferData);
    call.args[2].p = data;
    call.sizes[2] = sizeof data - 1;
    assert_non_null(round_trip(&call, &bytes).args[2].p);
    call.sizes[2] = sizeof data;
    struct call decoded = round_trip(&call, &bytes);
    assert_null(decoded.args[2].p);
    assert_int_equal(decoded.sizes[2], sizeof data);
    bytes_finish(&bytes);
}

TEST(strings_keep_their_lengths) {
    const char *strings[] = {"void main", "", "\x93\xfa"};
    GLint lengths[] = {4, 0, -1}, length;
    struct bytes bytes = {0};
    struct call call = blank_call(CALL_glShaderSource);
    call.args[1].i = 3;
    call.args[2].p = (void *)strings;
    call.args[3].p = lengths;
    record_join_strings(&bytes, &call, 2);
    struct cursor in = {bytes.data, bytes.data + bytes.size, false};
    assert_string_equal(record_next_string(&in, &length), "void");
    assert_string_equal(record_next_string(&in, &length), "");
    assert_string_equal(record_next_string(&in, &length), "\x93\xfa");
    assert_int_equal(length, 2);
    assert_null(record_next_string(&in, &length));
    bytes_finish(&bytes);
}

int run_record_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_call_comes_back),
        cmocka_unit_test(a_known_call_has_known_bytes),
        cmocka_unit_test(numbers_come_back_in_the_range_of_their_type),
        cmocka_unit_test(long_data_stays_out_of_the_record),
        cmocka_unit_test(strings_keep_their_lengths),
    };
    return cmocka_run_group_tests_name("record", tests, NULL, NULL);
}
