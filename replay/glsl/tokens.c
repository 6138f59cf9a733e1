#include "replay/glsl/tokens.h"
#include <stdlib.h>

struct scanner {
    const char *source;
    uint32_t at, size, line;
    uint32_t taken_end; /* after the last letter taken, and before any continuation */
    char *spelling;
};

static uint32_t line_break_size(const struct scanner *in, uint32_t at) {
    if (at >= in->size || (in->source[at] != '\n' && in->source[at] != '\r'))
        return 0;
    return in->source[at] == '\r' && at + 1 < in->size && in->source[at + 1] == '\n' ? 2 : 1;
}

static char peek(const struct scanner *in) {
    return in->at < in->size ? in->source[in->at] : '\0';
}

static void skip_continuations(struct scanner *in) {
    for (uint32_t size; peek(in) == '\\' && (size = line_break_size(in, in->at + 1)); in->line++)
        in->at += 1 + size;
}

static void advance(struct scanner *in) {
    uint32_t size = line_break_size(in, in->at);
    in->line += size != 0;
    in->taken_end = in->at += size ? size : in->at < in->size;
    skip_continuations(in);
}

static char peek_second(const struct scanner *in) {
    struct scanner ahead = *in;
    advance(&ahead);
    return peek(&ahead);
}

static char take(struct scanner *in) {
    char letter = *in->spelling++ = peek(in);
    advance(in);
    return letter;
}

static bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

static bool is_word_part(char letter) {
    return is_digit(letter) || letter == '_' || ((letter | 32) >= 'a' && (letter | 32) <= 'z');
}

static void skip_block_comment(struct scanner *in) {
    advance(in);
    advance(in);
    while (peek(in) && (peek(in) != '*' || peek_second(in) != '/'))
        advance(in);
    advance(in);
    advance(in);
}

/* Returns whether a line ended. One that ends inside a block comment does not count. */
static bool skip_space(struct scanner *in) {
    bool has_ended_line = false;
    for (char letter; (letter = peek(in));) {
        if (letter == '/' && peek_second(in) == '*') {
            skip_block_comment(in);
        } else if (letter == '/' && peek_second(in) == '/') {
            while (peek(in) && !line_break_size(in, in->at))
                advance(in);
        } else if (strchr(" \t\v\f\r\n", letter)) {
            has_ended_line |= letter == '\r' || letter == '\n';
            advance(in);
        } else {
            break;
        }
    }
    return has_ended_line;
}

static enum token_kind take_number(struct scanner *in) {
    bool is_hex = peek(in) == '0' && (peek_second(in) | 32) == 'x', is_float = false;
    while (is_word_part(peek(in)) || (peek(in) == '.' && !is_float)) {
        char letter = take(in);
        bool is_exponent = !is_hex && (letter | 32) == 'e';
        is_float |= is_exponent || letter == '.' || (!is_hex && (letter | 32) == 'f');
        if (is_exponent && (peek(in) == '+' || peek(in) == '-'))
            take(in);
    }
    return is_float ? TOKEN_FLOAT : TOKEN_INTEGER;
}

static enum token_kind take_token(struct scanner *in) {
    if (is_digit(peek(in)) || (peek(in) == '.' && is_digit(peek_second(in))))
        return take_number(in);
    char first = take(in);
    if (is_word_part(first)) {
        while (is_word_part(peek(in)))
            take(in);
        return TOKEN_WORD;
    }
    bool is_doubled = peek(in) == first && strchr("+-<>&|^#", first);
    if (is_doubled)
        take(in);
    if (peek(in) == '=' && strchr(is_doubled ? "<>" : "+-*/%<>=!&|^", first))
        take(in);
    return TOKEN_SYMBOL;
}

bool tokens_read(struct token_list *tokens, const char *source, size_t size) {
    struct bytes list = {0};
    size = size ? strnlen(source, size) : 0;
    *tokens = (struct token_list){.spellings = malloc(2 * size + 1)};
    struct scanner in = {source, .size = (uint32_t)size, .line = 1, .spelling = tokens->spellings};
    if (!in.spelling)
        return false;
    if (size >= 3 && memcmp(source, "\xef\xbb\xbf", 3) == 0)
        in.at = 3;
    skip_continuations(&in);
    for (bool opens_line; opens_line = skip_space(&in) || !list.size, peek(&in);) {
        struct token token = {in.spelling, in.at, .line = in.line, .opens_line = opens_line};
        token.kind = (uint8_t)take_token(&in);
        token.end = in.taken_end;
        *in.spelling++ = '\0';
        bytes_append(&list, &token, sizeof token);
        tokens->count++;
    }
    struct token end = {"", in.size, in.size, in.line, TOKEN_END, .opens_line = true};
    bytes_append(&list, &end, sizeof end);
    tokens->at = (struct token *)list.data;
    return !list.failed;
}

void tokens_finish(struct token_list *tokens) {
    free(tokens->at);
    free(tokens->spellings);
    *tokens = (struct token_list){0};
}
