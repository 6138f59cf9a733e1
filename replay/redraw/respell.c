#include "replay/redraw/respell.h"
#include "replay/glsl/fix.h"
#include "replay/glsl/main_function.h"
#include "replay/glsl/old_words.h"

/* Words that early versions leave free, beside later types and qualifiers. */
static const char later_words[] =
    "active case common filter noperspective partition resource subroutine texture textureProj "
    "textureLod textureProjLod textureGrad textureProjGrad default row_major superp";

static const char absorbed_extensions[] =
    "GL_OES_standard_derivatives GL_EXT_shader_texture_lod GL_EXT_frag_depth GL_EXT_draw_buffers "
    "GL_NV_draw_buffers GL_EXT_shadow_samplers GL_OES_texture_3D GL_EXT_separate_shader_objects";

static const struct {
    const char *successor, *word;
} outputs[] = {
    {RESPELLED_OUTPUT "[0]", "gl_FragColor"},
    {RESPELLED_OUTPUT, "gl_FragData"},
    {RESPELLED_FETCH, "gl_LastFragData"},
    {RESPELLED_SECOND "[0]", "gl_SecondaryFragColorEXT"},
    {RESPELLED_SECOND, "gl_SecondaryFragDataEXT"},
};

/* These gave a vector, and their successors give one number. */
static const char shadow_lookups[] = "#define shadow1D(s, p) vec4(texture(s, p))\n"
                                     "#define shadow2D(s, p) vec4(texture(s, p))\n"
                                     "#define shadow1DProj(s, p) vec4(textureProj(s, p))\n"
                                     "#define shadow2DProj(s, p) vec4(textureProj(s, p))\n";

void dialect_append(struct dialect dialect, struct bytes *text) {
    text_append(text, "#version %d%s\n", dialect.version,
                dialect.profile == PROFILE_ES && dialect.version > 100 ? " es"
                : dialect.profile == PROFILE_COMPATIBILITY && dialect.version >= 150
                    ? " compatibility"
                    : "");
}

/* Drivers let a core profile's early versions keep the old words too. */
static bool loses_old_words(const struct source *source, const struct respelling *respelling) {
    return source->version == 100 || respelling->dialect.profile == PROFILE_CORE;
}

void respell_find_names(const struct syntax *syntax, struct repair *renaming) {
    EACH_SYMBOL (symbol, *syntax) {
        const struct token *name = symbol->name;
        if (name->kind == TOKEN_WORD &&
            (token_is_among(name, later_words) || qualifier_rank(name) ||
             type_named(name->text).base ||
             (symbol->kind == SYMBOL_FUNCTION && is_builtin_function(name->text))))
            map_put(&renaming->renamed, fix_hash(name->text), 1);
    }
}

static void respell_directives(const struct source *source, struct bytes *text) {
    EACH_OF (const struct directive, directive, source->directives) {
        const struct token *name = directive->name;
        if (!directive->is_active || name + 1 >= directive->end ||
            !token_is_among(name, "extension pragma") ||
            token_is_among(name + 1, absorbed_extensions) ||
            (source->stage == GL_FRAGMENT_SHADER && token_is(name + 1, "STDGL")))
            continue;
        text_append(text, "#");
        if (token_is(name + 1, "GL_OES_EGL_image_external"))
            text_append(text, "extension GL_OES_EGL_image_external_essl3 : enable");
        else
            source_spell(text, name, directive->end);
        text_append(text, "\n");
    }
}

/* For the outputs that were built in. The one for a second source shares the first's location. */
static void declare_outputs(const struct source *source, struct bytes *text) {
    const struct token *fetch = source_find(source, "gl_LastFragData");
    if (source_find(source, "gl_SecondaryFragColorEXT gl_SecondaryFragDataEXT"))
        text_append(text,
                    "layout(location = 0, index = 1) out highp vec4 " RESPELLED_SECOND "[1];\n");
    if (fetch || source_find(source, "gl_FragColor gl_FragData"))
        text_append(text, "layout(location = 0%s) %s highp vec4 " RESPELLED_OUTPUT "[%s];\n",
                    fetch && source_find(source, "noncoherent") ? ", noncoherent" : "",
                    fetch ? "inout" : "out",
                    source_find(source, "gl_FragData") &&
                            !source_find(source, "gl_SecondaryFragDataEXT")
                        ? "gl_MaxDrawBuffers"
                        : "1");
    /* A shader that declares it again thereby declares the copy. */
    if (fetch && (fetch == source->code || !token_is(fetch - 1, "vec4")))
        text_append(text, "highp vec4 " RESPELLED_FETCH "[gl_MaxDrawBuffers];\n");
}

static const char *successor_of(const struct source *source, const struct token *word) {
    for (size_t i = 0; i < COUNT_OF(outputs); i++) {
        if (token_is(word, outputs[i].word))
            return outputs[i].successor;
    }
    const char *successor = old_word_successor(word, source->stage);
    return successor ? successor : word->text;
}

static const struct token *statement_end(const struct token *at) {
    while (at[1].kind != TOKEN_END && !token_is(at, ";"))
        at++;
    return at;
}

struct speller {
    const struct source *source;
    const struct respelling *respelling;
    struct map uniforms; /* hashes of the names that its program keeps to itself */
    struct map members;  /* the tokens that declare members, which such a name does not reach */
    size_t inserted;
    struct bytes *text;
};

static void find_uniforms(struct speller *speller, const struct syntax *syntax) {
    EACH_SYMBOL (symbol, *syntax) {
        bool is_uniform = word_is_among(symbol->declaration.storage, "uniform buffer"),
             is_open = is_uniform && symbol_is_nameless_block(symbol);
        /* Counters at one place must keep one name. */
        if (is_uniform && symbol->kind != SYMBOL_MEMBER && symbol->name->kind == TOKEN_WORD &&
            !(symbol->type.name && strcmp(symbol->type.name, "atomic_uint") == 0))
            map_put(&speller->uniforms, fix_hash(symbol->name->text), 1);
        for (const struct symbol *member = symbol->kind >= SYMBOL_STRUCT ? symbol->children : NULL;
             member; member = member->next)
            map_put(is_open ? &speller->uniforms : &speller->members,
                    is_open ? fix_hash(member->name->text) : (uintptr_t)member->name, 1);
    }
}

static void spell(const struct speller *speller, const struct token *at, bool follows_dot) {
    if (at->kind != TOKEN_WORD) {
        text_append(speller->text, "%s%c", at->text, token_is_among(at, "; { }") ? '\n' : ' ');
        return;
    }
    bool is_name = !at->is_keyword && !(follows_dot && token_is(at + 1, "("));
    int prefixes = is_name && map_get(&speller->respelling->renaming->renamed, fix_hash(at->text));
    if (is_name && !follows_dot && map_get(&speller->uniforms, fix_hash(at->text)) &&
        !map_get(&speller->members, (uintptr_t)at))
        prefixes += speller->respelling->owner;
    for (int i = 0; i < prefixes; i++)
        text_append(speller->text, RENAMED_PREFIX);
    text_append(speller->text, token_is(at + 1, ";") ? "%s" : "%s ",
                !prefixes && loses_old_words(speller->source, speller->respelling)
                    ? successor_of(speller->source, at)
                    : at->text);
}

static void spell_insertion(const struct speller *speller, const char *code) {
    struct token_list tokens = {0};
    speller->text->failed |= !tokens_read(&tokens, code, strlen(code));
    for (struct token *at = tokens.at; at && at < tokens.at + tokens.count; at++) {
        /* Another stage may have a variable by the name of a built-in function. */
        at->is_keyword = speller->source->version > 100 && token_is(at + 1, "(") &&
                         (is_builtin_function(at->text) || type_named(at->text).base);
        spell(speller, at, at > tokens.at && token_is(at - 1, "."));
    }
    tokens_finish(&tokens);
}

/* Uniforms are found by name, so those of a later program need no place that an earlier one may
 * have taken. Returns the closing bracket. */
static const struct token *spell_layout(const struct speller *speller, const struct token *layout) {
    const struct token *close = qualifier_end(layout) - 1, *at = close;
    bool has_begun = false;
    while (qualifier_rank(++at) && !token_is(at, "uniform")) {
    }
    const char *dropped = speller->source->version == 100                         ? "noncoherent"
                          : speller->respelling->owner && token_is(at, "uniform") ? "location"
                                                                                  : "";
    for (const struct token *first = layout + 2; first < close; first = at + 1) {
        for (at = first; at < close && !token_is(at, ",");)
            at++;
        if (token_is(first, dropped))
            continue;
        text_append(speller->text, has_begun ? ", " : "layout(");
        source_spell(speller->text, first, at);
        has_begun = true;
    }
    text_append(speller->text, has_begun ? ") " : " ");
    return close;
}

/* Spells those that go before the token. Returns whether one stands in its place. */
static bool spell_insertions(struct speller *speller, const struct token *at) {
    const struct respelling *respelling = speller->respelling;
    bool is_replaced = false;
    for (; speller->inserted < respelling->insertion_count; speller->inserted++) {
        const struct insertion *insertion = &respelling->insertions[speller->inserted];
        if ((uintptr_t)insertion->before > (uintptr_t)at)
            break;
        if ((uintptr_t)insertion->before >= (uintptr_t)speller->source->code)
            spell_insertion(speller, insertion->code);
        is_replaced |= insertion->replaces && insertion->before == at;
    }
    return is_replaced;
}

void respell(const struct source *source, const struct syntax *syntax,
             const struct respelling *respelling, struct bytes *text) {
    struct speller speller = {source, respelling, .text = text};
    bool is_old_fragment =
        loses_old_words(source, respelling) && source->stage == GL_FRAGMENT_SHADER;
    /* Some calls, such as a control shader's barrier, may stand nowhere else, so main stays main.
     */
    const struct statement *entry = main_body(syntax);
    struct span body = entry ? entry->span : (struct span){0};
    if (respelling->owner)
        find_uniforms(&speller, syntax);
    dialect_append(respelling->dialect, text);
    respell_directives(source, text);
    if (respelling->dialect.profile == PROFILE_CORE &&
        source_find(source, "shadow1D shadow2D shadow1DProj shadow2DProj"))
        text_append(text, shadow_lookups);
    text_append(text, "%s\n", respelling->opening);
    if (is_old_fragment)
        declare_outputs(source, text);
    for (const struct token *at = source->code; at->kind != TOKEN_END; at++) {
        if (spell_insertions(&speller, at))
            continue;
        if (at == body.first)
            text_append(text, "{\n%s\n", respelling->start);
        else if (at == body.last)
            text_append(text, "%s\n}\n", respelling->finish);
        else if (body.first && at > body.first && at < body.last && token_is(at, "return") &&
                 token_is(at + 1, ";"))
            text_append(text, "{ %s return; }\n", respelling->finish), at++;
        else if (respelling->discard && token_is(at, "discard") && token_is(at + 1, ";"))
            text_append(text, "%s\n", respelling->discard), at++;
        else if (is_old_fragment && token_is(at, "invariant") && /* later, no input may be */
                 (source->version == 100 || token_is_among(at + 1, "gl_FragColor gl_FragData")))
            at = token_is(at + 1, "varying") ? at : statement_end(at);
        else if (respelling->keeps_first_view && token_is(at, "gl_ViewID_OVR"))
            text_append(text, "0u ");
        else if (respelling->keeps_first_view && token_is(at, "layout") && token_is(at + 1, "(") &&
                 token_is(at + 2, "num_views"))
            at = statement_end(at);
        else if (token_is(at, "layout") && token_is(at + 1, "(") &&
                 !map_get(&respelling->renaming->renamed, fix_hash(at->text)))
            at = spell_layout(&speller, at);
        else
            spell(&speller, at, at > source->code && token_is(at - 1, "."));
    }
    spell_insertions(&speller, source->code + source->code_count);
    map_finish(&speller.uniforms);
    map_finish(&speller.members);
}

bool symbol_is_nameless_block(const struct symbol *symbol) {
    const struct symbol *last = symbol->kind == SYMBOL_BLOCK ? symbol->children : NULL;
    while (last && last->next)
        last = last->next;
    return last && token_is(last->end, ";") && token_is(last->end + 1, "}") &&
           token_is(last->end + 2, ";");
}
