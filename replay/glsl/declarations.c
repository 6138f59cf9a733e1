#include "replay/glsl/declarations.h"
#include <stdio.h>

static int rank_of(const char *word) {
    return qualifier_rank(&(struct token){word, .kind = TOKEN_WORD});
}

void declaration_spell_qualifiers(struct bytes *text, const struct declaration *declaration,
                                  const char *dropped, const char *added) {
    size_t start = text->size;
    for (int rank = 1; rank <= rank_of("highp"); rank++) {
        if (rank_of(added) == rank)
            text_append(text, "%s%s", text->size > start ? " " : "", added);
        for (const struct token *at = declaration->first; at < declaration->type;
             at = qualifier_end(at)) {
            if (qualifier_rank(at) != rank || token_is_among(at, dropped))
                continue;
            text_append(text, "%s", text->size > start ? " " : "");
            source_spell(text, at, qualifier_end(at));
        }
    }
}

void declaration_spell_type(struct bytes *text, const struct symbol *symbol) {
    const struct declaration *declaration = &symbol->declaration;
    if (token_is(declaration->type, "struct"))
        text_append(text, "%s", declaration->type[1].text);
    else
        source_spell(text, declaration->type, declaration->type_end);
}

static void begin_anew(struct source *source, const struct symbol *symbol, const char *ending,
                       const char *dropped, const char *added) {
    struct bytes text = {0};
    text_append(&text, "%s ", ending);
    declaration_spell_qualifiers(&text, &symbol->declaration, dropped, added);
    text_append(&text, " ");
    declaration_spell_type(&text, symbol);
    text_append(&text, " ");
    source_replace(source, symbol->name - 1, symbol->name - 1, text_of(&text));
    bytes_finish(&text);
}

void declaration_end(struct source *source, const struct symbol *symbol, const char *ending,
                     const char *dropped) {
    if (symbol->next_declared)
        begin_anew(source, symbol->next_declared, ending, dropped, "");
    else if (token_is(symbol->end, ";"))
        source_replace(source, symbol->end, symbol->end, ending);
}

void declaration_restate(struct source *source, const struct symbol *symbol, const char *dropped,
                         const char *added) {
    const struct declaration *declaration = &symbol->declaration;
    struct bytes text = {0};
    declaration_spell_qualifiers(&text, declaration, dropped, added);
    if (symbol->name != declaration->type_end) {
        begin_anew(source, symbol, ";", dropped, added);
    } else if (declaration->first < declaration->type) {
        source_replace(source, declaration->first, declaration->type - 1, text_of(&text));
    } else {
        text_append(&text, " ");
        source_insert_before(source, declaration->type, text_of(&text));
    }
    if (symbol->next_declared)
        declaration_end(source, symbol, ";", "");
    bytes_finish(&text);
}

void declaration_state_length(struct source *source, const struct symbol *symbol) {
    const struct declaration *declaration = &symbol->declaration;
    const struct token *bracket = symbol->name + 1;
    char length[16];
    if (!token_is(bracket, "[") && symbol->name == declaration->type_end)
        bracket = declaration->type + 1;
    snprintf(length, sizeof length, "%d", symbol->type.length);
    if (token_is(bracket, "[") && token_is(bracket + 1, "]"))
        source_insert_after(source, bracket, length);
}
