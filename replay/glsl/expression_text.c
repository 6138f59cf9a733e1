#include "replay/glsl/expression_text.h"

#define MAX_QUOTED_TOKENS 40

void expression_spell(struct bytes *text, const struct expression *expression) {
    source_spell(text, expression->span.first, expression->span.last + 1);
}

bool expression_can_repeat(const struct expression *expression, int most_tokens) {
    return !expression->has_effects && expression->span.last - expression->span.first < most_tokens;
}

static bool has_space_before(const struct token *at, const struct token *first) {
    if (at == first || token_is_among(at, ") ] , . [ ++ --") || token_is_among(at - 1, "( [ . !"))
        return false;
    if (token_is(at - 1, "-"))
        return at - 1 > first && (at[-2].kind != TOKEN_SYMBOL || token_is_among(at - 2, ") ]"));
    return !token_is(at, "(") || at[-1].kind != TOKEN_WORD;
}

void expression_quote(struct bytes *text, const struct expression *expression) {
    const struct token *first = expression->span.first, *at = first;
    for (; at <= expression->span.last && at - first < MAX_QUOTED_TOKENS; at++)
        text_append(text, "%s%s", has_space_before(at, first) ? " " : "", at->text);
    text_append(text, "%s", at <= expression->span.last ? " ..." : "");
}
