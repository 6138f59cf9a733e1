#include "replay/redraw/respell.h"
#include "replay/glsl/fix.h"

/* Words that GLSL ES 1.00 or 3.00 leaves free, beside later types and qualifiers. */
static const char later_words[] =
    "active case common filter noperspective partition resource subroutine texture textureProj "
    "textureLod textureProjLod textureGrad textureProjGrad";

static const char absorbed_extensions[] =
    "GL_OES_standard_derivatives GL_EXT_shader_texture_lod GL_EXT_frag_depth GL_EXT_draw_buffers "
    "GL_NV_draw_buffers GL_EXT_shadow_samplers GL_OES_texture_3D GL_EXT_separate_shader_objects";

static const struct {
    const char *successor, *words;
} successors[] = {
    {"in", "attribute"},
    {"texture", "texture2D textureCube texture3D shadow2DEXT"},
    {"textureProj", "texture2DProj texture3DProj shadow2DProjEXT"},
    {"textureLod", "texture2DLod textureCubeLod texture3DLod texture2DLodEXT textureCubeLodEXT"},
    {"textureProjLod", "texture2DProjLod texture2DProjLodEXT texture3DProjLod"},
    {"textureGrad", "texture2DGradEXT textureCubeGradEXT"},
    {"textureProjGrad", "texture2DProjGradEXT"},
    {"gl_FragDepth", "gl_FragDepthEXT"},
    {RESPELLED_OUTPUT "[0]", "gl_FragColor"},
    {RESPELLED_OUTPUT, "gl_FragData gl_LastFragData"},
    {"jgfx_second", "gl_SecondaryFragColorEXT"},
};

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

/* Version 1.00's outputs are built in. The one for a second source shares the first's location. */
static void declare_outputs(const struct source *source, struct bytes *text) {
    if (source_find(source, "gl_SecondaryFragColorEXT"))
        text_append(text, "layout(location = 0, index = 1) out highp vec4 jgfx_second;\n");
    if (source_find(source, "gl_FragColor gl_FragData gl_LastFragData"))
        text_append(text, "layout(location = 0) %s highp vec4 " RESPELLED_OUTPUT "[%s];\n",
                    source_find(source, "gl_LastFragData") ? "inout" : "out",
                    source_find(source, "gl_FragData") ? "gl_MaxDrawBuffers" : "1");
}

static const char *successor_of(const struct source *source, const struct token *word) {
    if (token_is(word, "varying"))
        return source->stage == GL_FRAGMENT_SHADER ? "in" : "out";
    for (size_t i = 0; i < COUNT_OF(successors); i++) {
        if (token_is_among(word, successors[i].words))
            return successors[i].successor;
    }
    return word->text;
}

/* Later versions let no input be invariant. Returns the last token of what must go. */
static const struct token *skip_invariance(const struct token *at) {
    if (token_is(at + 1, "varying"))
        return at;
    while (at[1].kind != TOKEN_END && !token_is(at, ";"))
        at++;
    return at;
}

void respell(const struct source *source, const struct repair *renaming,
             const struct respelling *respelling, struct bytes *text) {
    bool is_old = source->version == 100, is_fragment = source->stage == GL_FRAGMENT_SHADER;
    text_append(text, "#version %d es\n", respelling->version);
    respell_directives(source, text);
    text_append(text, "%s\n", respelling->opening);
    if (is_old && is_fragment)
        declare_outputs(source, text);
    for (const struct token *at = source->code; at->kind != TOKEN_END; at++) {
        if (at->kind != TOKEN_WORD)
            text_append(text, "%s%c", at->text, token_is_among(at, "; { }") ? '\n' : ' ');
        else if (respelling->main && token_is(at, "main"))
            text_append(text, "%s ", respelling->main);
        else if (respelling->discard && token_is(at, "discard") && token_is(at + 1, ";"))
            text_append(text, "%s\n", respelling->discard), at++;
        else if (is_old && is_fragment && token_is(at, "invariant"))
            at = skip_invariance(at);
        else if (!at->is_keyword && map_get(&renaming->renamed, fix_hash(at->text)))
            text_append(text, RENAMED_PREFIX "%s ", at->text);
        else
            text_append(text, "%s ", is_old ? successor_of(source, at) : at->text);
    }
}
