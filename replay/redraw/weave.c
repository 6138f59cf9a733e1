#include "replay/redraw/weave.h"
#include <stdlib.h>

struct piece {
    const struct token *before, *other_end;
    size_t text; /* where it starts in `texts`, which also tells the order of arrival */
    bool opens, replaces;
};

static void add(struct weave *weave, struct piece piece, const char *text) {
    if (!text)
        return;
    piece.text = weave->texts.size;
    bytes_append(&weave->texts, text, strlen(text) + 1);
    bytes_append(&weave->pieces, &piece, sizeof piece);
}

void weave_around(struct weave *weave, struct span span, const char *opening, const char *closing) {
    add(weave, (struct piece){span.first, span.last, .opens = true}, opening);
    add(weave, (struct piece){span.last + 1, .other_end = span.first}, closing);
}

void weave_replacing(struct weave *weave, struct span span, const char *opening,
                     const char *closing) {
    add(weave, (struct piece){span.first, span.last, .opens = true, .replaces = true}, opening);
    weave_around(weave, span, NULL, closing);
}

void weave_at_end(struct weave *weave, const struct source *source, const char *code) {
    const struct token *end = source->code + source->code_count;
    add(weave, (struct piece){end, end, .opens = true}, code);
}

/* At one token, spans close from the inside out, and then open from the outside in. */
static int compare_pieces(const void *left, const void *right) {
    const struct piece *a = left, *b = right;
    if (a->before != b->before)
        return (uintptr_t)a->before < (uintptr_t)b->before ? -1 : 1;
    if (a->opens != b->opens)
        return a->opens ? 1 : -1;
    if (a->other_end != b->other_end)
        return a->other_end > b->other_end ? -1 : 1;
    return (a->text < b->text) == a->opens ? 1 : -1;
}

bool weave_order(struct weave *weave) {
    if (weave->pieces.failed || weave->texts.failed)
        return false;
    if (weave->pieces.size)
        qsort(weave->pieces.data, ARRAY_COUNT(struct piece, weave->pieces), sizeof(struct piece),
              compare_pieces);
    EACH_OF (const struct piece, piece, weave->pieces) {
        struct insertion insertion = {piece->before, (const char *)weave->texts.data + piece->text,
                                      piece->replaces};
        bytes_append(&weave->insertions, &insertion, sizeof insertion);
    }
    return !weave->insertions.failed;
}

void weave_finish(struct weave *weave) {
    bytes_finish(&weave->pieces);
    bytes_finish(&weave->texts);
    bytes_finish(&weave->insertions);
}
