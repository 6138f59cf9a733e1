#include "replay/glsl/source.h"
#include <stdlib.h>

void source_forget(struct source *source) {
    tokens_finish(&source->tokens);
    bytes_finish(&source->directives);
    bytes_finish(&source->undefined_words);
    bytes_finish(&source->pasted);
    free(source->code);
    edits_finish(&source->edits);
    edits_finish(&source->expansions);
    *source =
        (struct source){source->stage, source->text, .is_for_desktop = source->is_for_desktop};
}

bool source_is_es(const struct source *source) {
    return source->version == 100 || (source->version >= 300 && source->version <= 320);
}

const struct token *source_find(const struct source *source, const char *words) {
    for (const struct token *at = source->code; at->kind != TOKEN_END; at++) {
        if (at->kind == TOKEN_WORD && token_is_among(at, words))
            return at;
    }
    return NULL;
}

static bool is_same_use(const struct token *a, const struct token *b) {
    return a->is_expanded && b->is_expanded && a->start == b->start;
}

static bool begins_use(const struct source *source, const struct token *token) {
    return !token->is_expanded || token == source->code || !is_same_use(token - 1, token);
}

void source_expand_use(struct source *source, const struct token *token) {
    const struct token *first = token, *last = token;
    struct bytes text = {0};
    if (source->expanded_first && token >= source->expanded_first && token <= source->expanded_last)
        return;
    while (!begins_use(source, first))
        first--;
    while (is_same_use(last, last + 1))
        last++;
    text_append(&text, " ");
    source_spell(&text, first, last + 1);
    text_append(&text, " ");
    edits_add(&source->expansions, token->start, token->end, text_of(&text));
    source->expansions.texts.failed |= text.failed;
    source->expanded_first = first;
    source->expanded_last = last;
    bytes_finish(&text);
}

static bool can_cut_before(struct source *source, const struct token *token) {
    if (begins_use(source, token))
        return true;
    source_expand_use(source, token);
    return false;
}

static bool can_cut_after(struct source *source, const struct token *token) {
    return !token->is_expanded || can_cut_before(source, token + 1);
}

/* Once edits alone pass the limit the text could not be read again, so they need not be kept. */
static bool has_room(struct source *source) {
    if (source->edits.texts.size + source->expansions.texts.size > SOURCE_MAX_BYTES)
        source->edits.texts.failed = source->expansions.texts.failed = true;
    return !source->edits.texts.failed;
}

void source_insert_before(struct source *source, const struct token *token, const char *text) {
    if (has_room(source) && can_cut_before(source, token))
        edits_add(&source->edits, token->start, token->start, text);
}

void source_insert_after(struct source *source, const struct token *token, const char *text) {
    if (has_room(source) && can_cut_after(source, token))
        edits_add(&source->edits, token->end, token->end, text);
}

void source_replace(struct source *source, const struct token *first, const struct token *last,
                    const char *text) {
    if (!has_room(source))
        return;
    bool can_cut = can_cut_before(source, first);
    if (can_cut_after(source, last) && can_cut)
        edits_add(&source->edits, first->start, last->end, text);
}

void source_spell(struct bytes *text, const struct token *first, const struct token *end) {
    for (const struct token *token = first; token < end && text->size <= SOURCE_MAX_BYTES;
         token++) {
        bool is_close = token == first || token_is_among(token - 1, "( [ .") ||
                        token_is_among(token, ") ] , ;") ||
                        (token[-1].kind == TOKEN_WORD && token_is_among(token, "( [ ."));
        text_append(text, "%s%s", is_close ? "" : " ", token->text);
    }
}

bool source_apply_edits(struct source *source) {
    struct bytes text = {0};
    bool is_done = edits_apply(source->expansions.list.size ? &source->expansions : &source->edits,
                               (const char *)source->text.data, source->text.size, &text);
    source_forget(source);
    bytes_finish(&source->text);
    source->text = text;
    return is_done;
}
