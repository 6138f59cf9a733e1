/* Evaluates the conditions of #if and #elif. */
#include "replay/glsl/macros.h"
#include <stdlib.h>

int operator_precedence(const struct token *token) {
    static const char *const levels[] = {"||",    "^^",        "&&",    "|",   "^",    "&",
                                         "== !=", "< > <= >=", "<< >>", "+ -", "* / %"};
    if (token->kind != TOKEN_SYMBOL || strchr(",;)]", token->text[0]))
        return 0;
    for (size_t i = 0; i < COUNT_OF(levels); i++) {
        if (token_is_among(token, levels[i]))
            return (int)i + 1;
    }
    return 0;
}

int32_t operator_apply(const struct token *token, int32_t left, int32_t right) {
    int64_t a = left, b = right;
    const struct {
        const char *text;
        int64_t result;
    } results[] = {
        {"||", a || b},        {"&&", a && b},       {"^^", !a != !b},
        {"|", a | b},          {"^", a ^ b},         {"&", a & b},
        {"==", a == b},        {"!=", a != b},       {"<", a < b},
        {">", a > b},          {"<=", a <= b},       {">=", a >= b},
        {"+", a + b},          {"-", a - b},         {"*", a * b},
        {"/", b ? a / b : 0},  {"%", b ? a % b : 0}, {"<<", (uint32_t)a << (b & 31)},
        {">>", a >> (b & 31)},
    };
    for (size_t i = 0; i < COUNT_OF(results); i++) {
        if (token_is(token, results[i].text))
            return (int32_t)results[i].result;
    }
    return 0;
}

struct condition {
    struct macros *macros;
    const struct directive *directive;
    const struct token *at;
};

static int32_t evaluate(struct condition *in, int lowest, bool is_needed, int depth);

static int32_t evaluate_operand(struct condition *in, bool is_needed, int depth) {
    const struct token *token = in->at;
    in->macros->failed |= depth > SOURCE_MAX_NESTING;
    if (token->kind == TOKEN_END || in->macros->failed)
        return 0;
    in->at++;
    if (token_is(token, "(")) {
        int32_t value = evaluate(in, 1, is_needed, depth + 1);
        in->at += token_is(in->at, ")");
        return value;
    }
    if (token_is_among(token, "+ - ! ~")) {
        int32_t value = evaluate_operand(in, is_needed, depth + 1);
        return token_is(token, "!")   ? !value
               : token_is(token, "~") ? ~value
                                      : operator_apply(token, 0, value);
    }
    if (token->kind == TOKEN_WORD && is_needed) {
        struct undefined_word word = {*token, *in->directive};
        bytes_append(&in->macros->source->undefined_words, &word, sizeof word);
    }
    return token->kind == TOKEN_INTEGER ? (int32_t)strtoll(token->text, NULL, 0) : 0;
}

static int32_t evaluate(struct condition *in, int lowest, bool is_needed, int depth) {
    int32_t left = evaluate_operand(in, is_needed, depth);
    for (int level; (level = operator_precedence(in->at)) >= lowest;) {
        const struct token *sign = in->at++;
        bool is_settled = token_is(sign, left ? "||" : "&&");
        left = operator_apply(sign, left,
                              evaluate(in, level + 1, is_needed && !is_settled, depth + 1));
    }
    return left;
}

bool macros_evaluate(struct macros *macros, const struct directive *directive) {
    struct bytes plain = {0}, expanded = {0}, *undefined = &macros->source->undefined_words;
    size_t first_undefined = undefined->size;
    for (const struct token *at = directive->name + 1; at < directive->end; at++) {
        struct token token = *at;
        bool has_brackets = token_is(at + 1, "(");
        if (token_is(at, "defined") && directive->end - at > 1 + 2 * has_brackets) {
            token.text = macros_has(macros, at[1 + has_brackets].text) ? "1" : "0";
            token.kind = TOKEN_INTEGER;
            at += 1 + 2 * has_brackets;
        }
        bytes_append(&plain, &token, sizeof token);
    }
    if (plain.size)
        macros_expand(macros, (struct token *)plain.data, (struct token *)(plain.data + plain.size),
                      &expanded);
    bytes_append(&expanded, &(struct token){.text = ""}, sizeof(struct token));
    macros->failed |= plain.failed || expanded.failed;
    struct condition in = {macros, directive, (struct token *)expanded.data};
    bool is_true = in.at && !macros->failed && evaluate(&in, 1, true, 0);
    for (size_t at = first_undefined; at < undefined->size; at += sizeof(struct undefined_word))
        ((struct undefined_word *)(undefined->data + at))->directive.is_true = is_true;
    bytes_finish(&plain);
    bytes_finish(&expanded);
    return is_true;
}
