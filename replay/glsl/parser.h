/* What the parts of the parser share. */
#pragma once
#include "core/base/map.h"
#include "replay/glsl/expression.h"

struct parser {
    struct source *source;
    struct syntax *syntax;
    struct token *at;
    struct map names;      /* from a name's hash to the innermost symbol */
    struct bytes in_scope; /* the symbols of the open blocks */
    struct map precisions; /* from a type name's hash to its default */
    const struct symbol *function;
    size_t statement; /* 1 + the index of the innermost open one in the outline */
    int depth;
    bool counts_vertices; /* false if another shader of a geometry stage names its primitive */
    bool failed;
};

struct value {
    struct type type;
    struct span span;
    bool is_variable; /* known not to be a constant expression */
    bool has_number, has_effects;
    int32_t number;
    struct span index; /* the first index in it that is not constant */
    int32_t indexed_length;
    struct expression *node; /* NULL if nothing was there to parse */
};

bool parser_accept(struct parser *parser, const char *text);
/* False, and the parse fails, when the nesting is too deep. Else `depth` is to be lowered after. */
bool parser_descend(struct parser *parser);
/* A member of `owner`, or for NULL whatever is in scope. */
struct symbol *parser_find(const struct parser *parser, const struct symbol *owner,
                           const char *name);
/* Adds any array sizes at the parser's place to `type`. */
void parse_dimensions(struct parser *parser, struct type *type);
/* Gives `value` a node, which reaches from `first` up to the parser's place. Each has a `sign` of
 * its own, so there is always room. */
void parser_add_node(struct parser *parser, struct value *value, enum expression_kind kind,
                     const struct token *first, const struct token *sign,
                     const struct value *operands, size_t count);
void parser_set_role(struct value value, enum expression_role role);
/* False, with nothing taken, if no declaration begins here. */
bool parse_declaration(struct parser *parser);
void parse_statement(struct parser *parser);
void parser_close_scope(struct parser *parser, size_t mark);

/* Without and with the comma operator. Each takes at least one token, unless it is at a closer. */
struct value parse_assignment(struct parser *parser);
struct value parse_expression(struct parser *parser);
/* An expression, or a list in braces. */
struct value parse_initial_value(struct parser *parser);
/* At the name of a function, a type or a subroutine uniform. */
struct value parse_call(struct parser *parser);
/* Notes a conversion if `value` is a number of a lower base than `base`. */
void parser_convert(struct parser *parser, struct value *value, enum base_type base);

/* Converts the arguments, and gives the result's type, which is unknown for an unknown name. */
struct type builtin_call(struct parser *parser, const struct token *name, struct value *arguments,
                         int count);
