#include "replay/glsl/edits.h"
#include <stdlib.h>
#include <string.h>

struct edit {
    uint32_t start, end;
    size_t text; /* in `texts`, and so also the edit's rank */
};

void edits_add(struct edits *edits, uint32_t start, uint32_t end, const char *text) {
    struct edit edit = {start, end, edits->texts.size};
    bytes_append(&edits->list, &edit, sizeof edit);
    bytes_append(&edits->texts, text, strlen(text) + 1);
}

static int compare_edits(const void *left, const void *right) {
    const struct edit *a = left, *b = right;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    if ((a->end > a->start) != (b->end > b->start))
        return a->end > a->start ? 1 : -1;
    return (a->text > b->text) - (a->text < b->text);
}

static bool is_line_break(char letter) {
    return letter == '\n' || letter == '\r';
}

static void keep_line_breaks(const char *at, const char *end, struct bytes *out) {
    for (; at < end; at++) {
        if (is_line_break(*at) || (*at == '\\' && at + 1 < end && is_line_break(at[1])))
            bytes_append(out, at, 1);
    }
}

bool edits_apply(struct edits *edits, const char *text, size_t size, struct bytes *out) {
    struct edit *list = (struct edit *)edits->list.data;
    size_t count = edits->list.size / sizeof *list, done = 0;
    if (edits->list.failed || edits->texts.failed)
        return false;
    if (count)
        qsort(list, count, sizeof *list, compare_edits);
    for (size_t i = 0; i < count; i++) {
        const char *replacement = (const char *)edits->texts.data + list[i].text;
        bool is_superseded = i + 1 < count && list[i].end > list[i].start &&
                             list[i + 1].start == list[i].start && list[i + 1].end == list[i].end;
        if (is_superseded || list[i].start < done || list[i].end < list[i].start ||
            list[i].end > size)
            continue;
        bytes_append(out, text + done, list[i].start - done);
        bytes_append(out, replacement, strlen(replacement));
        keep_line_breaks(text + list[i].start, text + list[i].end, out);
        done = list[i].end;
    }
    bytes_append(out, text + done, size - done);
    return !out->failed;
}

void edits_finish(struct edits *edits) {
    bytes_finish(&edits->list);
    bytes_finish(&edits->texts);
}
