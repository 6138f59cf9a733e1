/* Finds the points of a shader, and makes each tell that it has been reached. */
#include "replay/analysis/step/plan.h"
#include "replay/glsl/declarations.h"
#include <stdlib.h>

/* Each array holds 1 + an index, or 0. */
struct survey {
    struct plan *plan;
    const struct unit *unit;
    const struct statement *statements;
    uint32_t *loops, *points;    /* by statement; of a loop, the point of its head's first part */
    uint32_t *expression_points; /* 0 for one that must stay as it is */
};

static uint32_t add_point(const struct survey *survey, enum point_kind kind,
                          const struct statement *statement, const struct token *token) {
    struct point point = {kind, statement, token, survey->unit,
                          .loop = survey->loops[statement - survey->statements]};
    bytes_append(&survey->plan->points, &point, sizeof point);
    return survey->plan->points.failed ? 0
                                       : (uint32_t)ARRAY_COUNT(struct point, survey->plan->points);
}

static void survey_statement(const struct survey *survey, const struct statement *statement) {
    size_t index = (size_t)(statement - survey->statements);
    const struct token *first = statement->span.first;
    survey->loops[index] = statement->parent ? survey->loops[statement->parent - 1] : 0;
    if (statement->kind == STATEMENT_LOOP) {
        struct loop loop = {statement, survey->unit, survey->loops[index]};
        bytes_append(&survey->plan->loops, &loop, sizeof loop);
        survey->loops[index] = (uint32_t)ARRAY_COUNT(struct loop, survey->plan->loops);
    } else if (statement->kind == STATEMENT_JUMP) {
        survey->points[index] = add_point(survey,
                                          token_is(first, "return")    ? POINT_RETURN
                                          : token_is(first, "discard") ? POINT_DISCARD
                                                                       : POINT_JUMP,
                                          statement, first);
    }
}

/* The semicolon after the first part of a for's head, or for another statement its first token. */
static const struct token *end_of_start(const struct statement *statement) {
    const struct token *at = statement->span.first;
    while (token_is(statement->span.first, "for") && at < statement->span.last &&
           !token_is(at, ";"))
        at++;
    return at;
}

/* A condition can be a declaration, as in `while (bool more = next())`. */
static bool is_condition(const struct statement *statement, const struct expression *root) {
    return root->role == ROLE_CONDITION ||
           (root->role == ROLE_INITIALIZER && statement->kind != STATEMENT_SIMPLE &&
            root->span.first > end_of_start(statement));
}

static uint32_t point_of_root(const struct survey *survey, const struct expression *root) {
    if (!root->statement || !root->role)
        return 0;
    const struct statement *statement = &survey->statements[root->statement - 1];
    uint32_t *own = &survey->points[root->statement - 1];
    if (is_condition(statement, root) || root->role == ROLE_LOOP_STEP)
        return add_point(survey, root->role == ROLE_LOOP_STEP ? POINT_NEXT : POINT_CONDITION,
                         statement, root->span.first);
    return *own ? *own
                : (*own = add_point(survey, POINT_STATEMENT, statement, statement->span.first));
}

static void survey_expressions(const struct survey *survey) {
    const struct syntax *syntax = survey->unit->syntax;
    for (size_t i = syntax->expression_count; i--;) {
        const struct expression *each = &syntax->expressions[i], *parent = each->parent;
        survey->expression_points[i] =
            !parent ? point_of_root(survey, each)
            : parent->kind == EXPRESSION_LENGTH
                ? 0
                : survey->expression_points[parent - syntax->expressions];
    }
}

static struct site write_of(const struct survey *survey, const struct symbol *symbol,
                            uint32_t point) {
    return (struct site){SITE_WRITE, point,
                         .variable = {symbol->name->text, scope_of(survey->plan->stage, symbol),
                                      symbol->type, .symbol = symbol}};
}

/* In a loop's head, no statement can follow a declaration. */
static void plan_local(const struct survey *survey, const struct symbol *symbol) {
    const struct expression *value = symbol->initializer;
    uint32_t number = survey->expression_points[value - survey->unit->syntax->expressions];
    struct bytes opening = {0};
    if (!number || symbol->type.base < TYPE_STRUCT)
        return;
    struct point *point = plan_point(survey->plan, number);
    struct site site = write_of(survey, symbol, number);
    if (point->statement->kind == STATEMENT_SIMPLE) {
        plan_log(survey->plan, site, symbol->name->text, NULL, &point->after);
        point->has_event = true;
    } else if (type_is_numeric(symbol->type) && !symbol->declaration.is_const &&
               !token_is(value->sign, "{")) {
        type_spell(&opening, symbol->type);
        text_append(&opening, "(");
        weave_around(&survey->plan->weave, value->span, text_of(&opening), ")");
        plan_note(survey->plan, value->span, site);
        point->has_event = true;
    } else if (!symbol->declaration.is_const && !token_is(value->sign, "{")) {
        site.kind = SITE_FORGET;
        plan_mark(survey->plan, value->span, site);
        point->has_event = true;
    }
    bytes_finish(&opening);
}

static bool needs_mark(const struct point *point) {
    return point->has_calls || !point->has_event;
}

/* For the parts of a head. Of several declarations in one, the first has the mark. */
static void plan_root(const struct survey *survey, const struct expression *root, uint32_t number) {
    struct point *point = plan_point(survey->plan, number);
    if (point->statement->kind != STATEMENT_LOOP && point->statement->kind != STATEMENT_BRANCH)
        return;
    if (point->kind == POINT_CONDITION) {
        plan_condition(survey->plan, root, number);
        point->has_event = true;
    }
    if (needs_mark(point) && (root->role != ROLE_INITIALIZER || root->is_variable) &&
        !token_is(root->sign, "{")) {
        plan_mark(survey->plan, root->span, (struct site){SITE_MARK, .point = number});
        point->has_calls = false;
        point->has_event = true;
    }
}

/* A loop's turns are counted by its condition. */
static void supply_condition(const struct survey *survey, const struct statement *loop) {
    const struct token *end = end_of_start(loop);
    struct bytes code = {0};
    if (!token_is(end, ";") || !token_is(end + 1, ";"))
        return;
    struct site site = {SITE_CONDITION, .point = add_point(survey, POINT_CONDITION, loop, end)};
    text_append(&code, "jgfx_note(%u, true)", plan_add_site(survey->plan, site));
    weave_around(&survey->plan->weave, (struct span){end, end}, NULL, text_of(&code));
    bytes_finish(&code);
}

static void append_mark(struct plan *plan, enum site_kind kind, uint32_t point,
                        struct bytes *code) {
    text_append(code, "jgfx_mark(%u);\n", plan_add_site(plan, (struct site){kind, .point = point}));
}

static void plan_function(const struct survey *survey, const struct statement *body) {
    struct span span = body->span;
    struct bytes entering = {0}, leaving = {0};
    uint32_t enter = add_point(survey, POINT_ENTER, body, span.first);
    append_mark(survey->plan, SITE_MARK, enter, &entering);
    for (const struct symbol *each = body->function->children; each; each = each->next) {
        if (each->name->kind == TOKEN_WORD && each->type.base >= TYPE_STRUCT &&
            strcmp(each->declaration.storage, "out") != 0)
            plan_log(survey->plan, write_of(survey, each, enter), each->name->text, NULL,
                     &entering);
    }
    append_mark(survey->plan, SITE_RETURN, add_point(survey, POINT_LEAVE, body, span.last),
                &leaving);
    weave_around(&survey->plan->weave, (struct span){span.first, span.first}, NULL,
                 text_of(&entering));
    weave_around(&survey->plan->weave, (struct span){span.last, span.last}, text_of(&leaving),
                 NULL);
    bytes_finish(&entering);
    bytes_finish(&leaving);
}

/* The result is logged after any calls that work it out, which tells where those end. */
static void plan_return(struct plan *plan, uint32_t number, struct bytes *opening,
                        struct bytes *closing) {
    const struct symbol *function = plan_point(plan, number)->statement->function;
    if (token_is(function->declaration.type, "void")) {
        append_mark(plan, SITE_RETURN, number, opening);
        return;
    }
    if (source_is_es(plan->units->source))
        text_append(opening, "%s ", precision_name(function->declaration.precision));
    declaration_spell_type(opening, function);
    text_append(opening, " jgfx_result = ");
    plan_log(plan,
             (struct site){SITE_RETURN, number, .variable = {"result", .type = function->type}},
             "jgfx_result", NULL, closing);
    text_append(closing, "return jgfx_result;");
}

static void plan_statement(const struct survey *survey, const struct statement *statement,
                           uint32_t number) {
    struct plan *plan = survey->plan;
    struct point *point = plan_point(plan, number);
    struct bytes opening = {0}, closing = {0};
    bool is_return = point->kind == POINT_RETURN,
         needs_braces =
             is_return || (statement->parent &&
                           survey->statements[statement->parent - 1].kind != STATEMENT_BLOCK);
    point->has_event |= is_return;
    text_append(&opening, needs_braces ? "{ " : "");
    if (needs_mark(point))
        append_mark(plan, SITE_MARK, number, &opening);
    if (is_return)
        plan_return(plan, number, &opening, &closing);
    text_append(&closing, "%s%s", text_of(&point->after), needs_braces ? " }" : "");
    bool has_result = is_return && !token_is(statement->function->declaration.type, "void");
    (has_result ? weave_replacing : weave_around)(&plan->weave, statement->span, text_of(&opening),
                                                  text_of(&closing));
    plan->code.failed |= opening.failed || closing.failed || point->after.failed;
    bytes_finish(&opening);
    bytes_finish(&closing);
}

/* From the inside out, since of two insertions around one span the later goes outside. */
static void add_sites(const struct survey *survey) {
    const struct syntax *syntax = survey->unit->syntax;
    const uint32_t *points = survey->expression_points;
    for (size_t i = 0; i < syntax->expression_count; i++) {
        if (points[i])
            plan_expression(survey->plan, &syntax->expressions[i], points[i]);
    }
    EACH_SYMBOL (symbol, *syntax) {
        if (symbol->kind == SYMBOL_LOCAL && symbol->initializer)
            plan_local(survey, symbol);
    }
    for (size_t i = 0; i < syntax->expression_count; i++) {
        if (points[i] && !syntax->expressions[i].parent)
            plan_root(survey, &syntax->expressions[i], points[i]);
    }
    EACH_OF (const struct statement, each, syntax->outline) {
        uint32_t point = survey->points[each - survey->statements];
        if (each->kind == STATEMENT_LOOP)
            supply_condition(survey, each);
        else if (!each->parent)
            plan_function(survey, each);
        else if (point)
            plan_statement(survey, each, point);
    }
}

static bool plan_unit(struct plan *plan, const struct unit *unit) {
    const struct syntax *syntax = unit->syntax;
    size_t count = ARRAY_COUNT(struct statement, syntax->outline);
    uint32_t *numbers = calloc(2 * count + syntax->expression_count + 1, sizeof *numbers);
    if (!numbers)
        return false;
    struct survey survey = {plan,
                            unit,
                            ARRAY_OF(struct statement, syntax->outline),
                            numbers,
                            numbers + count,
                            numbers + 2 * count};
    EACH_OF (const struct statement, each, syntax->outline)
        survey_statement(&survey, each);
    survey_expressions(&survey);
    add_sites(&survey);
    free(numbers);
    return true;
}

bool plan_make(struct plan *plan, const struct map *active) {
    bool is_whole = true;
    plan_add_functions(plan, active);
    for (const struct unit *unit = plan->units; unit < plan->units + plan->unit_count; unit++) {
        EACH_EXPRESSION (each, *unit->syntax) {
            if (each->kind == EXPRESSION_CALL && !each->symbol &&
                token_is_among(each->sign, "EmitVertex EmitStreamVertex"))
                weave_around(&plan->weave, each->span, "(jgfx_outputs(), ", ")");
        }
        is_whole &= plan->logs_only_outputs || plan_unit(plan, unit);
    }
    return is_whole && weave_order(&plan->weave) && !plan->points.failed && !plan->loops.failed &&
           !plan->sites.failed && !plan->code.failed && !plan->declarations.failed;
}

void plan_finish(struct plan *plan) {
    EACH_OF (struct point, point, plan->points)
        bytes_finish(&point->after);
    bytes_finish(&plan->points);
    bytes_finish(&plan->loops);
    bytes_finish(&plan->sites);
    weave_finish(&plan->weave);
    bytes_finish(&plan->declarations);
    bytes_finish(&plan->code);
    bytes_finish(&plan->unlisted);
}
