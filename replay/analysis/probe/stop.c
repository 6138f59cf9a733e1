#include "replay/analysis/probe/stop.h"
#include "replay/glsl/main_function.h"

static const struct statement *parent_of(const struct syntax *syntax,
                                         const struct statement *child) {
    return child->parent ? (const struct statement *)syntax->outline.data + child->parent - 1
                         : NULL;
}

static const struct statement *outline_end(const struct syntax *syntax) {
    return (const struct statement *)(syntax->outline.data + syntax->outline.size);
}

static const struct statement *first_child(const struct syntax *syntax,
                                           const struct statement *parent) {
    return parent + 1 < outline_end(syntax) && parent[1].depth > parent->depth ? parent + 1 : NULL;
}

/* A statement that holds others is on the lines of its head,
 * and a function's body on its name's. */
static bool is_on_line(const struct syntax *syntax, const struct statement *statement,
                       uint32_t line) {
    const struct statement *child = first_child(syntax, statement);
    const struct token *first =
                           statement->parent ? statement->span.first : statement->function->name,
                       *last = statement->kind == STATEMENT_BLOCK ? statement->span.first
                               : child                            ? child->span.first - 1
                                                                  : statement->span.last;
    return first->line <= line && line <= last->line;
}

/* The last of the outermost. With a `parent`, only those inside it count. */
static const struct statement *find_on_line(const struct syntax *syntax,
                                            const struct statement *parent, uint32_t line) {
    const struct statement *found = NULL,
                           *each =
                               parent ? parent + 1 : (const struct statement *)syntax->outline.data;
    for (; each < outline_end(syntax) && (!parent || each->depth > parent->depth); each++) {
        if (is_on_line(syntax, each, line) && (!found || each->depth <= found->depth))
            found = each;
    }
    return found;
}

static bool may_jump(const struct syntax *syntax, const struct statement *statement) {
    for (const struct statement *each = statement + 1;
         each < outline_end(syntax) && each->depth > statement->depth; each++) {
        if (each->kind == STATEMENT_JUMP)
            return true;
    }
    return false;
}

static struct stop stop_at(const struct syntax *syntax, const struct statement *statement,
                           enum stop_moment moment) {
    const struct statement *parent = parent_of(syntax, statement);
    struct span span = statement->span;
    /* Nothing may stand before a switch's first label, and little gets past its last. */
    if (parent && moment >= STOP_ENTERING && token_is(parent->span.first, "switch"))
        return stop_at(syntax, parent, moment == STOP_ENTERING ? STOP_BEFORE : STOP_AFTER);
    const struct token *next = moment == STOP_BEFORE     ? span.first
                               : moment == STOP_AFTER    ? span.last + 1
                               : moment == STOP_ENTERING ? span.first + 1
                                                         : span.last;
    const struct token *viewpoint = moment != STOP_AFTER                  ? next
                                    : statement->kind == STATEMENT_SIMPLE ? span.last
                                                                          : span.first;
    return (struct stop){moment, statement, next, viewpoint,
                         moment <= STOP_AFTER && parent && parent->kind != STATEMENT_BLOCK};
}

/* A line that only closes something: a block, or a `do` with its condition. */
static bool find_ending(const struct syntax *syntax, uint32_t line, struct stop *stop) {
    const struct statement *found = NULL;
    EACH_OF (const struct statement, each, syntax->outline) {
        if (each->span.last->line == line &&
            (each->kind == STATEMENT_BLOCK || token_is(each->span.first, "do")))
            found = each;
    }
    if (found && found->kind == STATEMENT_LOOP && first_child(syntax, found))
        found = first_child(syntax, found);
    if (found)
        *stop = stop_at(syntax, found, found->kind == STATEMENT_BLOCK ? STOP_LEAVING : STOP_AFTER);
    return found;
}

bool stop_find(const struct syntax *syntax, uint32_t line, struct stop *stop) {
    const struct statement *found = find_on_line(syntax, NULL, line), *inner;
    if (!found)
        return find_ending(syntax, line, stop);
    while ((found->kind == STATEMENT_BLOCK || found->kind == STATEMENT_LOOP) &&
           (inner = find_on_line(syntax, found, line)))
        found = inner;
    enum stop_moment moment = STOP_BEFORE;
    if (found->kind == STATEMENT_LOOP && first_child(syntax, found))
        found = first_child(syntax, found);
    else if (found->kind == STATEMENT_SIMPLE ||
             (found->kind == STATEMENT_BRANCH && found->span.last->line == line &&
              !may_jump(syntax, found)))
        moment = STOP_AFTER;
    *stop = stop_at(syntax, found, found->kind == STATEMENT_BLOCK ? STOP_ENTERING : moment);
    return true;
}

bool stop_at_end(const struct syntax *syntax, struct stop *stop) {
    const struct statement *body = main_body(syntax);
    if (body)
        *stop = stop_at(syntax, body, STOP_LEAVING);
    return body;
}

uint32_t stop_next_line(const struct syntax *syntax, uint32_t line) {
    EACH_OF (const struct statement, each, syntax->outline) {
        if (each->span.first->line > line)
            return each->span.first->line;
    }
    return 0;
}
