/* Makes expressions log what they write, and what they read from memory and textures. */
#include "replay/analysis/step/plan.h"
#include "replay/glsl/builtins.h"
#include "replay/glsl/expression_text.h"

/* Of an expression that is written out twice, so that nested ones do not multiply. */
#define MAX_COPIED_TOKENS 128

struct planning {
    struct plan *plan;
    uint32_t number;
    struct point *point;
};

static struct site site_of(const struct planning *at, enum site_kind kind,
                           const struct expression *expression) {
    return (struct site){kind, at->number, .expression = expression};
}

/* Logs the indices that it takes to tell which part of a variable this is. A control shader's
 * outputs take no other index than the word gl_InvocationID, whose value is known anyway. */
static void note_indices(const struct planning *at, const struct expression *chain) {
    for (; chain->operands && expression_selects(chain); chain = chain->operands) {
        const struct expression *index = chain->operands->next;
        if (index && index->is_variable && !token_is(index->sign, "gl_InvocationID"))
            plan_note(at->plan, index->span, site_of(at, SITE_OPERAND, index));
    }
}

/* What passes through jgfx_note comes out highp, which would make the arithmetic around it more
 * precise than the shader asks. */
static bool is_imprecise(const struct planning *at, const struct expression *variable) {
    enum precision precision = expression_precision(variable);
    return source_is_es(at->point->unit->source) && precision && precision != PRECISION_HIGH;
}

/* Once the expression has been logged, the shader goes on with a second, untouched copy. */
static void go_on_with_copy(struct plan *plan, const struct expression *expression) {
    struct bytes closing = {0};
    text_append(&closing, ", ");
    expression_spell(&closing, expression);
    text_append(&closing, ")");
    weave_around(&plan->weave, expression->span, "(", text_of(&closing));
    bytes_finish(&closing);
}

static void note_read(const struct planning *at, const struct expression *expression,
                      const struct expression *variable, struct site site) {
    plan_note(at->plan, expression->span, site);
    if (is_imprecise(at, variable) && expression_can_repeat(expression, MAX_COPIED_TOKENS))
        go_on_with_copy(at->plan, expression);
}

static bool is_in_memory(const struct expression *chain) {
    const struct expression *root = expression_root(chain);
    return root && word_is_among(expression_storage(root), "buffer shared");
}

static bool is_simple(const struct point *point) {
    return point->statement->kind == STATEMENT_SIMPLE;
}

/* Logs what `target` holds once the statement is done, or else that this is not known. */
static void read_back(const struct planning *at, const struct expression *writer,
                      const struct expression *target) {
    struct site site = site_of(at, SITE_WRITE, target);
    struct bytes glsl = {0};
    const struct expression *root = expression_root(target);
    const struct symbol *symbol = root ? root->symbol : NULL;
    bool is_readable =
        root && !(symbol && qualifier_find(&(symbol->owner ? symbol->owner : symbol)->declaration,
                                           "writeonly"));
    bool always_runs = true;
    for (const struct expression *each = writer; each->parent && always_runs; each = each->parent)
        always_runs =
            each->parent->kind != EXPRESSION_CHOICE && !token_is_among(each->parent->sign, "&& ||");
    if (!is_simple(at->point) || !is_readable || !always_runs || target->has_effects ||
        target->type.base < TYPE_STRUCT) {
        site.kind = SITE_FORGET;
        plan_mark(at->plan, writer->span, site);
        return;
    }
    site.variable = (struct variable){root->sign->text, .type = target->type};
    expression_spell(&glsl, target);
    plan_log(at->plan, site, text_of(&glsl), NULL, &at->point->after);
    bytes_finish(&glsl);
}

/* As in `stack[top++] = ray;`, which cannot be read back, so it is copied as it is written. */
static bool copy_struct(const struct planning *at, const struct expression *assignment) {
    const struct expression *target = assignment->operands, *root = expression_root(target);
    const struct symbol *structure = target->type.structure;
    struct bytes opening = {0}, closing = {0};
    if (assignment->role != ROLE_STATEMENT || !root || target == root || !structure ||
        target->type.dimensions || structure->name->kind != TOKEN_WORD)
        return false;
    struct site site = site_of(at, SITE_WRITE, target);
    site.variable = (struct variable){root->sign->text, .type = target->type};
    text_append(&opening, "{ %s jgfx_copy = ", structure->name->text);
    plan_log(at->plan, site, "jgfx_copy", NULL, &closing);
    text_append(&closing, "}");
    weave_around(&at->plan->weave, at->point->statement->span, text_of(&opening),
                 text_of(&closing));
    bytes_finish(&opening);
    bytes_finish(&closing);
    return true;
}

static void plan_write(const struct planning *at, const struct expression *write) {
    const struct expression *target = write->operands;
    struct site site = site_of(at, SITE_WRITE, target);
    bool is_unused = write->role == ROLE_STATEMENT || write->role == ROLE_LOOP_STEP;
    note_indices(at, target);
    at->point->has_event |= !write->parent;
    if (!type_is_numeric(target->type)) {
        if (!copy_struct(at, write))
            read_back(at, write, target);
    } else if (is_unused && is_imprecise(at, target) &&
               expression_can_repeat(target, MAX_COPIED_TOKENS) && !is_in_memory(target) &&
               (!target->next || !target->next->has_effects)) {
        /* The variable may hold less than the assignment's value has. */
        struct bytes closing = {0};
        text_append(&closing, ", jgfx_note(%u, ", plan_add_site(at->plan, site));
        expression_spell(&closing, target);
        text_append(&closing, "))");
        weave_around(&at->plan->weave, write->span, "(", text_of(&closing));
        bytes_finish(&closing);
    } else {
        if (write->kind == EXPRESSION_INCREMENT && write->sign == write->span.last)
            site.change = token_is(write->sign, "++") ? 1 : -1;
        plan_note(at->plan, write->span, site);
    }
}

static bool holds_samplers(struct type type, int depth) {
    for (const struct symbol *member = type.structure && depth ? type.structure->children : NULL;
         member; member = member->next) {
        if (holds_samplers(member->type, depth - 1))
            return true;
    }
    return type.base == TYPE_OPAQUE;
}

bool function_needs_arguments(const struct symbol *function) {
    for (const struct symbol *each = function->children; each; each = each->next) {
        if (word_is_among(each->declaration.storage, "out inout") || holds_samplers(each->type, 2))
            return true;
    }
    return false;
}

const struct expression *call_offset(const struct expression *call) {
    const struct expression *offset = NULL;
    const char *function = call->sign->text;
    for (const struct expression *each = expression_operand(call, 2);
         each && strstr(function, "Offset"); each = each->next) {
        if (each->type.base == TYPE_INT && !(offset && strstr(function, "Gather")))
            offset = each;
    }
    return offset && type_is_numeric(offset->type) &&
                   expression_can_repeat(offset, MAX_COPIED_TOKENS)
               ? offset
               : NULL;
}

const struct expression *call_level(const struct expression *call) {
    const struct expression *third = expression_operand(call, 2);
    const char *function = call->sign->text;
    return (strstr(function, "Lod") || strstr(function, "Fetch")) && third &&
                   (third->next || !strstr(function, "Offset"))
               ? third
               : NULL;
}

/* An offset has to stay a constant expression, so a copy of it is logged. */
static void note_offset(const struct planning *at, const struct expression *coordinate,
                        const struct expression *offset) {
    struct bytes opening = {0};
    text_append(&opening, "(jgfx_note(%u, ",
                plan_add_site(at->plan, site_of(at, SITE_OPERAND, offset)));
    expression_spell(&opening, offset);
    text_append(&opening, "), ");
    weave_around(&at->plan->weave, coordinate->span, text_of(&opening), ")");
    bytes_finish(&opening);
}

static void plan_texel(const struct planning *at, const struct expression *call) {
    const struct expression *sampler = call->operands, *coordinate = sampler->next,
                            *last = coordinate, *offset = call_offset(call),
                            *level = call_level(call);
    const char *function = call->sign->text;
    note_indices(at, sampler);
    plan_note(at->plan, coordinate->span, site_of(at, SITE_OPERAND, coordinate));
    if (offset)
        note_offset(at, coordinate, offset);
    if (level)
        plan_note(at->plan, level->span, site_of(at, SITE_OPERAND, level));
    while (last->next)
        last = last->next;
    if (strcmp(function, "imageStore") == 0)
        plan_note(at->plan, last->span, site_of(at, SITE_TEXEL, call));
    else
        note_read(at, call, sampler, site_of(at, SITE_TEXEL, call));
}

static void plan_call(const struct planning *at, const struct expression *call) {
    const char *function = call->sign->text;
    if (call->symbol) {
        at->point->has_calls = true;
        if (!function_needs_arguments(call->symbol))
            return;
        for (const struct expression *each = call->operands; each; each = each->next) {
            if (holds_samplers(each->type, 2) || expression_is_written(each))
                note_indices(at, each);
        }
        plan_mark(at->plan, call->span, site_of(at, SITE_CALL, call));
    } else if (expression_operand(call, 1) &&
               (builtin_reads_texel(function) || strcmp(function, "imageStore") == 0 ||
                strncmp(function, "imageAtomic", 11) == 0)) {
        plan_texel(at, call);
    } else if (strcmp(function, "barrier") == 0 && call->role == ROLE_STATEMENT) {
        at->point->kind = POINT_BARRIER;
        /* The second one holds the others back until the listing is done. */
        if (at->plan->has_shared_memory)
            text_append(&at->point->after, "jgfx_shared(); barrier();\n");
    } else {
        for (const struct expression *each = call->operands; each; each = each->next) {
            if (!expression_is_written(each))
                continue;
            note_indices(at, each);
            if (each == call->operands && type_is_numeric(each->type))
                plan_note(at->plan, call->span, site_of(at, SITE_READ, each));
            read_back(at, call, each);
        }
    }
}

void plan_expression(struct plan *plan, const struct expression *expression, uint32_t point) {
    const struct planning at = {plan, point, plan_point(plan, point)};
    const struct expression *parent = expression->parent;
    bool is_whole = !parent || !expression_selects(parent) || parent->operands != expression;
    if (expression->kind == EXPRESSION_CALL)
        plan_call(&at, expression);
    else if (expression->operands && (expression->kind == EXPRESSION_ASSIGNMENT ||
                                      expression->kind == EXPRESSION_INCREMENT))
        plan_write(&at, expression);
    else if (is_whole && type_is_numeric(expression->type) && is_in_memory(expression) &&
             !expression_is_written(expression)) {
        note_indices(&at, expression);
        note_read(&at, expression, expression, site_of(&at, SITE_READ, expression));
    }
}

/* Whether it names anything but constants and what its loop's head declares. */
static bool has_outside_bound(const struct statement *loop, const struct expression *condition,
                              const struct expression *first_of_all) {
    for (const struct expression *each = condition;
         each >= first_of_all && each->span.first >= condition->span.first; each--) {
        if (each->kind == EXPRESSION_NAME && each->is_variable &&
            (!each->symbol || each->symbol->name < loop->span.first))
            return true;
    }
    return false;
}

void plan_condition(struct plan *plan, const struct expression *condition, uint32_t number) {
    const struct point *point = plan_point(plan, number);
    plan_note(plan, condition->span, (struct site){SITE_CONDITION, .point = number});
    /* What a constant rules out need not even link, so the compiler must still see that. */
    if (!condition->is_variable && expression_can_repeat(condition, MAX_COPIED_TOKENS))
        go_on_with_copy(plan, condition);
    /* Where a compiler guesses a loop's length from the arrays in it, it unrolls the logging many
     * times over, and Mesa 22 then loses the last turn. This leaves it nothing to guess. */
    if (point->statement->kind == STATEMENT_LOOP &&
        has_outside_bound(point->statement, condition, point->unit->syntax->expressions))
        weave_around(&plan->weave, condition->span, "(", " == jgfx_always())");
}
