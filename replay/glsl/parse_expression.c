/* Parses expressions, and works out their types and whether they are constant. */
#include "replay/glsl/builtins.h"
#include "replay/glsl/macros.h"
#include "replay/glsl/parser.h"
#include <stdlib.h>

void parser_convert(struct parser *parser, struct value *value, enum base_type base) {
    if (value->type.base < TYPE_INT || value->type.base >= base || value->type.dimensions)
        return;
    value->type.base = (uint8_t)base;
    value->has_number &= base < TYPE_FLOAT;
    struct conversion conversion = {value->span, value->type};
    bytes_append(&parser->syntax->conversions, &conversion, sizeof conversion);
}

void parser_add_node(struct parser *parser, struct value *value, enum expression_kind kind,
                     const struct token *first, const struct token *sign,
                     const struct value *operands, size_t count) {
    struct expression *node = &parser->syntax->expressions[parser->syntax->expression_count++],
                      **link = &node->operands;
    *node = (struct expression){kind,
                                .type = value->type,
                                .span = {first, parser->at - 1},
                                .sign = sign,
                                .statement = parser->statement,
                                .is_variable = value->is_variable,
                                .has_effects = value->has_effects,
                                .has_number = value->has_number,
                                .number = value->number};
    for (size_t i = 0; i < count && operands[i].node; i++) {
        *link = operands[i].node;
        (*link)->parent = node;
        link = &(*link)->next;
    }
    value->node = node;
}

void parser_set_role(struct value value, enum expression_role role) {
    if (value.node)
        value.node->role = role;
}

static struct value parse_name(struct parser *parser) {
    const struct token *name = parser->at;
    const struct symbol *symbol = parser_find(parser, NULL, name->text);
    if (token_is(name + 1, "(") ||
        (symbol ? symbol->kind == SYMBOL_STRUCT ||
                      (symbol->kind == SYMBOL_GLOBAL && token_is(name + 1, "[") &&
                       qualifier_find(&symbol->declaration, "subroutine"))
                : type_named(name->text).base != TYPE_UNKNOWN))
        return parse_call(parser);
    parser->at++;
    struct value value =
        symbol
            ? (struct value){symbol->type, .has_number = symbol->has_number,
                             .number = symbol->number,
                             .is_variable =
                                 !symbol->declaration.is_const || !symbol->has_constant_initializer}
            : (struct value){builtin_variable_type(name->text),
                             .is_variable = strncmp(name->text, "gl_Max", 6) != 0 &&
                                            !token_is_among(name, "true false gl_WorkGroupSize")};
    parser_add_node(parser, &value, EXPRESSION_NAME, name, name, NULL, 0);
    value.node->symbol = symbol;
    return value;
}

static struct value parse_primary(struct parser *parser) {
    const struct token *token = parser->at;
    struct value value = {0};
    if (token->kind == TOKEN_WORD)
        return parse_name(parser);
    if (parser_accept(parser, "(")) {
        struct value inner = value = parse_expression(parser);
        parser_accept(parser, ")");
        parser_add_node(parser, &value, EXPRESSION_BRACKETS, token, token, &inner, 1);
        return value;
    }
    if (token->kind == TOKEN_FLOAT) {
        value.type = type_named(strpbrk(token->text, "lL") ? "double" : "float");
    } else if (token->kind == TOKEN_INTEGER) {
        value.type = type_named(strpbrk(token->text, "uU") ? "uint" : "int");
        value.has_number = true;
        value.number = (int32_t)strtoll(token->text, NULL, 0);
    } else {
        return value;
    }
    parser->at++;
    parser_add_node(parser, &value, EXPRESSION_LITERAL, token, token, NULL, 0);
    return value;
}

static void parse_index(struct parser *parser, struct value *value, const struct token *first) {
    const struct token *sign = parser->at - 1;
    struct value whole = *value, index = parse_expression(parser);
    struct type *type = &value->type;
    parser_accept(parser, "]");
    if (index.is_variable && !index.has_effects && type->dimensions && !value->index.first) {
        value->index = index.span;
        value->indexed_length = type->length;
    }
    value->is_variable |= index.is_variable;
    value->has_effects |= index.has_effects;
    if (type->is_sized_by_use && value->node && value->node->symbol && index.has_number) {
        struct symbol *array =
            &parser->syntax->symbols[value->node->symbol - parser->syntax->symbols];
        if (index.number >= array->type.length && index.number < INT32_MAX)
            array->type.length = index.number + 1;
    }
    type->length = 0;
    type->is_sized_by_use = false;
    if (type->dimensions)
        type->dimensions--;
    else if (type->columns > 1)
        type->columns = 1;
    else
        type->rows = 1;
    parser_add_node(parser, value, EXPRESSION_INDEX, first, sign, (struct value[]){whole, index},
                    2);
}

static void parse_field(struct parser *parser, struct value *value, const struct token *first) {
    struct token *name = parser->at++;
    const struct symbol *member = NULL;
    struct value whole = *value;
    bool is_length = token_is(name, "length") && parser_accept(parser, "(");
    if (is_length) {
        parser_accept(parser, ")");
        name->is_keyword = true;
        *value = (struct value){type_named("int"), .has_number = value->type.length != 0,
                                .number = value->type.length};
    } else if (value->type.structure) {
        member = parser_find(parser, value->type.structure, name->text);
        value->type = member ? member->type : (struct type){0};
    } else if (value->type.base >= TYPE_BOOL && strlen(name->text) <= 4) {
        value->type.rows = (uint8_t)strlen(name->text);
    } else {
        value->type = builtin_variable_type(name->text);
    }
    parser_add_node(parser, value, is_length ? EXPRESSION_LENGTH : EXPRESSION_FIELD, first, name,
                    &whole, 1);
    value->node->symbol = member;
}

static struct value parse_postfix(struct parser *parser) {
    const struct token *first = parser->at;
    struct value value = parse_primary(parser);
    while (!parser->failed && token_is_among(parser->at, "[ . ++ --")) {
        const struct token *sign = parser->at++;
        struct value operand = value;
        value.has_number = false;
        if (token_is(sign, "[")) {
            parse_index(parser, &value, first);
        } else if (token_is(sign, ".") && parser->at->kind == TOKEN_WORD) {
            parse_field(parser, &value, first);
        } else if (!token_is(sign, ".")) {
            value.has_effects = true;
            parser_add_node(parser, &value, EXPRESSION_INCREMENT, first, sign, &operand, 1);
        }
    }
    return value;
}

static struct value parse_unary(struct parser *parser) {
    const struct token *first = parser->at;
    struct value value = {0};
    if (!parser_descend(parser))
        return value;
    if (token_is_among(first, "+ - ! ~ ++ --")) {
        bool is_increment = token_is_among(first, "++ --");
        parser->at++;
        struct value operand = value = parse_unary(parser);
        value.has_number &= token_is_among(first, "+ -");
        value.number = operator_apply(first, 0, value.number);
        value.has_effects |= is_increment;
        parser_add_node(parser, &value, is_increment ? EXPRESSION_INCREMENT : EXPRESSION_UNARY,
                        first, first, &operand, 1);
    } else {
        value = parse_postfix(parser);
    }
    parser->depth--;
    if (parser->at == first)
        return (struct value){0};
    value.span = (struct span){first, parser->at - 1};
    return value;
}

static void unify(struct parser *parser, struct value *a, struct value *b) {
    parser_convert(parser, a, b->type.base);
    parser_convert(parser, b, a->type.base);
}

/* What two operands make together. It has no type if either is missing. */
static struct value join(struct value left, struct value right, struct type type) {
    if (!left.span.first || !right.span.first)
        return (struct value){.span = left.span};
    return (struct value){type,
                          {left.span.first, right.span.last},
                          left.is_variable || right.is_variable,
                          .has_effects = left.has_effects || right.has_effects};
}

static struct type result_type(const struct token *sign, struct type a, struct type b) {
    if (token_is_among(sign, "|| ^^ && == != < > <= >="))
        return type_named("bool");
    if (token_is_among(sign, "<< >>"))
        return a;
    if (a.base < TYPE_INT || b.base < TYPE_INT)
        return (struct type){0};
    if (a.rows == 1 || b.rows == 1 || !token_is(sign, "*") || a.columns + b.columns == 2)
        return a.rows == 1 ? b : a;
    return a.columns == 1 ? (struct type){a.base, b.columns, .columns = 1}
                          : (struct type){a.base, a.rows, .columns = b.columns};
}

static struct value parse_binary(struct parser *parser, int lowest) {
    const struct token *first = parser->at;
    struct value left = parse_unary(parser);
    for (int level; !parser->failed && (level = operator_precedence(parser->at)) >= lowest;) {
        const struct token *sign = parser->at++;
        struct value right = parse_binary(parser, level + 1);
        if (!token_is_among(sign, "<< >>"))
            unify(parser, &left, &right);
        struct value result = join(left, right, result_type(sign, left.type, right.type));
        if ((result.has_number = left.has_number && right.has_number))
            result.number = operator_apply(sign, left.number, right.number);
        parser_add_node(parser, &result, EXPRESSION_BINARY, first, sign,
                        (struct value[]){left, right}, 2);
        left = result;
    }
    return left;
}

struct value parse_assignment(struct parser *parser) {
    const struct token *first = parser->at;
    struct value left = parse_binary(parser, 1), result;
    const struct token *sign = parser->at;
    if (!token_is_among(sign, "? = += -= *= /= %= <<= >>= &= |= ^=") || !parser_descend(parser))
        return left;
    parser->at++;
    if (token_is(sign, "?")) {
        struct value yes = parse_expression(parser);
        parser_accept(parser, ":");
        struct value no = parse_assignment(parser);
        unify(parser, &yes, &no);
        result = join(join(left, yes, yes.type), no, yes.type);
        parser_add_node(parser, &result, EXPRESSION_CHOICE, first, sign,
                        (struct value[]){left, yes, no}, 3);
    } else {
        struct value right = parse_assignment(parser);
        if (!token_is_among(sign, "<<= >>="))
            parser_convert(parser, &right, left.type.base);
        result = join(left, right, left.type);
        result.has_effects = true;
        parser_add_node(parser, &result, EXPRESSION_ASSIGNMENT, first, sign,
                        (struct value[]){left, right}, 2);
    }
    parser->depth--;
    return result;
}

struct value parse_expression(struct parser *parser) {
    const struct token *first = parser->at;
    struct value value = parse_assignment(parser);
    while (parser_accept(parser, ",")) {
        const struct token *sign = parser->at - 1;
        struct value earlier = value, next = parse_assignment(parser);
        value = join(earlier, next, next.type);
        value.is_variable = true;
        parser_add_node(parser, &value, EXPRESSION_SEQUENCE, first, sign,
                        (struct value[]){earlier, next}, 2);
    }
    return value;
}
