#include "replay/analysis/probe/scope.h"
#include "replay/glsl/fix.h"
#include "replay/glsl/link.h"
#include "replay/redraw/respell.h"
#include <stdlib.h>

static const struct builtin {
    GLenum stage;
    bool is_always_listed;
    const char *name, *type, *scope;
} builtins[] = {
    {GL_FRAGMENT_SHADER, true, "gl_FragCoord", "vec4", "input"},
    {GL_FRAGMENT_SHADER, true, "gl_FrontFacing", "bool", "input"},
    {GL_FRAGMENT_SHADER, false, "gl_PointCoord", "vec2", "input"},
    {GL_FRAGMENT_SHADER, false, "gl_PrimitiveID", "int", "input"},
    {GL_FRAGMENT_SHADER, false, "gl_Layer", "int", "input"},
    {GL_FRAGMENT_SHADER, false, "gl_SampleID", "int", "input"},
    {GL_FRAGMENT_SHADER, false, "gl_SamplePosition", "vec2", "input"},
    {GL_FRAGMENT_SHADER, false, "gl_FragColor", "vec4", "output"},
    {GL_FRAGMENT_SHADER, false, "gl_FragDepth", "float", "output"},
    {GL_FRAGMENT_SHADER, false, "gl_FragDepthEXT", "float", "output"},
    {GL_VERTEX_SHADER, true, "gl_VertexID", "int", "input"},
    {GL_VERTEX_SHADER, true, "gl_InstanceID", "int", "input"},
    {GL_VERTEX_SHADER, false, "gl_Position", "vec4", "output"},
    {GL_VERTEX_SHADER, false, "gl_PointSize", "float", "output"},
};

struct listing {
    const struct source *source;
    const struct map *active;
    struct map uses;    /* how often each word occurs */
    struct map visible; /* from a name's hash to the symbol that it means */
    struct bytes variables;
};

static const char *scope_of(const struct source *source, const struct symbol *symbol,
                            const struct declaration *declaration) {
    const char *storage = declaration->storage;
    if (symbol->kind == SYMBOL_LOCAL || symbol->kind == SYMBOL_PARAMETER)
        return symbol->kind == SYMBOL_LOCAL ? "local" : "parameter";
    if (strcmp(storage, "varying") == 0)
        return source->stage == GL_FRAGMENT_SHADER ? "input" : "output";
    return word_is_among(storage, "in attribute")     ? "input"
           : word_is_among(storage, "out inout")      ? "output"
           : word_is_among(storage, "uniform buffer") ? storage
           : declaration->is_const                    ? "constant"
                                                      : "global";
}

/* `declaration` is the symbol's, or its block's. */
static void add_symbol(struct listing *listing, const struct symbol *symbol,
                       const struct declaration *declaration) {
    const char *name = symbol->name->text, *scope = scope_of(listing->source, symbol, declaration);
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
        is_block || (strcmp(scope, "output") == 0 && listing->source->stage == GL_FRAGMENT_SHADER)};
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

static void add_builtins(struct listing *listing) {
    for (const struct builtin *each = builtins; each < builtins + COUNT_OF(builtins); each++) {
        struct variable variable = {each->name, each->scope, type_named(each->type), false};
        if (each->stage == listing->source->stage &&
            (each->is_always_listed || map_get(&listing->uses, fix_hash(each->name))))
            bytes_append(&listing->variables, &variable, sizeof variable);
    }
    struct variable data = {"gl_FragData", "output", type_named("vec4"), true};
    data.type.dimensions = 1;
    for (const struct token *at = listing->source->code; at->kind != TOKEN_END; at++) {
        long index =
            token_is(at, data.name) && token_is(at + 1, "[") ? strtol(at[2].text, NULL, 0) : -1;
        if (index >= data.type.length && index < 16)
            data.type.length = (int32_t)index + 1;
    }
    if (data.type.length)
        bytes_append(&listing->variables, &data, sizeof data);
}

void scope_list(const struct source *source, const struct syntax *syntax,
                const struct token *viewpoint, const struct map *active, struct bytes *variables) {
    static const char *const order[] = {"local",  "parameter", "global",  "input",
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
    add_builtins(&listing);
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
