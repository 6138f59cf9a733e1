#include "replay/glsl/macros.h"
#include "core/base/hash.h"
#include <stdio.h>
#include <stdlib.h>

#define MAX_PARAMETERS 32
#define PASTED_ROOM 65536

struct use {
    const struct token *name; /* in the #define */
    const struct token *body;
    int count;
    const struct token *parameters[MAX_PARAMETERS];
    const struct token *arguments[MAX_PARAMETERS + 1]; /* each ends at the mark before the next */
};

static uint64_t key_of(const char *name) {
    return hash_bytes(name, strlen(name), 0);
}

void macros_define(struct macros *macros, const struct token *name) {
    macros->failed |= !map_put_pointer(&macros->by_name, key_of(name->text), name);
}

void macros_undefine(struct macros *macros, const struct token *name) {
    map_put(&macros->by_name, key_of(name->text), 0);
}

/* Keeps the two as one word. The room is taken whole, so words never move. */
static const char *keep_word(struct macros *macros, const char *start, const char *end) {
    struct bytes *pasted = &macros->source->pasted;
    if (!pasted->data && bytes_extend(pasted, PASTED_ROOM))
        pasted->size = 0;
    size_t at = pasted->size;
    macros->failed |= !pasted->data || at + strlen(start) + strlen(end) >= PASTED_ROOM;
    if (macros->failed)
        return "0";
    bytes_append(pasted, start, strlen(start));
    bytes_append(pasted, end, strlen(end) + 1);
    return (const char *)pasted->data + at;
}

static const char *spell_line(struct macros *macros) {
    char number[24];
    snprintf(number, sizeof number, "%lld", (long long)macros->line_shift + macros->line);
    return keep_word(macros, number, "");
}

/* The value of __LINE__ is only a stand-in for spell_line. */
static const char *predefined_value(const struct macros *macros, const char *name) {
    if (strcmp(name, "__VERSION__") == 0)
        return macros->source->version_text;
    if (name[0] == '_' && word_is_among(name, "__LINE__ __FILE__"))
        return macros->file ? macros->file : "0";
    if (strncmp(name, "GL_", 3) != 0)
        return NULL;
    const struct source *source = macros->source;
    bool is_defined = strcmp(name, "GL_ES") == 0 ? source_is_es(source)
                      : strcmp(name, "GL_FRAGMENT_PRECISION_HIGH") == 0 &&
                              (source_is_es(source) || !source->is_for_desktop)
                          ? true
                          : word_is_among(name, macros->extensions);
    return is_defined ? "1" : NULL;
}

bool macros_has(const struct macros *macros, const char *name) {
    return map_get(&macros->by_name, key_of(name)) || predefined_value(macros, name);
}

static bool spend(struct macros *macros) {
    macros->failed |= ++macros->work > 2 * SOURCE_MAX_TOKENS;
    return !macros->failed;
}

static void emit(struct macros *macros, struct bytes *out, const struct token *token) {
    macros->work += strlen(token->text) / 16;
    if (spend(macros))
        bytes_append(out, token, sizeof *token);
    macros->failed |= out->failed;
}

/* The last token of the use at `at`, or NULL if the macro's arguments do not follow. */
static const struct token *read_use(struct macros *macros, struct use *use, const struct token *at,
                                    const struct token *end) {
    const struct token *word = use->body = use->name + 1;
    if (word->opens_line || !token_is(word, "(") || word->start != use->name->end)
        return at;
    for (; !word->opens_line && !token_is(word, ")") && spend(macros); word++) {
        if (word->kind == TOKEN_WORD && use->count < MAX_PARAMETERS)
            use->parameters[use->count++] = word;
    }
    use->body = word + 1;
    if (word->opens_line || ++at == end || !token_is(at, "("))
        return NULL;
    use->arguments[0] = at + 1;
    for (int depth = 0, count = 0; at < end && count < MAX_PARAMETERS && spend(macros); at++) {
        depth += token_is(at, "(") - token_is(at, ")");
        if (!depth || (depth == 1 && token_is(at, ",")))
            use->arguments[++count] = at + 1;
        if (!depth)
            return count == use->count || !use->count ? at : NULL;
    }
    return NULL;
}

/* Joins the token at `joint` to the one before it. */
static void paste(struct macros *macros, struct bytes *out, size_t joint) {
    struct token *right = (struct token *)(out->data + joint), *left = right - 1;
    left->text = keep_word(macros, left->text, right->text);
    left->is_pasted = true;
    out->size -= sizeof *right;
    memmove(right, right + 1, out->size - joint);
}

static void expand(struct macros *macros, const struct token *at, const struct token *end,
                   struct bytes *out, int depth);

static void substitute(struct macros *macros, const struct use *use, struct bytes *out, int depth) {
    for (const struct token *word = use->body; !word->opens_line && spend(macros); word++) {
        bool is_joined = token_is(word - 1, "##");
        size_t joint = out->size;
        int i = 0;
        while (i < use->count && !token_is(word, use->parameters[i]->text))
            i++;
        if (i < use->count && (is_joined || token_is(word + 1, "##"))) {
            for (const struct token *at = use->arguments[i]; at < use->arguments[i + 1] - 1; at++)
                emit(macros, out, at);
        } else if (i < use->count) {
            expand(macros, use->arguments[i], use->arguments[i + 1] - 1, out, depth);
        } else if (!token_is(word, "##")) {
            emit(macros, out, word);
        }
        if (is_joined && joint && out->size > joint)
            paste(macros, out, joint);
    }
}

static void expand_use(struct macros *macros, const struct use *use, struct bytes *out, int depth) {
    struct bytes body = {0};
    substitute(macros, use, &body, depth);
    /* A macro is not expanded within itself. */
    macros_undefine(macros, use->name);
    if (body.size)
        expand(macros, (struct token *)body.data, (struct token *)(body.data + body.size), out,
               depth);
    macros_define(macros, use->name);
    bytes_finish(&body);
}

/* An expansion can end with the name of another macro, whose arguments follow the use. Returns the
 * last token that is then taken. */
static const struct token *expand_trailing_name(struct macros *macros, const struct token *expanded,
                                                const struct token *last, const struct token *end,
                                                struct bytes *out, size_t first_out, int depth) {
    while (out->size > first_out && !macros->failed) {
        const struct token *name = (struct token *)(out->data + out->size) - 1, *close;
        struct use use = {.name = map_get_pointer(&macros->by_name, key_of(name->text))};
        if (!use.name || use.name == expanded || !(close = read_use(macros, &use, last, end)) ||
            close == last)
            break;
        out->size -= sizeof *name;
        expand_use(macros, &use, out, depth);
        expanded = use.name;
        last = close;
    }
    return last;
}

static void expand(struct macros *macros, const struct token *at, const struct token *end,
                   struct bytes *out, int depth) {
    macros->failed |= depth > SOURCE_MAX_NESTING;
    for (; at < end && !macros->failed; at++) {
        struct use use = {0};
        const struct token *last = at;
        const char *value = NULL;
        size_t first_out = out->size;
        macros->line = depth ? macros->line : at->line;
        if (at->kind == TOKEN_WORD) {
            use.name = map_get_pointer(&macros->by_name, key_of(at->text));
            value =
                token_is(at, "__LINE__") ? spell_line(macros) : predefined_value(macros, at->text);
        }
        if (value) {
            emit(macros, out, &(struct token){value, .kind = TOKEN_INTEGER});
        } else if (use.name && (last = read_use(macros, &use, at, end))) {
            expand_use(macros, &use, out, depth + 1);
            last = expand_trailing_name(macros, use.name, last, end, out, first_out, depth + 1);
        } else {
            emit(macros, out, at);
            continue;
        }
        for (size_t i = first_out; !depth && i < out->size; i += sizeof *at) {
            struct token *made = (struct token *)(out->data + i);
            *made = (struct token){made->text,
                                   at->start,
                                   last->end,
                                   at->line,
                                   made->kind,
                                   .is_expanded = true,
                                   .is_pasted = made->is_pasted};
        }
        at = last;
    }
}

void macros_expand(struct macros *macros, const struct token *at, const struct token *end,
                   struct bytes *out) {
    expand(macros, at, end, out, 0);
}

void macros_follow_line(struct macros *macros, const struct directive *directive) {
    struct bytes numbers = {0};
    macros_expand(macros, directive->name + 1, directive->end, &numbers);
    const struct token *at = ARRAY_OF(struct token, numbers);
    size_t count = ARRAY_COUNT(struct token, numbers);
    /* Before GLSL 3.30, the number is that of the directive's own line. */
    bool names_next = !macros->source->is_for_desktop || source_is_es(macros->source) ||
                      macros->source->version >= 330;
    if (count)
        macros->line_shift =
            (int32_t)strtol(at->text, NULL, 0) - (int64_t)directive->end[-1].line - names_next;
    if (count == 2 && at[1].kind == TOKEN_INTEGER)
        macros->file = at[1].text;
    bytes_finish(&numbers);
}
