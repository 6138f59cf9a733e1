#include "replay/glsl/variable_use.h"

bool expression_calls(const struct expression *expression, const char *start) {
    return expression && expression->kind == EXPRESSION_CALL && !expression->symbol &&
           strncmp(expression->sign->text, start, strlen(start)) == 0;
}

static bool is_only_written(const struct expression *whole) {
    const struct expression *parent = whole->parent;
    if (parent->kind != EXPRESSION_CALL)
        return token_is(parent->sign, "=");
    if (!parent->symbol)
        return !expression_calls(parent, "atomic");
    const struct symbol *parameter = parent->symbol->children;
    for (const struct expression *each = parent->operands; each != whole; each = each->next)
        parameter = parameter->next;
    return strcmp(parameter->declaration.storage, "out") == 0;
}

bool variable_use_of(const struct expression *name, struct variable_use *use) {
    const struct expression *whole = name;
    if (name->kind != EXPRESSION_NAME || !name->statement)
        return false;
    while (whole->parent && whole->parent->operands == whole && expression_selects(whole->parent))
        whole = whole->parent;
    const struct expression *parent = whole->parent;
    *use = (struct variable_use){
        name, whole, .is_passed = parent && parent->kind == EXPRESSION_CALL && parent->symbol};
    if (parent && parent->kind == EXPRESSION_LENGTH)
        return true;
    if (whole->type.base != TYPE_OPAQUE) {
        use->writes = parent && expression_is_written(whole);
        use->reads = !use->writes || !is_only_written(whole);
        use->is_atomic = use->writes && expression_calls(parent, "atomic");
    } else if (expression_calls(parent, "atomicCounter") ||
               expression_calls(parent, "imageAtomic")) {
        use->reads = true;
        use->writes = use->is_atomic = !token_is(parent->sign, "atomicCounter");
    } else {
        use->reads = expression_calls(parent, "imageLoad");
        use->writes = expression_calls(parent, "imageStore");
    }
    return true;
}

void expressions_find_running(const struct syntax *syntax, struct bytes *are_running) {
    bool *runs = bytes_resize(are_running, syntax->expression_count * sizeof(bool));
    for (size_t i = runs ? syntax->expression_count : 0; i--;) {
        const struct expression *each = &syntax->expressions[i], *parent = each->parent;
        runs[i] = parent ? runs[parent - syntax->expressions] && parent->kind != EXPRESSION_LENGTH
                         : each->role != ROLE_NONE && each->statement;
    }
}
