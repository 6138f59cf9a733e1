/* Spells out implicit conversions, and choices among samplers. */
#include "replay/glsl/fix.h"

/* More than any GPU has texture units. */
#define MAX_SAMPLERS 256

/* Digits that mean the same with a suffix, which an octal or an overflowing number does not. */
static bool is_plain_number(struct span span) {
    const char *text = span.first->text;
    size_t length = strspn(text, "0123456789");
    return span.first == span.last && !span.first->is_expanded && length && length < 10 &&
           !text[length] && (text[0] != '0' || length == 1);
}

void fix_implicit_conversions(struct fixing *fixing) {
    const struct conversion *list = (const struct conversion *)fixing->syntax->conversions.data;
    size_t count = fixing->syntax->conversions.size / sizeof *list;
    struct bytes text = {0};
    for (size_t i = 0; i < count; i++) {
        if (!fix_wanted(fixing, "", list[i].span.first,
                        "an implicit conversion to %s was spelled out",
                        list[i].type.base == TYPE_FLOAT ? "float" : "uint"))
            return;
        source_insert_after(fixing->source, list[i].span.last,
                            !is_plain_number(list[i].span)    ? ")"
                            : list[i].type.base == TYPE_FLOAT ? ".0"
                                                              : "u");
    }
    /* Backwards, so that of two that begin at one token the outer opens first. */
    for (size_t i = count; i--; text.size = 0) {
        const struct token *first = list[i].span.first;
        if (is_plain_number(list[i].span))
            continue;
        /* As in `return-x`. */
        bool follows_word = first > fixing->source->code && first[-1].kind == TOKEN_WORD &&
                            first[-1].end == first->start;
        text_append(&text, "%s", follows_word ? " " : "");
        type_spell(&text, list[i].type);
        text_append(&text, "(");
        source_insert_before(fixing->source, first, text_of(&text));
    }
    bytes_finish(&text);
}

/* f(s[i], x) becomes (int(i) == 0 ? f(s[0], x) : f(s[1], x)), which needs no later version. */
void fix_sampler_indices(struct fixing *fixing) {
    struct bytes text = {0};
    EACH_OF (const struct sampler_choice, choice, fixing->syntax->choices) {
        struct span call = choice->call, index = choice->index;
        if (fixing->source->version >= 320 || choice->length > MAX_SAMPLERS ||
            !fix_wanted(fixing, "", index.first,
                        "a sampler's variable index became a choice among constant ones"))
            continue;
        text.size = 0;
        text_append(&text, "(");
        for (int i = 0; i < choice->length; i++) {
            bool is_last = i == choice->length - 1;
            if (!is_last) {
                text_append(&text, "int(");
                source_spell(&text, index.first, index.last + 1);
                text_append(&text, ") == %d ? ", i);
            }
            source_spell(&text, call.first, index.first);
            text_append(&text, "%d", i);
            source_spell(&text, index.last + 1, call.last + 1);
            text_append(&text, is_last ? ")" : " : ");
        }
        source_replace(fixing->source, call.first, call.last, text_of(&text));
    }
    bytes_finish(&text);
}
