/* Gives every stage one version of GLSL ES. */
#include "replay/glsl/fix.h"
#include <stdio.h>

/* Conditions on the version go on choosing the branches that the device compiled. */
static void keep_version_macros(struct source *source) {
    char number[16];
    snprintf(number, sizeof number, "%d", source->version);
    for (const struct token *at = source->tokens.at; at->kind != TOKEN_END; at++) {
        if (token_is(at, "__VERSION__"))
            source_replace(source, at, at, number);
        else if (token_is(at, "GL_ES") && !source_is_es(source))
            source_replace(source, at, at, "jgfx_GL_ES");
    }
}

static void set_version(struct fixing *fixing, int version) {
    struct source *source = fixing->source;
    const struct directive *directive = &source->version_directive;
    char text[48];
    snprintf(text, sizeof text, directive->name ? "%d%s" : "#version %d%s\n#line 1\n", version,
             version == 100 ? "" : " es");
    if (directive->name) {
        source_replace(source, directive->name + 1, directive->end - 1, text);
    } else {
        edits_add(&source->edits, 0, 0, text);
        fixing->stage->lines_added = fixing->is_rehearsal ? 0 : 2;
    }
    if (version != source->version)
        keep_version_macros(source);
}

/* Desktop GLSL computes everything in full precision,
 * and its shaders define the qualifiers away. */
static void give_full_precision(struct fixing *fixing) {
    struct source *source = fixing->source;
    EACH_OF (const struct directive, directive, source->directives) {
        if (token_is(directive->name, "define") &&
            token_is_among(directive->name + 1, "precision " PRECISION_WORDS))
            source_replace(source, directive->name - 1, directive->end - 1, "");
    }
    if (source->stage == GL_FRAGMENT_SHADER)
        fix_insert_at_top(fixing, "precision highp float; precision highp int; ");
    static const char *const samplers[] = {"sampler2D", "samplerCube"};
    for (size_t i = 0; i < COUNT_OF(samplers); i++) {
        if (source_find(source, samplers[i]))
            fix_insert_at_top(fixing, "precision highp %s; ", samplers[i]);
    }
}

/* A desktop version, a misspelled one, or one above the host's. */
void fix_unknown_version(struct fixing *fixing) {
    const struct source *source = fixing->source;
    const struct directive *directive = &source->version_directive;
    int version = fixing->host->version;
    if (source_is_es(source) && source->version < version)
        version = source->version;
    else if (source->version < 150)
        version = 300;
    if (!directive->name ||
        (version == source->version &&
         token_is(directive->end - 1, version == 100 ? "100" : "es")) ||
        !fix_wanted(fixing, "", directive->name, "#version %d became #version %d%s",
                    source->version, version, version == 100 ? "" : " es"))
        return;
    set_version(fixing, version);
    if (!source_is_es(source))
        give_full_precision(fixing);
}

void fix_low_version(struct fixing *fixing) {
    const struct source *source = fixing->source;
    int least = fixing->selection->least_version, highest = least;
    for (int i = 0; i < fixing->stage_count; i++) {
        const struct source *other = &fixing->stages[i].source;
        if (source_is_es(other) && other->version > highest)
            highest = other->version;
    }
    if (source_is_es(source) && source->version < highest &&
        fix_wanted(fixing, "",
                   source->version_directive.name ? source->version_directive.name
                                                  : &(struct token){.line = 1},
                   "version %d became %d es, %s", source->version, highest,
                   highest == least ? "which has what the program uses" : "as in another stage"))
        set_version(fixing, highest);
}
