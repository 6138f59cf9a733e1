/* Renames what a shader calls by a word that the language keeps for itself. */
#include "replay/glsl/fix.h"

/* The keywords and reserved words of any version, beside types and qualifiers that ES has. */
static const char reserved[] =
    "active asm case cast class common default double dvec2 dvec3 dvec4 dmat2 dmat3 dmat4 enum "
    "extern external filter fixed fvec2 fvec3 fvec4 goto half hvec2 hvec3 hvec4 inline input "
    "interface long namespace noinline output packed partition public resource row_major short "
    "sizeof static subroutine superp switch template this typedef union unsigned using image1D "
    "image1DArray image2DRect sampler1D sampler1DArray sampler1DShadow sampler2DRect "
    "sampler2DRectShadow sampler3DRect";

/* A variable may hide a built-in function, unless older code's lookups are
 * about to take its name. */
static bool may_be_taken(const struct symbol *symbol) {
    const struct token *name = symbol->name;
    return name->kind == TOKEN_WORD &&
           (token_is_among(name, reserved) || qualifier_rank(name) || type_named(name->text).base ||
            token_is_among(name, "texture textureProj textureLod textureProjLod textureGrad") ||
            (symbol->kind == SYMBOL_FUNCTION && is_builtin_function(name->text)));
}

void fix_reserved_names(struct fixing *fixing) {
    struct map taken = {0};
    for (int i = 0; i < fixing->stage_count; i++) {
        EACH_SYMBOL (symbol, fixing->stages[i].syntax) {
            if (may_be_taken(symbol))
                fix_remember(fixing, &taken, symbol->name->text);
        }
    }
    for (const struct token *at = fixing->source->code; taken.count && at->kind != TOKEN_END;
         at++) {
        if (at->kind != TOKEN_WORD || at->is_keyword || !map_get(&taken, fix_hash(at->text)) ||
            !fix_wanted(fixing, at->text, at, "the reserved name %s became " RENAMED_PREFIX "%s",
                        at->text, at->text))
            continue;
        struct bytes name = {0};
        text_append(&name, RENAMED_PREFIX "%s", at->text);
        source_replace(fixing->source, at, at, text_of(&name));
        fix_remember(fixing, &fixing->repair->renamed, at->text);
        bytes_finish(&name);
    }
    map_finish(&taken);
}
