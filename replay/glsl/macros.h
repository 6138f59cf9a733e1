/* The preprocessor's macros, and the conditions that use them. */
#pragma once
#include "core/base/map.h"
#include "replay/glsl/source.h"

struct macros {
    struct source *source;
    const char *extensions;
    struct map by_name; /* from a name's hash to the name in its #define */
    size_t work;        /* tokens handled, which bounds a macro that grows exponentially */
    uint32_t line;      /* of the use being expanded, as an editor counts */
    int64_t line_shift; /* what #line has added to that */
    const char *file;   /* what __FILE__ gives, or NULL for 0 */
    bool failed;
};

void macros_define(struct macros *macros, const struct token *name);
void macros_undefine(struct macros *macros, const struct token *name);
bool macros_has(const struct macros *macros, const char *name);
/* Appends the expansion of the tokens from `at` up to `end`. */
void macros_expand(struct macros *macros, const struct token *at, const struct token *end,
                   struct bytes *out);
void macros_follow_line(struct macros *macros, const struct directive *directive);
/* Evaluates an #if or #elif. Undefined words count as 0, and go to the source's list. */
bool macros_evaluate(struct macros *macros, const struct directive *directive);

/* 0 unless it is a binary operator. More binds tighter. */
int operator_precedence(const struct token *token);
/* The operator's result on 32-bit integers; 0 where that is undefined. */
int32_t operator_apply(const struct token *token, int32_t left, int32_t right);
