/* Replaces the words of GLSL ES 1.00 in a shader of a later version. */
#include "replay/glsl/fix.h"
#include "replay/glsl/old_words.h"
#include <stdlib.h>

void fix_legacy_words(struct fixing *fixing) {
    struct source *source = fixing->source;
    for (const struct token *at = source->code; source->version != 100 && at->kind != TOKEN_END;
         at++) {
        bool is_built_in = at->is_keyword || token_is(at, "gl_FragDepthEXT");
        const char *successor = is_built_in ? old_word_successor(at, source->stage) : NULL;
        if (successor && fix_wanted(fixing, at->text, at, "%s became %s", at->text, successor))
            source_replace(source, at, at, successor);
    }
}

static bool is_declared(const struct syntax *syntax, const char *name) {
    EACH_SYMBOL (symbol, *syntax) {
        if (token_is(symbol->name, name))
            return true;
    }
    return false;
}

/* Returns whether the new name needs declaring,
 * which it does not if the shader declared the old. */
static bool rename_output(struct fixing *fixing, const char *name, const char *successor) {
    bool is_renamed = false;
    for (const struct token *at = fixing->source->code; at->kind != TOKEN_END; at++) {
        if (token_is(at, name) &&
            fix_wanted(fixing, name, at, "%s became the output %s", name, successor)) {
            source_replace(fixing->source, at, at, successor);
            is_renamed = true;
        }
    }
    return is_renamed && !is_declared(fixing->syntax, name);
}

/* How many elements of gl_FragData are written, or 0 if an index is not a plain number. */
static int count_targets(const struct source *source) {
    int count = 0;
    for (const struct token *at = source->code; at->kind != TOKEN_END; at++) {
        if (!token_is(at, "gl_FragData"))
            continue;
        if (!token_is(at + 1, "[") || at[2].kind != TOKEN_INTEGER || !token_is(at + 3, "]"))
            return 0;
        int index = (uint8_t)strtol(at[2].text, NULL, 0);
        count = index < count ? count : index + 1;
    }
    return count;
}

void fix_legacy_outputs(struct fixing *fixing) {
    if (fixing->source->version == 100 || fixing->source->stage != GL_FRAGMENT_SHADER)
        return;
    if (rename_output(fixing, "gl_FragColor", "jgfx_FragColor"))
        fix_insert_at_top(fixing, "layout(location = 0) out highp vec4 jgfx_FragColor; ");
    if (!rename_output(fixing, "gl_FragData", "jgfx_FragData"))
        return;
    int count = count_targets(fixing->source);
    fix_insert_at_top(fixing, "layout(location = 0) out highp vec4 jgfx_FragData");
    if (count)
        fix_insert_at_top(fixing, "[%d]; ", count);
    else
        fix_insert_at_top(fixing, "[gl_MaxDrawBuffers]; ");
}
