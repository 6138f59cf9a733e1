#include "replay/glsl/expression.h"
#include "replay/glsl/builtins.h"

const struct expression *expression_operand(const struct expression *expression, int index) {
    const struct expression *operand = expression->operands;
    while (operand && index--)
        operand = operand->next;
    return operand;
}

bool expression_selects(const struct expression *expression) {
    return expression->operands &&
           (expression->kind == EXPRESSION_INDEX || expression->kind == EXPRESSION_FIELD ||
            expression->kind == EXPRESSION_BRACKETS);
}

const struct expression *expression_root(const struct expression *expression) {
    while (expression_selects(expression))
        expression = expression->operands;
    return expression->kind == EXPRESSION_NAME ? expression : NULL;
}

bool expression_is_written(const struct expression *expression) {
    const struct expression *parent = expression->parent;
    if (!parent || parent->kind != EXPRESSION_CALL)
        return parent && parent->operands == expression &&
               (parent->kind == EXPRESSION_ASSIGNMENT || parent->kind == EXPRESSION_INCREMENT);
    const struct symbol *parameter = parent->symbol ? parent->symbol->children : NULL;
    int index = 0;
    for (const struct expression *each = parent->operands;
         each != expression && (parameter || index < BUILTIN_MAX_ARGUMENTS);
         each = each->next, index++)
        parameter = parameter ? parameter->next : NULL;
    return parent->symbol ? parameter && word_is_among(parameter->declaration.storage, "out inout")
                          : builtin_writes_argument(parent->sign->text, index);
}

const char *expression_storage(const struct expression *name) {
    const struct symbol *symbol = name->symbol;
    return !symbol ? "" : (symbol->owner ? symbol->owner : symbol)->declaration.storage;
}

enum precision expression_precision(const struct expression *expression) {
    while (!expression->symbol && expression_selects(expression))
        expression = expression->operands;
    return expression->symbol ? expression->symbol->declaration.precision : PRECISION_NONE;
}
