/* An expression's text, for a compiler or for people. */
#pragma once
#include "replay/glsl/expression.h"

/* Appends it as GLSL, on one line. */
void expression_spell(struct bytes *text, const struct expression *expression);
/* Whether a second copy of it would do no harm, and has at most that many tokens. */
bool expression_can_repeat(const struct expression *expression, int most_tokens);
/* Appends its start, spaced as people write it. */
void expression_quote(struct bytes *text, const struct expression *expression);
