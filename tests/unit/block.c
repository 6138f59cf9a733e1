#include "core/gl/block.h"
#include "unit.h"

static void add(struct block_writer *writer, struct call call) {
    packed_measure(&call);
    block_add(writer, &call);
}

#define ADD(writer, name, ...)                                                                     \
    add(writer, (struct call){&call_table[CALL_##name], .args = {__VA_ARGS__}})

static void keep_vertex(const struct block_vertex *vertex, void *list) {
    bytes_append(list, vertex, sizeof *vertex);
}

static void keep_name(struct call *call, void *text) {
    bytes_append(text, call->info->name, strlen(call->info->name));
    bytes_append(text, " ", 1);
}

static void write_sample(struct block_writer *writer) {
    ADD(writer, glColor3ub, {255}, {0}, {51});
    ADD(writer, glVertex2s, {.i = -3}, {.i = 4});
    ADD(writer, glMultiTexCoord1dv, {GL_TEXTURE2}, {.p = (double[]){0.25}});
    ADD(writer, glNormalP3ui, {GL_INT_2_10_10_10_REV}, {0x201u << 10 | 0x1ff});
    ADD(writer, glVertexAttrib3f, {0}, {.f = 1}, {.f = 2}, {.f = 3});
    ADD(writer, glColor4fv, {.p = (float[]){1, 1, 1, 1}});
}

TEST(a_block_gives_its_vertices_and_last_values) {
    struct block_writer writer = {0};
    struct bytes list = {0}, names = {0};
    write_sample(&writer);
    struct call block = block_call(&writer, GL_LINES, 0);
    assert_int_equal(block.args[1].i, 2);
    assert_true(block_visit_vertices(&block, keep_vertex, &list));
    const struct block_vertex *vertices = ARRAY_OF(struct block_vertex, list);
    assert_int_equal(ARRAY_COUNT(struct block_vertex, list), 2);
    assert_memory_equal(vertices[0].values[ARRAY_POSITION], ((double[]){-3, 4, 0, 1}), 32);
    assert_memory_equal(vertices[0].values[ARRAY_COLOR], ((double[]){1, 0, 0.2, 1}), 32);
    assert_false(vertices[0].given >> ARRAY_NORMAL & 1);
    assert_memory_equal(vertices[1].values[ARRAY_POSITION], ((double[]){1, 2, 3, 1}), 32);
    assert_memory_equal(vertices[1].values[ARRAY_NORMAL], ((double[]){1, -1, 0, 1}), 32);
    assert_memory_equal(vertices[1].values[ARRAY_TEXCOORD0 + 2], ((double[]){0.25, 0, 0, 1}), 32);
    block_visit_last_setters(&block, keep_name, &names);
    bytes_append(&names, "", 1);
    assert_string_equal((char *)names.data, "glMultiTexCoord1dv glNormalP3ui glColor4fv ");
    bytes_finish(&names);
    bytes_finish(&list);
    bytes_finish(&writer.data);
}

TEST(a_block_is_sound_only_where_a_call_ends) {
    struct block_writer writer = {0};
    int sound = 0;
    write_sample(&writer);
    struct call block = block_call(&writer, GL_LINES, 0);
    for (; block.sizes[3]; block.sizes[3]--)
        sound += block_is_sound(&block);
    assert_int_equal(sound, 6);
    bytes_finish(&writer.data);
}

TEST(a_block_holds_no_call_that_could_read_unchecked_memory) {
    const struct call calls[] = {
        {&call_table[CALL_glDrawArrays], .args = {{GL_POINTS}, {0}, {9}}},
        {&call_table[CALL_glArrayElement], .args = {{7}}},
        {&call_table[CALL_glVertex4dv], .args = {{.p = (double[1]){0}}}, .sizes = {8}},
        {&call_table[CALL_glColor3fv], .sizes = {NO_DATA}},
    };
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        struct block_writer writer = {0};
        block_add(&writer, &calls[i]);
        struct call block = block_call(&writer, GL_POINTS, 0);
        assert_false(block_is_sound(&block));
        bytes_finish(&writer.data);
    }
}

int run_block_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_block_gives_its_vertices_and_last_values),
        cmocka_unit_test(a_block_is_sound_only_where_a_call_ends),
        cmocka_unit_test(a_block_holds_no_call_that_could_read_unchecked_memory),
    };
    return cmocka_run_group_tests_name("block", tests, NULL, NULL);
}
