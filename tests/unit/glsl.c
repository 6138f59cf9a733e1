/* The GLSL front end, from tokens to types. */
#include "replay/glsl/syntax.h"
#include "unit.h"
#include <stdlib.h>

#define ES3 "#version 300 es\n"

static struct source source;
static struct syntax syntax;
static struct bytes spelled;

static int forget(__attribute__((unused)) void **state) {
    syntax_finish(&syntax);
    source_forget(&source);
    bytes_finish(&source.text);
    bytes_finish(&spelled);
    syntax = (struct syntax){0};
    return 0;
}

static bool read_source(const char *text) {
    forget(NULL);
    source.stage = GL_FRAGMENT_SHADER;
    text_append(&source.text, "%s", text);
    return source_read(&source, "GL_EXT_one GL_EXT_two");
}

static void parse(const char *text) {
    assert_true(read_source(text) && syntax_read(&syntax, &source));
}

/* What a compiler sees, with a space between the tokens. */
static const char *code_of(const char *text) {
    assert_true(read_source(text));
    for (size_t i = 0; i < source.code_count; i++)
        text_append(&spelled, i ? " %s" : "%s", source.code[i].text);
    return text_of(&spelled);
}

static const struct symbol *symbol_named(const char *name) {
    EACH_SYMBOL (symbol, syntax) {
        if (symbol->name && token_is(symbol->name, name))
            return symbol;
    }
    fail_msg("no symbol is named %s", name);
    abort();
}

TEST(operators_are_as_long_as_they_can_be) {
    assert_string_equal(code_of("a+++b<<=c>=d^^e.x"), "a ++ + b <<= c >= d ^^ e . x");
}

TEST(numbers_keep_their_exponents_and_suffixes) {
    static const enum token_kind kinds[] = {TOKEN_INTEGER, TOKEN_INTEGER, TOKEN_FLOAT, TOKEN_FLOAT,
                                            TOKEN_FLOAT};
    assert_string_equal(code_of("7u 0xE 1. .5f 2e-3"), "7u 0xE 1. .5f 2e-3");
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        assert_int_equal(source.code[i].kind, kinds[i]);
}

TEST(comments_continuations_and_a_bom_leave_only_their_lines) {
    assert_string_equal(code_of("\ufeffa /* one\r\ntwo */ b // c \\\nd\r\nspl\\\r\nit e"),
                        "a b split e");
    assert_int_equal(source.code[0].line, 1);
    assert_int_equal(source.code[1].line, 2);
    assert_int_equal(source.code[2].line, 4);
    assert_int_equal(source.code[3].line, 5);
}

TEST(macros_expand_their_arguments_and_never_themselves) {
    assert_string_equal(code_of("#define N 4\n#define TWICE(x) (x + x)\nTWICE(f(N, 1)) TWICE"),
                        "( f ( 4 , 1 ) + f ( 4 , 1 ) ) TWICE");
    assert_string_equal(code_of("#define A B + 1\n#define B A\nA"), "A + 1");
    assert_string_equal(code_of("#define F(x) x + 1\n#define G F\nG(2) G"), "2 + 1 F");
    assert_string_equal(code_of("#define SPACED (x)\nSPACED(1)\n#undef SPACED\nSPACED"),
                        "( x ) ( 1 ) SPACED");
}

TEST(an_expanded_token_has_the_place_of_its_use) {
    assert_string_equal(code_of("#define JOIN(a, b) a##b\n\nJOIN(vec, 4)"), "vec4");
    assert_true(source.code[0].is_expanded && source.code[0].is_pasted);
    assert_int_equal(source.code[0].line, 3);
}

TEST(one_branch_of_a_condition_is_taken) {
    assert_string_equal(code_of(ES3 "#if 1 + 2 * 3 == 9\na\n#elif __VERSION__ == 300 && GL_ES\n"
                                    "#ifdef GL_EXT_on\nb\n#else\nc\n#endif\n#elif 1\nd\n#else\ne\n"
                                    "#endif\n#if defined(GL_EXT_two) && !defined X\nf\n#endif"),
                        "c f");
    assert_string_equal(code_of("#if 0\n#define A 1\n#if 1\na\n#endif\n#endif\nA"), "A");
}

TEST(an_undefined_word_in_a_condition_is_zero_and_noted) {
    assert_string_equal(code_of("#if MISSING + 1 / 0\na\n#else\nb\n#endif"), "b");
    assert_int_equal(ARRAY_COUNT(struct undefined_word, source.undefined_words), 1);
}

TEST(the_version_is_100_unless_it_is_stated) {
    assert_true(read_source("void main() {}"));
    assert_true(source.version == 100 && source_is_es(&source));
    assert_true(read_source("/* first */ # version 310 es\n"));
    assert_true(source.version == 310 && source_is_es(&source));
    assert_true(read_source("#version 450 core\n"));
    assert_true(source.version == 450 && !source_is_es(&source));
}

TEST(a_macro_that_doubles_forty_times_is_refused) {
    struct bytes text = {0};
    for (int i = 0; i < 40; i++)
        text_append(&text, "#define M%d M%d M%d\n", i + 1, i, i);
    text_append(&text, "M40");
    assert_false(read_source(text_of(&text)));
    bytes_finish(&text);
}

TEST(edits_keep_every_line_in_its_place) {
    assert_true(read_source("a\nb /* gone */\nc\nd"));
    source_replace(&source, &source.code[1], &source.code[2], "new");
    source_insert_before(&source, &source.code[3], "x ");
    source_insert_before(&source, &source.code[3], "y ");
    assert_true(source_apply_edits(&source));
    assert_true(source_read(&source, ""));
    assert_int_equal(source.code_count, 5);
    assert_true(token_is(&source.code[1], "new") && source.code[1].line == 2);
    assert_true(token_is(&source.code[2], "x") && token_is(&source.code[3], "y"));
    assert_true(token_is(&source.code[4], "d") && source.code[4].line == 4);
}

TEST(declarations_have_their_types_storage_and_precision) {
    parse(ES3 "precision mediump float; const int N = 2 + 1;\n"
              "uniform highp mat2x3 turns[N * 2], turn; in vec2 uv;");
    const struct symbol *turns = symbol_named("turns");
    assert_int_equal(turns->type.base, TYPE_FLOAT);
    assert_true(turns->type.columns == 2 && turns->type.rows == 3);
    assert_int_equal(turns->type.length, 6);
    assert_string_equal(turns->declaration.storage, "uniform");
    assert_int_equal(turns->declaration.precision, PRECISION_HIGH);
    assert_ptr_equal(turns->next_declared, symbol_named("turn"));
    assert_int_equal(symbol_named("turn")->type.dimensions, 0);
    assert_int_equal(symbol_named("uv")->declaration.precision, PRECISION_MEDIUM);
}

TEST(an_array_with_no_length_is_as_long_as_its_uses) {
    parse("#version 150\nin float used[]; void main() { float a = used[4] + used[1]; }");
    assert_true(symbol_named("used")->type.is_sized_by_use);
    assert_int_equal(symbol_named("used")->type.length, 5);
}

TEST(structs_blocks_and_functions_have_children) {
    parse(ES3 "struct Light { vec3 at; }; uniform Scene { Light sun; } scene;\n"
              "float shade(out int count) { float local; return local; }");
    assert_int_equal(symbol_named("Scene")->kind, SYMBOL_BLOCK);
    assert_ptr_equal(symbol_named("sun")->type.structure, symbol_named("Light"));
    assert_ptr_equal(symbol_named("Light")->children, symbol_named("at"));
    assert_ptr_equal(symbol_named("shade")->children, symbol_named("count"));
    assert_int_equal(symbol_named("count")->kind, SYMBOL_PARAMETER);
    assert_int_equal(symbol_named("local")->kind, SYMBOL_LOCAL);
    assert_true(token_is(symbol_named("local")->scope_last, "}"));
}

TEST(an_implicit_conversion_is_found_by_the_innermost_name) {
    parse(ES3 "float n; void main() { float a = n; { int n = 1; float b = n * 2; } a = n; }");
    const struct conversion *conversion = ARRAY_OF(struct conversion, syntax.conversions);
    assert_int_equal(ARRAY_COUNT(struct conversion, syntax.conversions), 1);
    assert_true(token_is(conversion->span.first, "n") && token_is(conversion->span.last, "2"));
    assert_int_equal(conversion->type.base, TYPE_FLOAT);
}

TEST(the_outline_nests_statements) {
    static const struct {
        enum statement_kind kind;
        size_t parent;
    } expected[] = {{STATEMENT_BLOCK, 0}, {STATEMENT_LOOP, 1},   {STATEMENT_BRANCH, 2},
                    {STATEMENT_JUMP, 3},  {STATEMENT_SIMPLE, 3}, {STATEMENT_JUMP, 1}};
    parse(ES3 "void main() { while (true) if (false) break; else f(); discard; }");
    assert_int_equal(ARRAY_COUNT(struct statement, syntax.outline), COUNT_OF(expected));
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        assert_int_equal(ARRAY_OF(struct statement, syntax.outline)[i].kind, expected[i].kind);
        assert_int_equal(ARRAY_OF(struct statement, syntax.outline)[i].parent, expected[i].parent);
    }
}

TEST(the_parser_goes_on_after_what_it_does_not_understand) {
    parse(ES3 "@ nonsense here; void f() { ) ; } uniform int later;");
    assert_int_equal(symbol_named("later")->type.base, TYPE_INT);
}

int run_glsl_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operators_are_as_long_as_they_can_be),
        cmocka_unit_test(numbers_keep_their_exponents_and_suffixes),
        cmocka_unit_test(comments_continuations_and_a_bom_leave_only_their_lines),
        cmocka_unit_test(macros_expand_their_arguments_and_never_themselves),
        cmocka_unit_test(an_expanded_token_has_the_place_of_its_use),
        cmocka_unit_test(one_branch_of_a_condition_is_taken),
        cmocka_unit_test(an_undefined_word_in_a_condition_is_zero_and_noted),
        cmocka_unit_test(the_version_is_100_unless_it_is_stated),
        cmocka_unit_test(a_macro_that_doubles_forty_times_is_refused),
        cmocka_unit_test(edits_keep_every_line_in_its_place),
        cmocka_unit_test(declarations_have_their_types_storage_and_precision),
        cmocka_unit_test(an_array_with_no_length_is_as_long_as_its_uses),
        cmocka_unit_test(structs_blocks_and_functions_have_children),
        cmocka_unit_test(an_implicit_conversion_is_found_by_the_innermost_name),
        cmocka_unit_test(the_outline_nests_statements),
        cmocka_unit_test(the_parser_goes_on_after_what_it_does_not_understand),
    };
    return cmocka_run_group_tests_name("glsl", tests, NULL, forget);
}
