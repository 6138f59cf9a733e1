#include "core/remote/quote.h"
#include <string.h>

#define HARMLESS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789@%+:,./_-"

static void append(struct bytes *line, const char *text) {
    bytes_append(line, text, strlen(text));
}

void quote_append(struct bytes *line, const char *plain, const char *word) {
    const char *quote = *word && !word[strspn(word, HARMLESS)] ? "" : "'";
    if (line->size)
        line->data[line->size - 1] = ' ';
    append(line, plain);
    append(line, *plain ? " " : "");
    append(line, quote);
    for (; *word; word++) {
        if (*word == '\'')
            append(line, "'\\''");
        else
            bytes_append(line, word, 1);
    }
    append(line, quote);
    bytes_append(line, "", 1);
}
