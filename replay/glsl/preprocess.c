/* Follows a shader's directives, and gathers the code that they leave. */
#include "replay/glsl/macros.h"
#include <stdio.h>
#include <stdlib.h>

struct branch {
    bool is_active, was_taken;
};

struct preprocessor {
    struct macros macros;
    struct branch branches[SOURCE_MAX_NESTING + 1]; /* the first stands for the whole text */
    int depth;
};

static bool is_true(struct macros *macros, const struct directive *directive) {
    if (token_is_among(directive->name, "ifdef ifndef"))
        return macros_has(macros, directive->name[1].text) == token_is(directive->name, "ifdef");
    return token_is(directive->name, "else") || macros_evaluate(macros, directive);
}

static void follow_branch(struct preprocessor *in, struct directive *directive) {
    if (token_is_among(directive->name, "if ifdef ifndef")) {
        in->macros.failed |= in->depth == SOURCE_MAX_NESTING;
        if (!in->macros.failed)
            in->branches[++in->depth] = (struct branch){0};
    }
    if (!in->depth)
        return;
    struct branch *branch = &in->branches[in->depth];
    directive->is_active = branch[-1].is_active;
    if (token_is(directive->name, "endif")) {
        in->depth--;
        return;
    }
    branch->is_active = directive->is_true =
        directive->is_active && !branch->was_taken && is_true(&in->macros, directive);
    branch->was_taken |= branch->is_active;
}

static void follow_directive(struct preprocessor *in, struct directive *directive) {
    struct source *source = in->macros.source;
    const struct token *name = directive->name, *subject = name + 1;
    if (token_is_among(name, "if ifdef ifndef elif else endif")) {
        follow_branch(in, directive);
    } else if (!directive->is_active || subject == directive->end) {
        return;
    } else if (token_is(name, "define")) {
        macros_define(&in->macros, subject);
    } else if (token_is(name, "undef")) {
        macros_undefine(&in->macros, subject);
    } else if (token_is(name, "line")) {
        macros_follow_line(&in->macros, directive);
    } else if (token_is(name, "version") && !source->version_directive.name) {
        source->version_directive = *directive;
        source->version = (int)strtol(subject->text, NULL, 10);
        snprintf(source->version_text, sizeof source->version_text, "%d", source->version);
    }
}

static bool begins_directive(const struct token *token) {
    return token->opens_line && token_is(token, "#");
}

bool source_read(struct source *source, const char *extensions) {
    struct preprocessor in = {{source, .extensions = extensions}, {{.is_active = true}}, 0};
    struct bytes code = {0};
    source->version = source->is_for_desktop ? 110 : 100;
    snprintf(source->version_text, sizeof source->version_text, "%d", source->version);
    if (source->text.size > SOURCE_MAX_BYTES ||
        !tokens_read(&source->tokens, (const char *)source->text.data, source->text.size))
        return false;
    const struct token *at = source->tokens.at, *end;
    for (uint32_t i = 0; i < source->tokens.count; i++)
        in.macros.failed |= at[i].end - at[i].start > SOURCE_MAX_TOKEN_BYTES;
    for (; at->kind != TOKEN_END && !in.macros.failed; at = end) {
        bool is_directive = begins_directive(at), is_active = in.branches[in.depth].is_active;
        end = at + 1;
        while (is_directive ? !end->opens_line : end->kind != TOKEN_END && !begins_directive(end))
            end++;
        if (is_directive && at + 1 < end) {
            struct directive directive = {at + 1, end, is_active, code.size != 0, false};
            follow_directive(&in, &directive);
            bytes_append(&source->directives, &directive, sizeof directive);
        } else if (!is_directive && is_active) {
            macros_expand(&in.macros, at, end, &code);
        }
    }
    source->code_count = code.size / sizeof *at;
    bytes_append(&code, &source->tokens.at[source->tokens.count], sizeof *at);
    source->code = (struct token *)code.data;
    map_finish(&in.macros.by_name);
    return !in.macros.failed && !code.failed && !source->directives.failed &&
           !source->undefined_words.failed && source->code_count <= SOURCE_MAX_TOKENS;
}
