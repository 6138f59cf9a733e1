/* Parses declarations, and keeps track of what is in scope. */
#include "core/base/hash.h"
#include "replay/glsl/parser.h"

static uint64_t key_of(const struct symbol *owner, const char *name) {
    return hash_bytes(name, strlen(name), (uintptr_t)owner);
}

struct symbol *parser_find(const struct parser *parser, const struct symbol *owner,
                           const char *name) {
    return map_get_pointer(&parser->names, key_of(owner, name));
}

static void bring_into_scope(struct parser *parser, const struct symbol *owner,
                             struct symbol *symbol) {
    if (symbol->name->kind != TOKEN_WORD)
        return;
    symbol->shadowed = parser_find(parser, owner, symbol->name->text);
    parser->failed |= !map_put_pointer(&parser->names, key_of(owner, symbol->name->text), symbol);
    if (!owner && parser->function)
        bytes_append(&parser->in_scope, &symbol, sizeof symbol);
}

void parser_close_scope(struct parser *parser, size_t mark) {
    while (parser->in_scope.size > mark) {
        parser->in_scope.size -= sizeof(struct symbol *);
        struct symbol *symbol = *(struct symbol **)(parser->in_scope.data + parser->in_scope.size);
        symbol->scope_last = parser->at - 1;
        map_put_pointer(&parser->names, key_of(NULL, symbol->name->text), symbol->shadowed);
    }
}

/* Takes the name, if there is one. Each symbol has a token of its own, so there is always room. */
static struct symbol *add_symbol(struct parser *parser, enum symbol_kind kind,
                                 const struct declaration *declaration, struct type type) {
    struct symbol *symbol = &parser->syntax->symbols[parser->syntax->symbol_count++];
    *symbol = (struct symbol){kind, parser->at, .declaration = *declaration, .type = type};
    parser->at += parser->at->kind == TOKEN_WORD;
    return symbol;
}

void parse_dimensions(struct parser *parser, struct type *type) {
    for (bool is_outermost = true; parser_accept(parser, "["); is_outermost = false) {
        struct value size = parse_expression(parser);
        parser_accept(parser, "]");
        type->dimensions++;
        if (is_outermost)
            type->length = size.has_number ? size.number : 0;
    }
}

/* At the end of a declaration with no initializer. Of the arrays with no length, those in buffers
 * and those with an element for each vertex get one from elsewhere. */
static void note_missing_length(const struct parser *parser, struct symbol *symbol) {
    const char *storage = (symbol->owner ? symbol->owner : symbol)->declaration.storage;
    GLenum stage = parser->source->stage;
    bool has_vertices = stage != GL_VERTEX_SHADER && stage != GL_FRAGMENT_SHADER &&
                        word_is_among(storage, stage == GL_TESS_CONTROL_SHADER ? "in out" : "in");
    const struct token *bracket =
        token_is(symbol->name + 1, "[") ? symbol->name + 1 : symbol->declaration.type + 1;
    symbol->type.is_sized_by_use = symbol->type.dimensions && token_is(bracket, "[") &&
                                   token_is(bracket + 1, "]") && strcmp(storage, "buffer") != 0 &&
                                   (symbol->owner || !has_vertices || !parser->counts_vertices);
}

static uint64_t precision_key(struct type type) {
    return type.name ? key_of(NULL, type.name) : type.base == TYPE_UINT ? TYPE_INT : type.base;
}

static enum precision default_precision(const struct parser *parser, struct type type) {
    enum precision stated = (enum precision)map_get(&parser->precisions, precision_key(type));
    if (stated || (type.base != TYPE_OPAQUE && type.base < TYPE_INT))
        return stated;
    if (type.base == TYPE_OPAQUE)
        return PRECISION_LOW;
    return parser->source->stage == GL_FRAGMENT_SHADER && type.base != TYPE_FLOAT ? PRECISION_MEDIUM
                                                                                  : PRECISION_HIGH;
}

/* Words such as `sample` qualify only what follows them; elsewhere they are names. */
static struct declaration parse_qualifiers(struct parser *parser) {
    struct declaration declaration = {parser->at, .storage = ""};
    while (qualifier_rank(parser->at)) {
        const struct token *word = parser->at, *end = qualifier_end(word);
        const struct symbol *named = parser_find(parser, NULL, word->text);
        if ((end->kind != TOKEN_WORD && !token_is_among(word, "in out uniform")) ||
            (named && named->kind == SYMBOL_STRUCT))
            break;
        if (token_is_among(word, "in out inout uniform buffer shared attribute varying"))
            declaration.storage = word->text;
        if (precision_named(word->text))
            declaration.precision = precision_named(word->text);
        declaration.is_const |= token_is(word, "const");
        while (parser->at < end)
            parser->at++->is_keyword = true;
    }
    parser->failed |= parser->at - declaration.first > MAX_QUALIFIER_TOKENS;
    declaration.type = declaration.type_end = parser->at;
    return declaration;
}

static struct type parse_type(struct parser *parser, struct declaration *declaration);

static void parse_members(struct parser *parser, struct symbol *owner) {
    struct symbol **link = &owner->children;
    if (!parser_accept(parser, "{") || !parser_descend(parser))
        return;
    while (!parser->failed && parser->at->kind == TOKEN_WORD) {
        struct declaration declaration = parse_qualifiers(parser);
        struct type type = parse_type(parser, &declaration);
        for (struct symbol *previous = NULL; parser->at->kind == TOKEN_WORD;) {
            struct symbol *member = *link = add_symbol(parser, SYMBOL_MEMBER, &declaration, type);
            parse_dimensions(parser, &member->type);
            member->end = parser->at;
            member->owner = owner;
            note_missing_length(parser, member);
            bring_into_scope(parser, owner, member);
            link = &member->next;
            if (previous)
                previous->next_declared = member;
            previous = member;
            if (!parser_accept(parser, ","))
                break;
        }
        if (!parser_accept(parser, ";"))
            break;
    }
    parser_accept(parser, "}");
    parser->depth--;
    /* The members of a block with no name of its own are in scope by themselves. */
    for (struct symbol *member = owner->children;
         member && owner->kind == SYMBOL_BLOCK && token_is(parser->at, ";"); member = member->next)
        bring_into_scope(parser, NULL, member);
}

/* At a word. A type that is not known is taken all the same. */
static struct type parse_type(struct parser *parser, struct declaration *declaration) {
    struct type type = {0};
    if (parser->at->kind != TOKEN_WORD)
        return type;
    const struct symbol *named = parser_find(parser, NULL, parser->at->text);
    bool is_struct = parser_accept(parser, "struct");
    if (is_struct || token_is(parser->at + 1, "{")) {
        struct symbol *symbol =
            add_symbol(parser, is_struct ? SYMBOL_STRUCT : SYMBOL_BLOCK, declaration, type);
        type = symbol->type = (struct type){TYPE_STRUCT, .structure = symbol};
        parse_members(parser, symbol);
        if (is_struct)
            bring_into_scope(parser, NULL, symbol);
    } else if (named && named->kind == SYMBOL_STRUCT) {
        type = named->type;
        parser->at++;
    } else {
        type = type_named(parser->at->text);
        parser->at++->is_keyword = true;
    }
    parse_dimensions(parser, &type);
    declaration->type_end = parser->at;
    if (!declaration->precision)
        declaration->precision = default_precision(parser, type);
    return type;
}

static void parse_function(struct parser *parser, struct symbol *function) {
    const struct symbol *outer = parser->function;
    struct symbol **link = &function->children;
    bring_into_scope(parser, NULL, function);
    size_t mark = parser->in_scope.size;
    parser->function = function;
    if (token_is(parser->at, "void") && token_is(parser->at + 1, ")"))
        parser->at++;
    while (parser->at->kind == TOKEN_WORD) {
        struct declaration declaration = parse_qualifiers(parser);
        struct type type = parse_type(parser, &declaration);
        struct symbol *parameter = *link = add_symbol(parser, SYMBOL_PARAMETER, &declaration, type);
        parse_dimensions(parser, &parameter->type);
        parameter->end = parser->at;
        bring_into_scope(parser, NULL, parameter);
        link = &parameter->next;
        if (!parser_accept(parser, ","))
            break;
    }
    parser_accept(parser, ")");
    function->end = parser->at;
    if (token_is(parser->at, "{"))
        parse_statement(parser);
    parser_close_scope(parser, mark);
    parser->function = outer;
}

static void parse_initializer(struct parser *parser, struct symbol *symbol) {
    symbol->equals = parser->at++;
    struct value value = parse_initial_value(parser);
    parser_set_role(value, ROLE_INITIALIZER);
    symbol->initializer = value.node;
    if (symbol->type.dimensions && !symbol->type.length)
        symbol->type.length = value.type.length;
    parser_convert(parser, &value, symbol->type.base);
    symbol->has_constant_initializer = !value.is_variable;
    symbol->has_number = symbol->declaration.is_const && value.has_number;
    symbol->number = value.number;
}

static void parse_names(struct parser *parser, const struct declaration *declaration,
                        struct type type) {
    bool is_constant = declaration->is_const;
    for (struct symbol *previous = NULL; parser->at->kind == TOKEN_WORD;) {
        struct symbol *symbol =
            add_symbol(parser, parser->function ? SYMBOL_LOCAL : SYMBOL_GLOBAL, declaration, type);
        if (parser_accept(parser, "(")) {
            symbol->kind = SYMBOL_FUNCTION;
            parse_function(parser, symbol);
            return;
        }
        parse_dimensions(parser, &symbol->type);
        if (token_is(parser->at, "="))
            parse_initializer(parser, symbol);
        else
            note_missing_length(parser, symbol);
        is_constant &= symbol->has_constant_initializer;
        symbol->end = parser->at;
        bring_into_scope(parser, NULL, symbol);
        if (previous)
            previous->next_declared = symbol;
        previous = symbol;
        if (!parser_accept(parser, ","))
            break;
    }
    bool is_struct = token_is(declaration->type, "struct");
    if (!parser->function && (is_constant || is_struct)) {
        struct span span = {is_constant ? declaration->first : declaration->type,
                            (is_constant ? parser->at : declaration->type_end) - 1};
        bytes_append(&parser->syntax->statements, &span, sizeof span);
    }
}

/* A type's name begins a declaration unless it is a constructor's, as in `float[2](a, b)`. */
static bool begins_declaration(const struct token *at) {
    if (at->kind != TOKEN_WORD || token_is(at, "struct"))
        return at->kind == TOKEN_WORD;
    int depth = 0, left = MAX_QUALIFIER_TOKENS;
    for (at++; at->kind != TOKEN_END && (depth || token_is(at, "[")) && left--; at++)
        depth += token_is(at, "[") - token_is(at, "]");
    return at->kind == TOKEN_WORD;
}

bool parse_declaration(struct parser *parser) {
    bool is_default = parser_accept(parser, "precision");
    struct declaration declaration = parse_qualifiers(parser);
    if (is_default) {
        struct type type = parse_type(parser, &declaration);
        if (!parser->function || type.base >= TYPE_INT)
            map_put(&parser->precisions, precision_key(type), declaration.precision);
        return true;
    }
    if (declaration.first == declaration.type && !begins_declaration(parser->at))
        return false;
    /* `invariant color;` qualifies a name that has been declared. */
    if (parser->at->kind == TOKEN_WORD && token_is_among(parser->at + 1, "; ,"))
        return true;
    struct type type = parse_type(parser, &declaration);
    parse_names(parser, &declaration, type);
    return true;
}
