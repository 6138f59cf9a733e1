/* What a shader declares and computes, and where it leans on rules that GLSL ES lacks. The parser
 * takes what a lenient compiler would, and passes over what it does not understand. */
#pragma once
#include "replay/glsl/source.h"

/* A number converts implicitly to those after it. */
enum base_type {
    TYPE_UNKNOWN,
    TYPE_OPAQUE,
    TYPE_STRUCT,
    TYPE_BOOL,
    TYPE_INT,
    TYPE_UINT,
    TYPE_FLOAT,
    TYPE_DOUBLE,
};

struct type {
    uint8_t base, rows, columns, dimensions;
    int32_t length;                 /* of the outermost dimension; 0 if unknown */
    const char *name;               /* of a sampler or an image */
    const struct symbol *structure; /* a struct or a block */
    bool is_sized_by_use;           /* the desktop's `a[]`, which only constants may index */
};

enum precision {
    PRECISION_NONE,
    PRECISION_LOW,
    PRECISION_MEDIUM,
    PRECISION_HIGH,
};

/* What the names of one declaration share. Its qualifiers run from `first` up to `type`. */
struct declaration {
    const struct token *first, *type, *type_end;
    const char *storage;      /* "" if it has none */
    enum precision precision; /* stated or by default */
    bool is_const;
};

enum symbol_kind {
    SYMBOL_GLOBAL,
    SYMBOL_LOCAL,
    SYMBOL_PARAMETER,
    SYMBOL_MEMBER,
    SYMBOL_FUNCTION,
    SYMBOL_STRUCT,
    SYMBOL_BLOCK,
};

struct symbol {
    enum symbol_kind kind;
    const struct token *name;   /* not a word if it has none */
    const struct token *equals; /* before its initializer, or NULL */
    const struct token *end;    /* the comma or semicolon after it, or a function's '{' or ';' */
    struct declaration declaration;
    struct type type;
    bool has_constant_initializer, has_number;
    int32_t number;
    struct symbol *children, *next; /* members or parameters */
    struct symbol *next_declared;   /* after a comma in the same declaration */
    struct symbol *shadowed;
    const struct symbol *owner;           /* a member's struct or block */
    const struct expression *initializer; /* or NULL */
    const struct token *scope_last; /* the last token that can see it; NULL outside functions */
};

struct span {
    const struct token *first, *last;
};

struct conversion {
    struct span span;
    struct type type;
};

/* A call that takes a sampler picked by an index that is not constant. */
struct sampler_choice {
    struct span call, index;
    int32_t length;
};

/* One inside a function, or a function's body. */
struct statement {
    enum statement_kind {
        STATEMENT_SIMPLE, /* a declaration, an expression or a label */
        STATEMENT_JUMP,
        STATEMENT_BLOCK,
        STATEMENT_BRANCH,
        STATEMENT_LOOP,
    } kind;
    struct span span;
    const struct symbol *function;
    int depth;
    size_t parent; /* 1 + its index, or 0 for a function's body */
};

struct syntax {
    struct symbol *symbols; /* in the order of the text */
    size_t symbol_count;
    struct expression *expressions; /* see expression.h */
    size_t expression_count;
    struct bytes conversions; /* struct conversion; inner ones first */
    struct bytes choices;     /* struct sampler_choice; likewise */
    struct bytes
        statements; /* struct span: the declarations of constants and structs outside functions */
    struct bytes outline;              /* struct statement; outer ones first */
    const struct token *external_size; /* a textureSize of an external sampler */
};

#define EACH_SYMBOL(symbol, syntax)                                                                \
    for (const struct symbol *symbol = (syntax).symbols; /* NOLINT(bugprone-macro-parentheses) */  \
         (symbol) < (syntax).symbols + (syntax).symbol_count; (symbol)++)

/* A declaration has a few. The limit bounds looking ahead, and the fixes that repeat them. */
#define MAX_QUALIFIER_TOKENS 256

#define EXTERNAL_SAMPLERS "samplerExternalOES __samplerExternal2DY2YEXT"
#define PRECISION_WORDS "lowp mediump highp"

/* False past a limit or without memory. */
bool syntax_read(struct syntax *syntax, struct source *source);
void syntax_finish(struct syntax *syntax);

/* Its base is TYPE_UNKNOWN unless the word is a built-in type. */
struct type type_named(const char *word);
/* Of a scalar, a vector or a matrix. */
void type_spell(struct bytes *text, struct type type);
/* Whether it is one of those, and no array. */
bool type_is_numeric(struct type type);
bool type_is_external(struct type type);
enum precision precision_named(const char *word);
const char *precision_name(enum precision precision);
/* Its place in the order that GLSL ES 3.00 demands, from 1; 0 if it is no qualifier. */
int qualifier_rank(const struct token *token);
/* The token after a qualifier and its brackets. */
const struct token *qualifier_end(const struct token *token);
/* The declaration's first qualifier among `words`, or NULL. */
const struct token *qualifier_find(const struct declaration *declaration, const char *words);
bool is_builtin_function(const char *name);
