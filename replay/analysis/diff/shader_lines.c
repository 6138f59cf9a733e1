/* The lines in which two shaders differ. */
#include "core/base/hash.h"
#include "replay/analysis/diff/pair.h"
#include "replay/analysis/diff/settings.h"
#include <ctype.h>

#define MAX_LISTED 200

struct line {
    const char *text;
    size_t length;
    uint64_t hash;
};

static void split(const char *text, struct bytes *lines) {
    while (*text) {
        size_t whole = strcspn(text, "\n"), length = whole;
        while (length && isspace((unsigned char)text[length - 1]))
            length--;
        bytes_append(lines, &(struct line){text, length, hash_bytes(text, length, 0)},
                     sizeof(struct line));
        text += whole + (text[whole] == '\n');
    }
}

static uint64_t key_of(const void *data, int side, int32_t index, int level) {
    (void)level;
    return ARRAY_OF(struct line, ((const struct bytes *)data)[side])[index].hash;
}

static int score_of(const void *data, int32_t a, int32_t b) {
    return key_of(data, SIDE_A, a, 0) == key_of(data, SIDE_B, b, 0);
}

bool shader_lines_compare(struct diff *diff, const char *a, const char *b,
                          struct difference *difference) {
    struct bytes lines[SIDE_COUNT] = {0}, rows = {0}, *listed = &difference->lines;
    split(a, &lines[SIDE_A]);
    split(b, &lines[SIDE_B]);
    struct alignment alignment = {{(int32_t)ARRAY_COUNT(struct line, lines[SIDE_A]),
                                   (int32_t)ARRAY_COUNT(struct line, lines[SIDE_B])},
                                  key_of,
                                  score_of,
                                  lines};
    align(&alignment, &rows);
    /* Each run of differing lines gives A's first and then B's. */
    for (size_t first = 0, end, count = ARRAY_COUNT(struct row, rows); first < count;
         first = end + 1) {
        for (end = first; end < count && !row_is_pair(ARRAY_OF(struct row, rows)[end]);)
            end++;
        for (int side = 0; side < SIDE_COUNT; side++) {
            for (size_t i = first; i < end; i++) {
                int32_t index = ARRAY_OF(struct row, rows)[i].items[side];
                difference->lone_lines[side] += index != NO_PARTNER;
                if (index == NO_PARTNER || ARRAY_COUNT(struct listed_line, *listed) >= MAX_LISTED)
                    continue;
                const struct line *line = &ARRAY_OF(struct line, lines[side])[index];
                const char *text = texts_keep(&diff->texts, "%.*s", (int)line->length, line->text);
                bytes_append(listed, &(struct listed_line){side, index + 1, text},
                             sizeof(struct listed_line));
            }
        }
    }
    bytes_finish(&lines[SIDE_A]);
    bytes_finish(&lines[SIDE_B]);
    bytes_finish(&rows);
    return listed->size;
}
