/* Splits GLSL into tokens. Comments, line continuations, a BOM and what follows a NUL give none. */
#pragma once
#include "core/base/text.h"
#include <string.h>

enum token_kind {
    TOKEN_END,
    TOKEN_WORD,
    TOKEN_INTEGER,
    TOKEN_FLOAT,
    TOKEN_SYMBOL,
};

struct token {
    const char *text;    /* NUL-terminated, and joined where a line continuation split it */
    uint32_t start, end; /* bytes of the source */
    uint32_t line;       /* from 1, as an editor counts */
    uint8_t kind;
    bool opens_line;  /* a '#' that does begins a directive, which lasts until the next that does */
    bool is_expanded; /* it came out of a macro, and its place is that of the macro's use */
    bool is_pasted;   /* ## made it */
    bool is_keyword;  /* the parser took it for a qualifier, a type or a built-in function */
};

struct token_list {
    struct token *at; /* followed by a TOKEN_END */
    uint32_t count;
    char *spellings;
};

/* False without memory. `size` is below 2 GiB. */
bool tokens_read(struct token_list *tokens, const char *source, size_t size);
void tokens_finish(struct token_list *tokens);

static inline bool token_is(const struct token *token, const char *text) {
    return token->text[0] == text[0] && strcmp(token->text, text) == 0;
}

static inline bool token_is_among(const struct token *token, const char *words) {
    return word_is_among(token->text, words);
}
