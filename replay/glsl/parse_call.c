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
        bool is_out = strcmp(parameter->declaration.storage, "out") == 0;
        uint8_t from = is_out ? want.base : have.base, to = is_out ? have.base : want.base;
        if (!have.base)
            continue;
        if (have.dimensions != want.dimensions || have.structure != want.structure ||
            (have.base >= TYPE_BOOL && (have.rows != want.rows || have.columns != want.columns)) ||
            (have.base != want.base && (from < TYPE_INT || from > to)) ||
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
    } else if (count == 1 && type->rows == 1 && type->base < TYPE_FLOAT) {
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

/* Up to and with the closing bracket. */
static void parse_list(struct parser *parser, const char *closer, struct value *result,
                       struct bytes *list) {
    for (bool has_more = !token_is(parser->at, closer); has_more;
         has_more = parser_accept(parser, ",") && !token_is(parser->at, "}")) {
        struct value item = parse_initial_value(parser);
        result->is_variable |= item.is_variable;
        result->has_effects |= item.has_effects;
        bytes_append(list, &item, sizeof item);
    }
    parser_accept(parser, closer);
    parser->failed |= list->failed;
}

struct value parse_initial_value(struct parser *parser) {
    const struct token *first = parser->at;
    struct value result = {0};
    struct bytes list = {0};
    if (!parser_accept(parser, "{"))
        return parse_assignment(parser);
    if (!parser_descend(parser))
        return result;
    parse_list(parser, "}", &result, &list);
    parser->depth--;
    result.type.length = (int32_t)ARRAY_COUNT(struct value, list);
    parser_add_node(parser, &result, EXPRESSION_CONSTRUCTOR, first, first,
                    ARRAY_OF(struct value, list), ARRAY_COUNT(struct value, list));
    bytes_finish(&list);
    return result;
}

struct value parse_call(struct parser *parser) {
    struct token *name = parser->at++;
    const struct symbol *named = parser_find(parser, NULL, name->text), *function;
    struct value result = {.type = named && named->kind == SYMBOL_STRUCT ? named->type
                                                                         : type_named(name->text)};
    struct bytes list = {0};
    if (named && named->kind == SYMBOL_GLOBAL && qualifier_find(&named->declaration, "subroutine"))
        named = parser_find(parser, NULL, named->declaration.type->text);
    parse_dimensions(parser, &result.type);
    if (!parser_accept(parser, "("))
        return (struct value){0};
    parse_list(parser, ")", &result, &list);
    struct value *arguments = (struct value *)list.data;
    int count = (int)(list.size / sizeof *arguments);
    bool is_constructor = false;
    if ((function = choose_overload(named, arguments, count))) {
        convert_for(parser, function, arguments, count);
        result.type = function->type;
        result.is_variable = result.has_effects = true;
    } else if ((is_constructor = result.type.base)) {
        name->is_keyword = !result.type.structure;
        construct(parser, &result, arguments, count);
    } else {
        name->is_keyword = true;
        result.type = builtin_call(parser, name, arguments, count);
        /* These differ from one call to the next, even with constant arguments. */
        if (strstr(name->text, "tomic"))
            result.is_variable = result.has_effects = true;
    }
    note_sampler_choice(parser, name, arguments, count);
    parser_add_node(parser, &result, is_constructor ? EXPRESSION_CONSTRUCTOR : EXPRESSION_CALL,
                    name, name, arguments, (size_t)count);
    result.node->symbol = function;
    bytes_finish(&list);
    return result;
}
