/* Puts qualifiers in order, and supplies the precisions that have no default. */
#include "replay/glsl/fix.h"

static bool is_in_order(const struct declaration *declaration) {
    int rank = 0;
    for (const struct token *at = declaration->first; at < declaration->type;
         at = qualifier_end(at)) {
        if (qualifier_rank(at) < rank)
            return false;
        rank = qualifier_rank(at);
    }
    return true;
}

void fix_qualifier_order(struct fixing *fixing) {
    const struct token *done = NULL;
    struct bytes sorted = {0};
    EACH_SYMBOL (symbol, *fixing->syntax) {
        const struct declaration *declaration = &symbol->declaration;
        if (fixing->source->version > 300 || declaration->first == done || is_in_order(declaration))
            continue;
        done = declaration->first;
        /* A driver that minds an order minds it everywhere, so the words are the subject. */
        sorted.size = 0;
        for (const struct token *at = done; at < declaration->type; at = qualifier_end(at))
            text_append(&sorted, "%s%s", at == done ? "" : " ", at->text);
        if (!fix_wanted(fixing, text_of(&sorted), done,
                        "the qualifiers \"%.80s\" were put in order", text_of(&sorted)))
            continue;
        sorted.size = 0;
        declaration_spell_qualifiers(&sorted, declaration, "", "");
        source_replace(fixing->source, done, declaration->type - 1, text_of(&sorted));
    }
    bytes_finish(&sorted);
}

/* The type whose precision statement the word relies on, or NULL if the language gives one. */
static const char *type_without_default(const struct token *word, GLenum stage) {
    struct type type = word->is_keyword ? type_named(word->text) : (struct type){0};
    if (type.base == TYPE_FLOAT && stage == GL_FRAGMENT_SHADER)
        return "float";
    return token_is_among(word, "void atomic_uint sampler2D samplerCube samplerExternalOES")
               ? NULL
               : type.name;
}

void fix_default_precision(struct fixing *fixing) {
    const struct source *source = fixing->source;
    struct map settled = {0};
    int depth = 0;
    for (const struct token *at = source->code; at->kind != TOKEN_END; at++) {
        const char *type = type_without_default(at, source->stage);
        depth += token_is(at, "{") - token_is(at, "}");
        if (!type || map_get(&settled, fix_hash(type)))
            continue;
        bool is_qualified = at > source->code && precision_named(at[-1].text);
        if (is_qualified && (depth || at - 1 == source->code || !token_is(at - 2, "precision")))
            continue;
        fix_remember(fixing, &settled, type);
        if (!is_qualified &&
            fix_wanted(fixing, type, at, "%s got the default precision highp", type))
            fix_insert_at_top(fixing, "precision highp %s; ", type);
    }
    map_finish(&settled);
}
