#include "core/api/effects.h"
#include "core/gl/state_table.h"
#include "unit.h"

#define MAX_LISTED 8

struct listed {
    struct call call;
    struct effect effects[MAX_LISTED];
    int count;
};

#define LIST(listed, name, ...)                                                                    \
    list(listed, CALL_##name, (const uint64_t[CALL_MAX_ARGS]){__VA_ARGS__})

static int list(struct listed *listed, enum call_id id, const uint64_t *args) {
    *listed = (struct listed){.call.info = &call_table[id]};
    for (int i = 0; i < CALL_MAX_ARGS; i++)
        listed->call.args[i].u = args[i];
    EACH_EFFECT (effect, &listed->call) {
        assert_true(listed->count < MAX_LISTED);
        listed->effects[listed->count++] = effect;
    }
    return listed->count;
}

static void assert_bound(struct reference object, enum object_kind kind, GLenum target) {
    assert_true(object.is_bound);
    assert_int_equal(object.kind, kind);
    assert_int_equal(object.target, target);
}

static void assert_named(struct reference object, enum object_kind kind, uint64_t name) {
    assert_false(object.is_bound);
    assert_int_equal(object.kind, kind);
    assert_int_equal(object.name, name);
}

TEST(one_rule_serves_the_bound_object_and_the_named_one) {
    struct listed bound, named;
    assert_int_equal(LIST(&bound, glUniform4fv, 7, 3), 1);
    assert_int_equal(LIST(&named, glProgramUniform4fvEXT, 9, 7, 3), 1);
    assert_bound(bound.effects->owner, OBJECT_PROGRAM, GL_PROGRAM);
    assert_named(named.effects->owner, OBJECT_PROGRAM, 9);
    assert_true(bound.effects->index == 7 && named.effects->index == 7);
    assert_true(bound.effects->count == 3 && named.effects->count == 3);
}

TEST(a_copy_reads_before_it_writes) {
    struct listed copy;
    assert_int_equal(LIST(&copy, glCopyBufferSubData, GL_ARRAY_BUFFER, GL_UNIFORM_BUFFER, 1, 2, 3),
                     2);
    assert_int_equal(copy.effects[0].verb, VERB_READS);
    assert_bound(copy.effects[0].owner, OBJECT_BUFFER, GL_ARRAY_BUFFER);
    assert_int_equal(copy.effects[1].verb, VERB_WRITES);
    assert_bound(copy.effects[1].owner, OBJECT_BUFFER, GL_UNIFORM_BUFFER);
    assert_true(copy.effects[1].index == 2 && copy.effects[1].count == 3);
    LIST(&copy, glCopyImageSubData, 4, GL_RENDERBUFFER, [6] = 5, GL_TEXTURE_3D);
    assert_named(copy.effects[0].owner, OBJECT_RENDERBUFFER, 4);
    assert_named(copy.effects[1].owner, OBJECT_TEXTURE, 5);
}

TEST(an_enum_that_stands_for_two_gives_both) {
    struct listed both;
    assert_int_equal(LIST(&both, glBindFramebuffer, GL_FRAMEBUFFER, 3), 2);
    assert_int_equal(both.effects[0].key, GL_DRAW_FRAMEBUFFER);
    assert_int_equal(both.effects[1].key, GL_READ_FRAMEBUFFER);
    assert_int_equal(
        LIST(&both, glFramebufferRenderbuffer, GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, 0, 6),
        2);
    assert_int_equal(both.effects[0].key, GL_DEPTH_ATTACHMENT);
    assert_int_equal(both.effects[1].key, GL_STENCIL_ATTACHMENT);
    assert_bound(both.effects[1].owner, OBJECT_FRAMEBUFFER, GL_DRAW_FRAMEBUFFER);
    assert_named(both.effects[1].value, OBJECT_RENDERBUFFER, 6);
}

TEST(containers_own_some_bindings) {
    struct listed bind;
    assert_int_equal(LIST(&bind, glBindBuffer, GL_ELEMENT_ARRAY_BUFFER, 2), 1);
    assert_bound(bind.effects->owner, OBJECT_VERTEX_ARRAY, GL_VERTEX_ARRAY);
    assert_int_equal(LIST(&bind, glBindBufferBase, GL_TRANSFORM_FEEDBACK_BUFFER, 1, 2), 2);
    assert_bound(bind.effects[0].owner, OBJECT_FEEDBACK, GL_TRANSFORM_FEEDBACK);
    assert_int_equal(bind.effects[1].owner.kind, OBJECT_NONE);
}

/* The generator finds a row's selector and index by the names of the arguments. */
TEST(the_state_table_and_the_effects_agree) {
    for (const struct state_row *row = state_rows; row < state_rows + state_row_count; row++) {
        struct listed set;
        uint64_t args[CALL_MAX_ARGS] = {row->selector ? row->selector : 5, 5};
        bool is_face = row->selector == GL_FRONT || row->selector == GL_BACK;
        assert_int_equal(list(&set, row->setter, args), 1);
        assert_int_equal(set.effects->verb, VERB_SETS);
        assert_int_equal(set.effects->key,
                         is_face || row->selector == GL_FRONT_AND_BACK ? 0 : row->selector);
        assert_int_equal(set.effects->index, is_face            ? row->selector == GL_BACK
                                             : row->index_limit ? 5
                                                                : EVERY_INDEX);
    }
}

int run_effects_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_rule_serves_the_bound_object_and_the_named_one),
        cmocka_unit_test(a_copy_reads_before_it_writes),
        cmocka_unit_test(an_enum_that_stands_for_two_gives_both),
        cmocka_unit_test(containers_own_some_bindings),
        cmocka_unit_test(the_state_table_and_the_effects_agree),
    };
    return cmocka_run_group_tests_name("effects", tests, NULL, NULL);
}
