/* The expressions of a shader, as trees. */
#pragma once
#include "replay/glsl/syntax.h"

enum expression_kind {
    EXPRESSION_LITERAL,
    EXPRESSION_NAME,
    EXPRESSION_INDEX,       /* of its first operand, by its second */
    EXPRESSION_FIELD,       /* a member or a swizzle */
    EXPRESSION_LENGTH,      /* .length() */
    EXPRESSION_CALL,        /* of a function; its operands are the arguments */
    EXPRESSION_CONSTRUCTOR, /* or a list in braces */
    EXPRESSION_BRACKETS,
    EXPRESSION_UNARY,
    EXPRESSION_INCREMENT, /* ++ or --, on either side */
    EXPRESSION_BINARY,
    EXPRESSION_CHOICE,
    EXPRESSION_ASSIGNMENT,
    EXPRESSION_SEQUENCE,
};

/* What its statement does with an expression that is part of no other. */
enum expression_role {
    ROLE_NONE, /* it is an operand, or must be constant, as an array's size must */
    ROLE_STATEMENT,
    ROLE_INITIALIZER,
    ROLE_CONDITION, /* of an if, a loop or a switch */
    ROLE_LOOP_START,
    ROLE_LOOP_STEP,
    ROLE_RETURNED,
};

/* One that the parser does not understand can lack operands, and its type can be unknown. A chain
 * such as a + b + c can be as deep as it is long, so walk the list, and not the tree. */
struct expression {
    enum expression_kind kind;
    enum expression_role role;
    struct type type; /* before any implicit conversion */
    struct span span;
    const struct token *sign; /* the operator, the name, or the opening bracket */
    /* The variable, the member or the function, or NULL for one that is built in. Of a call through
     * a subroutine uniform, the prototype of its type. */
    const struct symbol *symbol;
    struct expression *operands, *next, *parent;
    size_t statement; /* 1 + the index of the innermost in the outline; 0 outside functions */
    bool is_variable; /* known not to be a constant expression */
    bool has_effects, has_number;
    int32_t number;
};

/* Each comes after its operands. */
#define EACH_EXPRESSION(each, syntax)                                                              \
    for (const struct expression *each = /* NOLINT(bugprone-macro-parentheses) */                  \
         (syntax).expressions;                                                                     \
         (each) < (syntax).expressions + (syntax).expression_count; (each)++)

/* From 0; NULL if it has no such operand. */
const struct expression *expression_operand(const struct expression *expression, int index);
/* Whether it is an index, a field or brackets: a part of its first operand, or all of it. */
bool expression_selects(const struct expression *expression);
/* The name that `a.b[i].xy` begins with, or NULL if it begins with anything else. */
const struct expression *expression_root(const struct expression *expression);
/* Whether it is assigned to, incremented, or passed as an out or inout argument. */
bool expression_is_written(const struct expression *expression);
/* The storage qualifier of a name's variable, or of the block that this is a member of. */
const char *expression_storage(const struct expression *name);
/* That of the member or variable which it is, or is a part of. */
enum precision expression_precision(const struct expression *expression);
