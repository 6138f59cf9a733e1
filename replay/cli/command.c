#include "replay/cli/command.h"
#include "core/message.h"
#include "replay/query/describe.h"
#include <errno.h>
#include <string.h>

json_t *command_ask(struct workspace *workspace, const char *query, json_t *request) {
    json_t *answer = query_run(workspace, query, request);
    if (!answer)
        message("%s", workspace->problem);
    return answer;
}

void show_json(const json_t *value, size_t flags) {
    /* ASCII only, so that no control character in a user's text reaches a terminal. */
    json_dumpf(value, stdout,
               flags | JSON_ENSURE_ASCII | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
}

enum exit_code command_show(json_t *request, json_t *answer, void (*print)(json_t *answer)) {
    if (!answer)
        return EXIT_TROUBLE;
    if (field_is_true(request, "json")) {
        show_json(answer, JSON_INDENT(2));
        putchar('\n');
    } else {
        print(answer);
        show_notices(answer);
    }
    json_decref(answer);
    return EXIT_FINE;
}

bool command_write_file(const char *path, const struct bytes *contents) {
    FILE *file = fopen(path, "wb");
    bool was_written = file && fwrite(contents->data, 1, contents->size, file) == contents->size;
    if ((file && fclose(file) != 0) || !was_written) {
        message("cannot write %s: %s.", path, strerror(errno));
        return false;
    }
    return true;
}

void show_value(const json_t *value) {
    struct bytes text = {0};
    describe_append(&text, value);
    message_put_text(stdout, (const char *)text.data, text.size, false);
    bytes_finish(&text);
}

void show_field(const json_t *object, const char *field) {
    show_value(json_object_get(object, field));
}

void show(const json_t *object, const char *format) {
    while (*format) {
        size_t plain = strcspn(format, "{");
        fwrite(format, 1, plain, stdout);
        if (!*(format += plain))
            return;
        char field[64];
        size_t length = strcspn(++format, "}");
        snprintf(field, sizeof field, "%.*s", (int)length, format);
        show_field(object, field);
        format += length + 1;
    }
}

void show_named(const char *kind, const json_t *object) {
    fputs(kind, stdout);
    show(object, field_text(object, "label") ? " {name} \"{label}\"" : " {name}");
}

void show_notices(const json_t *answer) {
    const json_t *notice;
    fflush(stdout);
    FOR_EACH(notice, answer, "notices") {
        if (json_is_integer(json_object_get(notice, "frame")))
            message("frame %lld: %s.", (long long)field_integer(notice, "frame"),
                    field_text(notice, "message"));
        else
            message("%s.", field_text(notice, "message"));
    }
}
