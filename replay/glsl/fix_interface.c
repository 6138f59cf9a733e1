/* Makes the stages agree on what they share. */
#include "core/base/hash.h"
#include "replay/glsl/fix.h"

#define INTERPOLATIONS "flat smooth noperspective"

static bool has_storage(const struct symbol *symbol, const char *words) {
    return symbol->kind == SYMBOL_GLOBAL && word_is_among(symbol->declaration.storage, words);
}

static uint64_t key_of(const struct symbol *owner, const struct symbol *symbol) {
    const char *name = symbol->name->text;
    return hash_bytes(name, strlen(name), owner ? fix_hash(owner->name->text) : 0);
}

typedef void (*shared_visitor)(struct fixing *fixing, struct map *highest,
                               const struct symbol *owner, const struct symbol *symbol);

/* Uniforms, and the members of blocks and of the structs that uniforms may be. */
static void visit_shared(struct fixing *fixing, const struct syntax *syntax, struct map *highest,
                         shared_visitor visit) {
    EACH_SYMBOL (symbol, *syntax) {
        if (has_storage(symbol, "uniform"))
            visit(fixing, highest, NULL, symbol);
        if (symbol->kind != SYMBOL_STRUCT && symbol->kind != SYMBOL_BLOCK)
            continue;
        for (const struct symbol *member = symbol->children; member; member = member->next)
            visit(fixing, highest, symbol, member);
    }
}

static void note_precision(struct fixing *fixing, struct map *highest, const struct symbol *owner,
                           const struct symbol *symbol) {
    (void)fixing;
    if (symbol->declaration.precision > map_get(highest, key_of(owner, symbol)))
        map_put(highest, key_of(owner, symbol), symbol->declaration.precision);
}

static void raise_precision(struct fixing *fixing, struct map *highest, const struct symbol *owner,
                            const struct symbol *symbol) {
    enum precision own = symbol->declaration.precision,
                   wanted = (enum precision)map_get(highest, key_of(owner, symbol));
    struct bytes name = {0};
    text_append(&name, "%.64s%s%.64s", owner ? owner->name->text : "", owner ? "." : "",
                symbol->name->text);
    if (own && own < wanted &&
        fix_wanted(fixing, text_of(&name), symbol->name, "%s became %s, as in another stage",
                   text_of(&name), precision_name(wanted)))
        declaration_restate(fixing->source, symbol, PRECISION_WORDS, precision_name(wanted));
    bytes_finish(&name);
}

void fix_uniform_precision(struct fixing *fixing) {
    struct map highest = {0};
    for (int i = 0; i < fixing->stage_count; i++) {
        if (&fixing->stages[i] != fixing->stage)
            visit_shared(fixing, &fixing->stages[i].syntax, &highest, note_precision);
    }
    visit_shared(fixing, fixing->syntax, &highest, raise_precision);
    map_finish(&highest);
}

/* The inputs of the fragment stage, which alone decide how a value is interpolated. */
static void gather_inputs(const struct fixing *fixing, struct map *inputs) {
    for (int i = 0; i < fixing->stage_count; i++) {
        EACH_SYMBOL (symbol, fixing->stages[i].syntax) {
            if (fixing->stages[i].source.stage == GL_FRAGMENT_SHADER &&
                has_storage(symbol, "in varying"))
                map_put_pointer(inputs, key_of(NULL, symbol), symbol);
        }
    }
}

static const char *qualifier_among(const struct symbol *symbol, const char *words) {
    const struct token *found = qualifier_find(&symbol->declaration, words);
    return found ? found->text : "";
}

static void match_inputs(struct fixing *fixing, const char *words) {
    bool is_fragment = fixing->source->stage == GL_FRAGMENT_SHADER;
    struct map inputs = {0};
    gather_inputs(fixing, &inputs);
    EACH_SYMBOL (symbol, *fixing->syntax) {
        if (!has_storage(symbol, is_fragment ? "in varying" : "out varying"))
            continue;
        const struct symbol *input = map_get_pointer(&inputs, key_of(NULL, symbol));
        const char *own = qualifier_among(symbol, words), *name = symbol->name->text;
        const char *wanted = input ? qualifier_among(input, words) : own;
        if ((symbol->type.base == TYPE_INT || symbol->type.base == TYPE_UINT) &&
            word_is_among("flat", words))
            wanted = "flat";
        if (strcmp(own, wanted) != 0 &&
            fix_wanted(fixing, name, symbol->name, "%.64s is %s %s, as the fragment stage takes it",
                       name, wanted[0] ? "now" : "no longer", wanted[0] ? wanted : own))
            declaration_restate(fixing->source, symbol, words, wanted);
    }
    map_finish(&inputs);
}

void fix_interpolation(struct fixing *fixing) {
    match_inputs(fixing, INTERPOLATIONS);
}

void fix_centroid(struct fixing *fixing) {
    match_inputs(fixing, "centroid");
}

/* Version 100 wants `invariant` on both sides or on neither; later ones forbid it on inputs. */
void fix_invariance(struct fixing *fixing) {
    struct source *source = fixing->source;
    bool is_fragment = source->stage == GL_FRAGMENT_SHADER;
    if (!is_fragment && source->version != 100)
        return;
    EACH_SYMBOL (symbol, *fixing->syntax) {
        const char *name = symbol->name->text;
        if (symbol->kind == SYMBOL_GLOBAL && qualifier_find(&symbol->declaration, "invariant") &&
            fix_wanted(fixing, name, symbol->name, "%.64s is no longer invariant", name))
            declaration_restate(source, symbol, "invariant", "");
    }
    for (const struct token *at = source->code; at->kind != TOKEN_END; at++) {
        if (!token_is(at, "invariant") || at[1].kind != TOKEN_WORD ||
            token_is(at + 1, "gl_Position"))
            continue;
        const struct token *end = at + 2;
        while (token_is(end, ",") && end[1].kind == TOKEN_WORD)
            end += 2;
        if (token_is(end, ";") &&
            fix_wanted(fixing, at[1].text, at, "%.64s is no longer invariant", at[1].text))
            source_replace(source, at, end, "");
    }
    EACH_OF (const struct directive, directive, source->directives) {
        const struct token *name = directive->name;
        if (is_fragment && directive->is_active && token_is(name, "pragma") &&
            token_is(name + 1, "STDGL") && token_is(name + 2, "invariant") &&
            fix_wanted(fixing, "#", name, "#pragma STDGL invariant was removed"))
            source_replace(source, name - 1, directive->end - 1, "");
    }
}
