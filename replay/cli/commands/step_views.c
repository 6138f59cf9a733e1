#include "replay/cli/commands/step_views.h"
#include "core/base/message.h"
#include "core/protocol/step_values.h"
#include "replay/cli/show.h"

#define CODE_COLUMNS 48
#define MAX_INDENT 8

/* Prints the text, padded to `width`, and empties it. */
static void put_text(struct bytes *text, int width) {
    message_put_text(stdout, text_of(text), text->size, false);
    printf("%*s", width > (int)text->size ? width - (int)text->size : 0, "");
    text->size = 0;
    text_append(text, "%s", "");
}

/* Where each line of the source starts, less its indentation. */
static struct bytes find_lines(const json_t *answer) {
    struct bytes lines = {0};
    for (const char *at = field_or_empty(answer, "source"); *at;) {
        at += strspn(at, " \t");
        bytes_append(&lines, (const void *)&at, sizeof at);
        at += strcspn(at, "\r\n");
        at += strncmp(at, "\r\n", 2) == 0 ? 2 : *at != '\0';
    }
    return lines;
}

static void append_code(struct bytes *text, const struct bytes *lines, int line, size_t room) {
    const char *code = line >= 1 && (size_t)line <= ARRAY_COUNT(const char *, *lines)
                           ? ARRAY_OF(const char *, *lines)[line - 1]
                           : "";
    size_t length = 0;
    while (length <= room && code[length] && !strchr("\r\n", code[length]))
        length++;
    bool is_long = length > room;
    for (length = is_long ? room - 3 : length; is_long && length && (code[length] & 0xc0) == 0x80;)
        length--;
    text_append(text, "%.*s%s", (int)length, code, is_long ? "..." : "");
}

static void append_texel(struct bytes *text, const json_t *read) {
    if (json_object_get(read, "x"))
        text_append(text, "  [texture %lld, level %lld, layer %lld, at %lld,%lld]",
                    (long long)field_integer(read, "texture"),
                    (long long)field_integer(read, "level"),
                    (long long)field_integer(read, "layer"), (long long)field_integer(read, "x"),
                    (long long)field_integer(read, "y"));
    else if (field_is_true(read, "is_outside"))
        text_append(text, "  [outside texture %lld]", (long long)field_integer(read, "texture"));
}

static void print_step(const struct step_log *log, const struct bytes *lines, size_t index,
                       const json_t *watched) {
    const json_t *step = step_at(log, index), *read;
    struct bytes text = {0};
    int indent = 2 * (step_depth(log, index) < MAX_INDENT ? step_depth(log, index) : MAX_INDENT);
    bool has_effects =
        json_array_size(json_object_get(step, "writes")) || json_object_get(step, "results");
    printf("%6zu %5d  %*s", index, step_line(log, index), indent, "");
    append_code(&text, lines, step_line(log, index), (size_t)(CODE_COLUMNS - indent));
    put_text(&text, has_effects ? CODE_COLUMNS + 2 - indent : 0);
    step_append_effects(&text, step);
    FOR_EACH (read, step, "writes")
        append_texel(&text, read);
    put_text(&text, 0);
    FOR_EACH (read, step, "reads") {
        printf("\n%*s", CODE_COLUMNS + 16, "read ");
        step_append_leaf(&text, read);
        append_texel(&text, read);
        put_text(&text, 0);
    }
    if (json_is_object(watched)) {
        printf("\n%*s", CODE_COLUMNS + 16, "before it, ");
        step_append_leaf(&text, watched);
        put_text(&text, 0);
    }
    putchar('\n');
    bytes_finish(&text);
}

static void print_leaves(const json_t *owner, const char *list, const char *heading) {
    struct bytes text = {0};
    const json_t *leaf;
    FOR_EACH (leaf, owner, list) {
        if (!leaf_index && heading)
            printf("\n%s\n", heading);
        if (json_object_get(leaf, "vertex"))
            show(leaf, "  vertex {vertex}:");
        text_append(&text, "  %-7s", field_or_empty(leaf, "type"));
        text_append(&text, "%s = ", field_or_empty(leaf, "name"));
        step_append_values(&text, leaf);
        put_text(&text, 0);
        putchar('\n');
    }
    bytes_finish(&text);
}

void print_steps(const struct step_log *log) {
    const json_t *listed = json_object_get(log->answer, "listed");
    struct bytes lines = find_lines(log->answer);
    if (!listed)
        print_leaves(log->answer, "inputs", "inputs");
    printf("\n%6s %5s\n", "step", "line");
    for (size_t i = 0; i < (listed ? json_array_size(listed) : log->count); i++)
        print_step(log, &lines, listed ? (size_t)json_integer_value(json_array_get(listed, i)) : i,
                   json_array_get(json_object_get(log->answer, "watched"), i));
    if (!listed)
        print_leaves(log->answer, "outputs", "outputs");
    bytes_finish(&lines);
}

void print_stop(const struct step_log *log) {
    const json_t *stop = json_object_get(log->answer, "stop"), *each;
    const json_t *watched = json_object_get(stop, "watched");
    struct bytes lines = find_lines(log->answer);
    const char *scope = "";
    printf("\n%6s %5s\n", "step", "line");
    print_step(log, &lines, (size_t)field_integer(stop, "step"), NULL);
    FOR_EACH (each, stop, "stack") {
        show(each, each_index ? "  from {function}, line {line}" : "\nIn {function}, line {line}");
        show(each, json_object_get(each, "turn") ? ", turn {turn}\n" : "\n");
    }
    if (watched) {
        puts("\nBefore that step:");
        json_t *list = json_object_get(watched, "leaves") ? json_incref((json_t *)watched)
                                                          : json_pack("{s:[O]}", "leaves", watched);
        print_leaves(list, "leaves", NULL);
        json_decref(list);
    }
    if (json_is_integer(json_object_get(stop, "last_set"))) {
        puts("It was last set by:");
        print_step(log, &lines, (size_t)field_integer(stop, "last_set"), NULL);
    }
    FOR_EACH (each, stop, "variables") {
        bool is_new = strcmp(scope, field_or_empty(each, "scope")) != 0;
        scope = field_or_empty(each, "scope");
        if (!watched)
            print_leaves(each, "leaves", is_new ? scope : NULL);
    }
    bytes_finish(&lines);
}
