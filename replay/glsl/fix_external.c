/* Turns external samplers into sampler2D. Replay then binds 2D textures for them. */
#include "replay/glsl/fix.h"

#define EXTENSIONS                                                                                 \
    "GL_OES_EGL_image_external GL_OES_EGL_image_external_essl3 GL_EXT_YUV_target "                 \
    "GL_NV_EGL_stream_consumer_external"
/* Structs within structs can have more members than the text has letters. */
#define MAX_MEMBERS_VISITED 65536

/* A shader that asks for the size needs them for QUIRK_EXTERNAL_HEIGHT_ZERO. */
bool needs_plain_samplers(const struct stage *stage, const struct repair_host *host) {
    return stage->syntax.external_size ||
           (!word_is_among("GL_OES_EGL_image_external", host->extensions) &&
            source_find(&stage->source, EXTERNAL_SAMPLERS));
}

static void remember_samplers(struct fixing *fixing, const struct symbol *symbol,
                              struct bytes *path, int depth, int *visits) {
    size_t size = path->size;
    text_append(path, "%s%.1024s", size ? "." : "", symbol->name->text);
    if (type_is_external(symbol->type))
        fix_remember(fixing, &fixing->repair->external_samplers, text_of(path));
    const struct symbol *member = symbol->type.structure ? symbol->type.structure->children : NULL;
    for (; member && depth < 16 && ++*visits < MAX_MEMBERS_VISITED; member = member->next)
        remember_samplers(fixing, member, path, depth + 1, visits);
    path->size = size;
}

/* The two types have a default precision each, so the external one's moves to its uses. */
static void replace_types(struct source *source) {
    enum precision external = PRECISION_LOW, plain = PRECISION_LOW;
    struct bytes text = {0};
    for (const struct token *at = source->code; at->kind != TOKEN_END; at++, text.size = 0) {
        enum precision stated = at > source->code ? precision_named(at[-1].text) : PRECISION_NONE;
        bool is_default = stated && at - 1 > source->code && token_is(at - 2, "precision");
        if (is_default && token_is(at, "sampler2D"))
            plain = stated;
        if (!token_is_among(at, EXTERNAL_SAMPLERS))
            continue;
        if (is_default && token_is(at + 1, ";")) {
            external = stated;
            source_replace(source, at - 2, at + 1, "");
            continue;
        }
        if (!stated && external != plain)
            text_append(&text, "%s ", precision_name(external));
        text_append(&text, "sampler2D");
        source_replace(source, at, at, text_of(&text));
    }
    bytes_finish(&text);
}

void fix_external_samplers(struct fixing *fixing) {
    struct source *source = fixing->source;
    const struct token *first = source_find(source, EXTERNAL_SAMPLERS);
    struct bytes path = {0};
    int visits = 0;
    if (!first || !fix_wanted(fixing, "", first, "%s became sampler2D", first->text))
        return;
    replace_types(source);
    EACH_OF (const struct directive, directive, source->directives) {
        if (token_is(directive->name, "extension") &&
            token_is_among(directive->name + 1, EXTENSIONS))
            source_replace(source, directive->name - 1, directive->end - 1, "");
    }
    EACH_SYMBOL (symbol, *fixing->syntax) {
        if (symbol->kind == SYMBOL_GLOBAL)
            remember_samplers(fixing, symbol, &path, 0, &visits);
    }
    bytes_finish(&path);
}
