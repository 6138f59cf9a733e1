#include "replay/analysis/probe/scope.h"
#include "replay/glsl/builtins.h"
#include "replay/glsl/expression.h"
#include "replay/glsl/fix.h"
#include "replay/glsl/link.h"
#include "replay/redraw/respell.h"

/* These are listed even if the shader does not use them. */
static const struct {
    GLenum stage;
    const char *names[4];
} identities[] = {
    {GL_FRAGMENT_SHADER, {"gl_FragCoord", "gl_FrontFacing"}},
    {GL_VERTEX_SHADER, {"gl_VertexID", "gl_InstanceID"}},
    {GL_TESS_CONTROL_SHADER, {"gl_PrimitiveID", "gl_InvocationID"}},
    {GL_TESS_EVALUATION_SHADER, {"gl_PrimitiveID", "gl_TessCoord"}},
    {GL_GEOMETRY_SHADER, {"gl_PrimitiveIDIn", "gl_InvocationID"}},
    {GL_COMPUTE_SHADER,
     {"gl_GlobalInvocationID", "gl_LocalInvocationID", "gl_WorkGroupID",
      "gl_LocalInvocationIndex"}},
};

struct listing {
    const struct source *source;
    const struct map *active;
    struct map uses;    /* how often each word occurs */
    struct map visible; /* from a name's hash to the symbol that it means */
    struct bytes variables;
};

const char *scope_of(GLenum stage, const struct symbol *symbol) {
    const struct declaration *declaration = &(symbol->owner ? symbol->owner : symbol)->declaration;
    const char *storage = declaration->storage;
    if (symbol->kind == SYMBOL_LOCAL || symbol->kind == SYMBOL_PARAMETER)
        return symbol->kind == SYMBOL_LOCAL ? "local" : "parameter";
    if (strcmp(storage, "varying") == 0)
        return stage == GL_FRAGMENT_SHADER ? "input" : "output";
    return word_is_among(storage, "in attribute")            ? "input"
           : word_is_among(storage, "out inout")             ? "output"
           : word_is_among(storage, "uniform buffer shared") ? storage
           : declaration->is_const                           ? "constant"
                                                             : "global";
}

/* `declaration` is the symbol's, or its block's. */
static void add_symbol(struct listing *listing, const struct symbol *symbol,
                       const struct declaration *declaration) {
    const char *name = symbol->name->text, *scope = scope_of(listing->source->stage, symbol);
    const struct symbol *structure = symbol->type.structure;
    /* Reading an input that the shader does not use could keep it from linking. */
    bool is_idle = map_get(&listing->uses, fix_hash(name)) < 2 &&
                   word_is_among(scope, "input output uniform buffer");
    bool is_block = structure && structure->kind == SYMBOL_BLOCK;
    if (symbol->kind == SYMBOL_GLOBAL && !is_block &&
        word_is_among(scope,
                      listing->source->stage == GL_VERTEX_SHADER ? "uniform input" : "uniform"))
        is_idle |= !link_has_input(listing->active, name);
    bool is_ours = strncmp(name, "jgfx_", 5) == 0 && !strstr(name, RENAMED_PREFIX);
    if (map_get_pointer(&listing->visible, fix_hash(name)) != symbol || is_idle || is_ours ||
        strncmp(name, "gl_", 3) == 0 || qualifier_find(declaration, "writeonly") ||
        qualifier_find(&symbol->declaration, "writeonly"))
        return;
    struct variable variable = {
        name, scope, symbol->type,
        (is_block && word_is_among(scope, "uniform buffer")) ||
            (strcmp(scope, "output") == 0 && listing->source->stage == GL_FRAGMENT_SHADER),
        symbol};
    bytes_append(&listing->variables, &variable, sizeof variable);
}

static void find_visible(struct listing *listing, const struct syntax *syntax,
                         const struct token *viewpoint) {
    EACH_SYMBOL (symbol, *syntax) {
        if (symbol->name >= viewpoint || (symbol->scope_last && symbol->scope_last < viewpoint))
            continue;
        for (const struct symbol *member = symbol_is_nameless_block(symbol) ? symbol->children
                                                                            : NULL;
             member; member = member->next)
            map_put_pointer(&listing->visible, fix_hash(member->name->text), member);
        if (symbol->name->kind == TOKEN_WORD && symbol->kind != SYMBOL_MEMBER &&
            symbol->kind != SYMBOL_BLOCK)
            map_put_pointer(&listing->visible, fix_hash(symbol->name->text), symbol);
    }
}

/* An array is listed as far as the shader names its elements by number. */
static void add_builtin(struct listing *listing, const char *name, long index) {
    struct variable variable = {name, builtin_variable_scope(name, listing->source->stage),
                                builtin_variable_type(name), true, NULL};
    if (!variable.scope || index >= 32)
        return;
    variable.type.length = (int32_t)index + 1;
    EACH_OF (struct variable, known, listing->variables) {
        if (strcmp(known->name, name) != 0)
            continue;
        if (known->type.length < variable.type.length)
            known->type.length = variable.type.length;
        return;
    }
    bytes_append(&listing->variables, &variable, sizeof variable);
}

static void add_builtins(struct listing *listing, const struct syntax *syntax) {
    for (size_t i = 0; i < COUNT_OF(identities); i++) {
        for (int k = 0; identities[i].stage == listing->source->stage && k < 4; k++) {
            if (identities[i].names[k])
                add_builtin(listing, identities[i].names[k], -1);
        }
    }
    EACH_EXPRESSION (each, *syntax) {
        bool is_indexed = each->parent && each->parent->kind == EXPRESSION_INDEX && each->next;
        if (each->kind == EXPRESSION_NAME && strncmp(each->sign->text, "gl_", 3) == 0)
            add_builtin(listing, each->sign->text,
                        is_indexed && each->next->has_number ? each->next->number : -1);
    }
}

void scope_list(const struct source *source, const struct syntax *syntax,
                const struct token *viewpoint, const struct map *active, struct bytes *variables) {
    static const char *const order[] = {"local",  "parameter", "global",  "shared", "input",
                                        "output", "constant",  "uniform", "buffer"};
    struct listing listing = {.source = source, .active = active};
    for (const struct token *at = source->code; at->kind != TOKEN_END; at++) {
        uint64_t key = fix_hash(at->text);
        map_put(&listing.uses, key, map_get(&listing.uses, key) + 1);
    }
    find_visible(&listing, syntax, viewpoint);
    EACH_SYMBOL (symbol, *syntax) {
        if (symbol->kind <= SYMBOL_PARAMETER)
            add_symbol(&listing, symbol, &symbol->declaration);
        for (const struct symbol *member = symbol_is_nameless_block(symbol) ? symbol->children
                                                                            : NULL;
             member; member = member->next)
            add_symbol(&listing, member, &symbol->declaration);
    }
    add_builtins(&listing, syntax);
    const struct variable *all = (const struct variable *)listing.variables.data;
    size_t count = listing.variables.size / sizeof *all;
    for (size_t rank = 0; rank < COUNT_OF(order); rank++) {
        for (size_t i = 0; i < count; i++) {
            const struct variable *variable = &all[rank ? i : count - 1 - i];
            if (strcmp(variable->scope, order[rank]) == 0)
                bytes_append(variables, variable, sizeof *variable);
        }
    }
    variables->failed |= listing.variables.failed;
    map_finish(&listing.uses);
    map_finish(&listing.visible);
    bytes_finish(&listing.variables);
}
