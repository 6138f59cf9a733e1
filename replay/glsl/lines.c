#include "replay/glsl/lines.h"

static bool ends_line(const struct bytes *text, size_t at) {
    return text->data[at] == '\n' ||
           (text->data[at] == '\r' && (at + 1 == text->size || text->data[at + 1] != '\n'));
}

int64_t lines_count_breaks(const struct bytes *text) {
    int64_t count = 0;
    for (size_t at = 0; at < text->size; at++)
        count += ends_line(text, at);
    return count;
}

struct cursor lines_find(const struct bytes *text, int64_t number) {
    const uint8_t *data = text->size ? text->data : (const uint8_t *)"";
    size_t start = 0;
    for (; start < text->size && number > 1; start++)
        number -= ends_line(text, start);
    size_t end = start;
    while (end < text->size && data[end] != '\n' && data[end] != '\r')
        end++;
    return (struct cursor){data + start, data + end, false};
}
