/* Fixes what a strict preprocessor rejects. */
#include "replay/glsl/fix.h"

void fix_byte_order_mark(struct fixing *fixing) {
    struct source *source = fixing->source;
    if (source->text.size >= 3 && memcmp(source->text.data, "\xef\xbb\xbf", 3) == 0 &&
        fix_wanted(fixing, "", &(struct token){.line = 1}, "the byte order mark was removed"))
        edits_add(&source->edits, 0, 3, "");
}

/* A driver reads these even in a branch that is not taken. */
void fix_text_after_directives(struct fixing *fixing) {
    EACH_OF (const struct directive, directive, fixing->source->directives) {
        const struct token *name = directive->name;
        int length = token_is_among(name, "else endif")           ? 1
                     : token_is_among(name, "ifdef ifndef undef") ? 2
                                                                  : 0;
        if (length && directive->end - name > length &&
            fix_wanted(fixing, name->text, name, "the text after #%s was removed", name->text))
            source_replace(fixing->source, name + length, directive->end - 1, "");
    }
}

void fix_undefined_macros(struct fixing *fixing) {
    EACH_OF (const struct undefined_word, undefined, fixing->source->undefined_words) {
        const struct token *word = &undefined->word;
        const struct directive *directive = &undefined->directive;
        if (!fix_wanted(fixing, word->text, word, "the undefined macro %.64s counts as 0",
                        word->text))
            continue;
        /* The macro that it came from may mean something else where it is used next. */
        if (word->is_expanded)
            edits_add(&fixing->source->edits, directive->name->end, directive->end[-1].end,
                      directive->is_true ? " 1" : " 0");
        else
            edits_add(&fixing->source->edits, word->start, word->end, "0");
    }
}

/* The macros stay defined, for the conditions that ask. */
void fix_token_pasting(struct fixing *fixing) {
    struct source *source = fixing->source;
    bool is_wanted = false;
    for (const struct token *at = source->tokens.at; at->kind != TOKEN_END; at++) {
        if (token_is(at, "##") && fix_wanted(fixing, "", at, "a macro with ## was written out")) {
            source_replace(source, at, at, " ");
            is_wanted = true;
        }
    }
    for (const struct token *at = source->code; is_wanted && at->kind != TOKEN_END; at++) {
        if (at->is_pasted)
            source_expand_use(source, at);
    }
}

/* If the shader does use the extension it still fails, at the place where it does. */
void fix_required_extensions(struct fixing *fixing) {
    EACH_OF (const struct directive, directive, fixing->source->directives) {
        const struct token *extension = directive->name + 1, *behavior = directive->end - 1;
        if (directive->is_active && token_is(directive->name, "extension") &&
            token_is(behavior, "require") &&
            fix_wanted(fixing, extension->text, extension, "%.64s is no longer required",
                       extension->text))
            source_replace(fixing->source, behavior, behavior, "enable");
    }
}

void fix_late_extensions(struct fixing *fixing) {
    struct source *source = fixing->source;
    const struct token *version =
        source->version_directive.name ? source->version_directive.end - 1 : NULL;
    struct bytes moved = {0};
    EACH_OF (const struct directive, directive, source->directives) {
        const struct token *name = directive->name;
        if (!directive->is_active || !directive->follows_code || !token_is(name, "extension") ||
            !fix_wanted(fixing, "", name, "#extension %.64s moved above the code", name[1].text))
            continue;
        text_append(&moved, version && !moved.size ? "\n#" : "#");
        source_spell(&moved, name, directive->end);
        text_append(&moved, "\n");
        source_replace(source, name - 1, directive->end - 1, "");
    }
    if (moved.size) {
        text_append(&moved, version ? "#line %u" : "#line %u\n", version ? version->line + 1 : 1);
        edits_add(&source->edits, version ? version->end : 0, version ? version->end : 0,
                  text_of(&moved));
    }
    bytes_finish(&moved);
}
