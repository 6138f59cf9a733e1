/* The lines in which two shaders differ. */
#include "core/base/hash.h"
#include "replay/analysis/diff/pair.h"
#include "replay/analysis/diff/words.h"
#include "replay/query/describe.h"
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

json_t *shader_lines_compare(const char *a, const char *b) {
    struct bytes lines[SIDE_COUNT] = {0}, rows = {0};
    json_t *listed = json_array(), *entry = NULL;
    int counts[SIDE_COUNT] = {0};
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
                counts[side] += index != NO_PARTNER;
                if (index == NO_PARTNER || json_array_size(listed) >= MAX_LISTED)
                    continue;
                const struct line *line = &ARRAY_OF(struct line, lines[side])[index];
                json_array_append_new(
                    listed, json_pack("{s:s,s:i,s:o}", "side", side_field(side), "line", index + 1,
                                      "text", describe_bytes_as_text(line->text, line->length)));
            }
        }
    }
    if (json_array_size(listed)) {
        entry = json_pack("{s:O}", "lines", listed);
        words_append(entry, "%d line%s only in A, %d only in B", counts[SIDE_A],
                     counts[SIDE_A] == 1 ? "" : "s", counts[SIDE_B]);
    }
    json_decref(listed);
    bytes_finish(&lines[SIDE_A]);
    bytes_finish(&lines[SIDE_B]);
    bytes_finish(&rows);
    return entry;
}
