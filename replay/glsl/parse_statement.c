/* Parses statements, and so the whole shader. */
#include "replay/glsl/parser.h"
#include <stdlib.h>

bool parser_accept(struct parser *parser, const char *text) {
    bool is_next = !parser->failed && token_is(parser->at, text);
    parser->at += is_next;
    return is_next;
}

bool parser_descend(struct parser *parser) {
    parser->failed |= parser->depth >= SOURCE_MAX_NESTING;
    parser->depth += !parser->failed;
    return !parser->failed;
}

static void parse_simple(struct parser *parser, enum expression_role role) {
    if (!parse_declaration(parser))
        parser_set_role(parse_expression(parser), role);
}

static void parse_brackets(struct parser *parser) {
    enum expression_role role = token_is(parser->at - 1, "for") ? ROLE_LOOP_START : ROLE_CONDITION;
    if (!parser_accept(parser, "("))
        return;
    do {
        parse_simple(parser, role);
        role = role == ROLE_LOOP_START ? ROLE_CONDITION : ROLE_LOOP_STEP;
    } while (parser_accept(parser, ";"));
    parser_accept(parser, ")");
}

/* A default precision that is stated in it ends with it. */
static void parse_block(struct parser *parser) {
    uint64_t of_int = map_get(&parser->precisions, TYPE_INT),
             of_float = map_get(&parser->precisions, TYPE_FLOAT);
    while (!parser->failed && parser->at->kind != TOKEN_END && !parser_accept(parser, "}"))
        parse_statement(parser);
    map_put(&parser->precisions, TYPE_INT, of_int);
    map_put(&parser->precisions, TYPE_FLOAT, of_float);
}

/* It has a scope of its own even without braces. */
static void parse_body(struct parser *parser) {
    size_t mark = parser->in_scope.size;
    parse_statement(parser);
    parser_close_scope(parser, mark);
}

/* A chain of `else if` is a loop here, as it can be longer than the nesting limit. */
static void parse_if(struct parser *parser) {
    do {
        parse_brackets(parser);
        parse_body(parser);
        if (!parser_accept(parser, "else"))
            return;
    } while (parser_accept(parser, "if"));
    parse_body(parser);
}

static bool is_label(const struct parser *parser) {
    return token_is_among(parser->at, "case default") &&
           !parser_find(parser, NULL, parser->at->text);
}

static void open_statement(struct parser *parser) {
    const struct token *first = parser->at;
    struct statement statement = {token_is(first, "{") ? STATEMENT_BLOCK
                                  : token_is_among(first, "return break continue discard")
                                      ? STATEMENT_JUMP
                                  : token_is_among(first, "if switch")    ? STATEMENT_BRANCH
                                  : token_is_among(first, "for while do") ? STATEMENT_LOOP
                                                                          : STATEMENT_SIMPLE,
                                  {first, first},
                                  parser->function,
                                  parser->depth,
                                  parser->statement};
    bytes_append(&parser->syntax->outline, &statement, sizeof statement);
    parser->failed |= parser->syntax->outline.failed;
    parser->statement = parser->syntax->outline.size / sizeof statement;
}

static void close_statement(struct parser *parser) {
    if (parser->syntax->outline.failed)
        return;
    struct statement *statement =
        (struct statement *)parser->syntax->outline.data + parser->statement - 1;
    if (parser->at > statement->span.first)
        statement->span.last = parser->at - 1;
    parser->statement = statement->parent;
}

/* Takes at least one token. */
void parse_statement(struct parser *parser) {
    const struct token *first = parser->at;
    size_t mark = parser->in_scope.size;
    if (!parser_descend(parser))
        return;
    if (parser->function)
        open_statement(parser);
    if (parser_accept(parser, "{")) {
        parse_block(parser);
        parser_close_scope(parser, mark);
    } else if (parser_accept(parser, "if")) {
        parse_if(parser);
    } else if (token_is_among(first, "for while switch") && token_is(first + 1, "(")) {
        parser->at++;
        parse_brackets(parser);
        parse_statement(parser);
        parser_close_scope(parser, mark);
    } else if (parser_accept(parser, "do")) {
        parse_body(parser);
        if (parser_accept(parser, "while"))
            parse_brackets(parser);
        parser_accept(parser, ";");
    } else if (is_label(parser)) {
        parser->at++;
        parse_expression(parser);
        parser_accept(parser, ":");
    } else if (parser_accept(parser, "return")) {
        struct value value = parse_expression(parser);
        parser_set_role(value, ROLE_RETURNED);
        if (parser->function)
            parser_convert(parser, &value, parser->function->type.base);
        parser_accept(parser, ";");
    } else {
        parse_simple(parser, ROLE_STATEMENT);
        parser_accept(parser, ";");
    }
    parser->at += parser->at == first && first->kind != TOKEN_END;
    if (parser->function)
        close_statement(parser);
    parser->depth--;
}

bool syntax_read(struct syntax *syntax, struct source *source) {
    *syntax = (struct syntax){.symbols = malloc((source->code_count + 1) * sizeof(struct symbol)),
                              .expressions =
                                  malloc((source->code_count + 1) * sizeof(struct expression))};
    struct parser parser = {source, syntax, source->code,
                            .failed = !syntax->symbols || !syntax->expressions};
    parser.counts_vertices =
        source->stage != GL_GEOMETRY_SHADER ||
        source_find(source, "points lines triangles lines_adjacency triangles_adjacency");
    while (!parser.failed && parser.at->kind != TOKEN_END)
        parse_statement(&parser);
    parser.failed |= parser.in_scope.failed || syntax->conversions.failed ||
                     syntax->choices.failed || syntax->statements.failed;
    map_finish(&parser.names);
    map_finish(&parser.precisions);
    bytes_finish(&parser.in_scope);
    return !parser.failed;
}

void syntax_finish(struct syntax *syntax) {
    free(syntax->symbols);
    free(syntax->expressions);
    bytes_finish(&syntax->conversions);
    bytes_finish(&syntax->choices);
    bytes_finish(&syntax->statements);
    bytes_finish(&syntax->outline);
    *syntax = (struct syntax){0};
}
