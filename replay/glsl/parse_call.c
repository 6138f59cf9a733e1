/* Parses calls of functions and constructors. */
#include "replay/glsl/parser.h"

#define MAX_OVERLOADS 256

/* How many arguments need converting, or -1 if the function does not take them. */
static int conversions_needed(const struct symbol *function, const struct value *arguments,
                              int count) {
    const struct symbol *parameter = function->children;
    int needed = 0, i = 0;
    for (; parameter && i < count; parameter = parameter->next, i++) {
        struct type have = arguments[i].type, want = parameter->type;
        if (!have.base)
            continue;
        if (have.dimensions != want.dimensions || have.structure != want.structure ||
            (have.base >= TYPE_BOOL && (have.rows != want.rows || have.columns != want.columns)) ||
            (have.base != want.base && (have.base < TYPE_INT || have.base > want.base)) ||
            (have.name && want.name && strcmp(have.name, want.name) != 0))
            return -1;
        needed += have.base != want.base;
    }
    return parameter || i < count ? -1 : needed;
}

static const struct symbol *choose_overload(const struct symbol *function,
                                            const struct value *arguments, int count) {
    const struct symbol *best = NULL;
    int fewest = count + 1;
    for (int i = 0; function && function->kind == SYMBOL_FUNCTION && i < MAX_OVERLOADS;
         function = function->shadowed, i++) {
        int needed = conversions_needed(function, arguments, count);
        if (needed >= 0 && needed < fewest) {
            fewest = needed;
            best = function;
        }
    }
    return best;
}

static void convert_for(struct parser *parser, const struct symbol *owner, struct value *arguments,
                        int count) {
    const struct symbol *child = owner->children;
    for (int i = 0; child && i < count; child = child->next, i++)
        parser_convert(parser, &arguments[i], child->type.base);
}

static void construct(struct parser *parser, struct value *result, struct value *arguments,
                      int count) {
    struct type *type = &result->type;
    if (type->dimensions) {
        type->length = count;
        for (int i = 0; i < count; i++)
            parser_convert(parser, &arguments[i], type->base);
    } else if (type->structure) {
        convert_for(parser, type->structure, arguments, count);
    } else if (count == 1 && type->rows == 1 && type->base != TYPE_FLOAT) {
        result->has_number = arguments[0].has_number;
        result->number = arguments[0].number;
    }
}

static void note_sampler_choice(struct parser *parser, const struct token *name,
                                const struct value *arguments, int count) {
    for (int i = 0; i < count; i++) {
        if (arguments[i].type.base == TYPE_OPAQUE && arguments[i].index.first &&
            arguments[i].indexed_length > 0) {
            struct sampler_choice choice = {
                {name, parser->at - 1}, arguments[i].index, arguments[i].indexed_length};
            bytes_append(&parser->syntax->choices, &choice, sizeof choice);
            return;
        }
    }
}

struct value parse_call(struct parser *parser) {
    struct token *name = parser->at++;
    const struct symbol *named = parser_find(parser, NULL, name->text), *function;
    struct value result = {.type = named && named->kind == SYMBOL_STRUCT ? named->type
                                                                         : type_named(name->text)};
    struct bytes list = {0};
    parse_dimensions(parser, &result.type);
    if (!parser_accept(parser, "("))
        return (struct value){0};
    for (bool has_more = !token_is(parser->at, ")"); has_more;
         has_more = parser_accept(parser, ",")) {
        struct value argument = parse_assignment(parser);
        result.is_variable |= argument.is_variable;
        result.has_effects |= argument.has_effects;
        bytes_append(&list, &argument, sizeof argument);
    }
    parser_accept(parser, ")");
    parser->failed |= list.failed;
    struct value *arguments = (struct value *)list.data;
    int count = (int)(list.size / sizeof *arguments);
    if ((function = choose_overload(named, arguments, count))) {
        convert_for(parser, function, arguments, count);
        result.type = function->type;
        result.is_variable = result.has_effects = true;
    } else if (result.type.base) {
        name->is_keyword = !result.type.structure;
        construct(parser, &result, arguments, count);
    } else {
        name->is_keyword = true;
        result.type = builtin_call(parser, name, arguments, count);
    }
    note_sampler_choice(parser, name, arguments, count);
    bytes_finish(&list);
    return result;
}
