#include "interposer/save/block_writes.h"
#include "core/base/bytes.h"
#include <ctype.h>

#define MAX_NAMES 64

/* A word, or one other character. It is empty at the end. */
struct token {
    const char *at;
    size_t length;
};

static bool is_letter(char c) {
    return isalnum((unsigned char)c) || c == '_';
}

static struct token next(struct token token) {
    const char *at = token.at + token.length;
    for (const char *end;; at++) {
        if (at[0] == '/' && at[1] == '/')
            at += strcspn(at, "\r\n") - 1;
        else if (at[0] == '/' && at[1] == '*' && (end = strstr(at + 2, "*/")))
            at = end + 1;
        else if (!isspace((unsigned char)*at))
            break;
    }
    size_t length = 0;
    while (is_letter(at[length]))
        length++;
    return (struct token){at, length ? length : *at != '\0'};
}

#define EACH_TOKEN(token, text)                                                                    \
    for (struct token token = next((struct token){text, 0}); (token).length;                       \
         (token) = next(token)) /* NOLINT */

static bool is(struct token token, const char *word) {
    return token.length == strlen(word) && memcmp(token.at, word, token.length) == 0;
}

static bool starts(struct token token, const char *text) {
    return strncmp(token.at, text, strlen(text)) == 0;
}

/* Whether what follows a variable, with its members and indices, changes it. */
static bool is_assigned(struct token variable) {
    struct token token = next(variable);
    for (int depth = 0; token.length && (depth || strchr(".[)", *token.at)); token = next(token)) {
        depth += is(token, "[") - is(token, "]");
        if (!depth && is(token, "."))
            token = next(token);
    }
    const char *at = token.at;
    return starts(token, "++") || starts(token, "--") || starts(token, "<<=") ||
           starts(token, ">>=") || (at[0] == '=' && at[1] != '=') ||
           (at[0] && strchr("+-*/%&|^", at[0]) && at[1] == '=');
}

static bool has_output_arguments(struct token token) {
    static const char *const functions[] = {"modf",       "frexp",        "uaddCarry",
                                            "usubBorrow", "umulExtended", "imulExtended"};
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        if (is(token, functions[i]))
            return true;
    }
    return starts(token, "atomic");
}

/* A macro for a number, as most are, cannot hide a write. */
static bool defines_code(struct token define) {
    struct token name = next(define);
    const char *value = name.at + name.length;
    return !strchr("\r\n", value[strspn(value, " \t0123456789.uf")]);
}

static bool may_change_any(const char *text, const struct token *names, int count) {
    int parentheses = 0;
    bool is_stepped = false; /* after a ++ or a -- that no operand has followed yet */
    EACH_TOKEN(token, text) {
        parentheses += is(token, "(") - is(token, ")");
        if (has_output_arguments(token) || (is(token, "define") && defines_code(token)) ||
            (parentheses && (is(token, "out") || is(token, "inout"))))
            return true;
        for (int i = 0; i < count; i++) {
            if (token.length == names[i].length &&
                memcmp(token.at, names[i].at, token.length) == 0 &&
                (is_stepped || is_assigned(token)))
                return true;
        }
        is_stepped =
            starts(token, "++") || starts(token, "--") || (is_stepped && strchr("+-(", *token.at));
    }
    return false;
}

/* The members' names, and the instance's. -1 if there are too many. */
static int list_names(struct token block, struct token names[MAX_NAMES]) {
    int count = 0;
    bool is_closed = false;
    for (struct token token = next(block); token.length && !(is_closed && is(token, ";"));
         token = next(token)) {
        is_closed |= is(token, "}");
        if (count == MAX_NAMES)
            return -1;
        if (is_letter(*token.at) && strchr(";,[", *next(token).at))
            names[count++] = token;
    }
    return count;
}

bool block_may_be_written(const char *text, const char *block, bool *is_declared) {
    struct token names[MAX_NAMES];
    bool is_read_only = false, is_buffer = false;
    /* A line can be joined to the next in the middle of a word or of a comment. */
    if (strchr(text, '\\'))
        return true;
    EACH_TOKEN(token, text) {
        if (is_buffer && is(token, block)) {
            int count = is_read_only ? 0 : list_names(token, names);
            *is_declared = true;
            if (!is_read_only && (count <= 0 || may_change_any(text, names, count)))
                return true;
        }
        is_read_only = is(token, "readonly") || (is_read_only && !strchr(";{}#", *token.at));
        is_buffer = is(token, "buffer") || (is_buffer && !strchr(";{}", *token.at));
    }
    return false;
}
