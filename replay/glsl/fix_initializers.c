/* Fixes the initializers that GLSL ES does not allow. */
#include "replay/glsl/fix.h"
#include "replay/glsl/main_function.h"

/* Replay works the values out from `constants`, and sets them after each link. */
void fix_uniform_initializers(struct fixing *fixing) {
    int stage = (int)(fixing->stage - fixing->stages);
    struct bytes *constants = &fixing->repair->constants[stage];
    EACH_SYMBOL (symbol, *fixing->syntax) {
        const char *name = symbol->name->text;
        if (!symbol->equals || strcmp(symbol->declaration.storage, "uniform") != 0 ||
            !fix_wanted(fixing, name, symbol->name,
                        "uniform %.64s gets its initial value after the link", name))
            continue;
        declaration_state_length(fixing->source, symbol);
        source_replace(fixing->source, symbol->equals, symbol->end - 1, "");
        if (fixing->is_rehearsal)
            continue;
        if (!constants->size) {
            EACH_OF (const struct span, statement, fixing->syntax->statements) {
                source_spell(constants, statement->first, statement->last + 1);
                text_append(constants, ";\n");
            }
        }
        text_append(constants, "const ");
        declaration_spell_type(constants, symbol);
        text_append(constants, " ");
        source_spell(constants, symbol->name, symbol->end);
        text_append(constants, ";\n");
        fix_remember_uniform(fixing, &fixing->repair->initialized[stage], name);
    }
}

/* The expression stays where it is, in a function, so its names and macros keep their meaning. */
static void assign_in_main(struct source *source, const struct symbol *symbol,
                           const struct symbol *entry) {
    const char *name = symbol->name->text;
    struct bytes text = {0};
    declaration_state_length(source, symbol);
    text_append(&text, "; void jgfx_set_%s() { %s =", name, name);
    source_replace(source, symbol->equals, symbol->equals, text_of(&text));
    text.size = 0;
    text_append(&text, " jgfx_set_%s();", name);
    source_insert_after(source, entry->end, text_of(&text));
    text.size = 0;
    text_append(&text, "void jgfx_set_%s(); ", name);
    if (symbol > entry)
        source_insert_before(source, entry->declaration.first, text_of(&text));
    bytes_finish(&text);
}

void fix_variable_initializers(struct fixing *fixing) {
    const struct statement *body = main_body(fixing->syntax);
    const struct symbol *entry = body ? body->function : NULL, *assigned = NULL;
    EACH_SYMBOL (symbol, *fixing->syntax) {
        const char *name = symbol->name->text;
        bool is_global = symbol->kind == SYMBOL_GLOBAL, is_const = symbol->declaration.is_const;
        if (!entry || !symbol->equals || symbol->has_constant_initializer ||
            symbol->declaration.storage[0] || (!is_global && !is_const) ||
            !fix_wanted(fixing, name, symbol->name, "%.64s, whose initializer is not constant, %s",
                        name, is_global ? "is set at the start of main" : "is no longer const"))
            continue;
        if (is_const)
            declaration_restate(fixing->source, symbol, "const", "");
        if (!is_global)
            continue;
        if (assigned && assigned->next_declared == symbol)
            declaration_end(fixing->source, assigned, "; }", "const");
        assign_in_main(fixing->source, symbol, entry);
        declaration_end(fixing->source, assigned = symbol, "; }", "");
    }
}
