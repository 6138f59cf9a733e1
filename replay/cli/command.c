#include "replay/cli/command.h"
#include "core/base/message.h"
#include <ctype.h>
#include <errno.h>
#include <string.h>

enum exit_code command_fail(const struct error *error) {
    message("%s", error->text);
    return EXIT_TROUBLE;
}

json_t *command_ask(struct workspace *workspace, const char *query, json_t *request) {
    json_t *answer = query_run(workspace, query, request);
    if (!answer)
        message("%s", workspace->error.text);
    return answer;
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

/* Two whole numbers, with anything that people put around and between them. */
static bool parse_pixel(const char *text, json_t *request) {
    static const char filling[] = " \t\r\n,;:/=()[]{}xXyY*×";
    const char *at = text;
    for (const char *const *field = (const char *const[]){"x", "y", NULL}; *field; field++) {
        char *end;
        size_t filled = strspn(at, filling);
        /* Labels in the other order would be taken for separators. */
        if (!isdigit((unsigned char)at[filled]) || (**field == 'x' && strcspn(at, "yY") < filled))
            return false;
        json_object_set_new(request, *field, json_integer(strtoll(at + filled, &end, 10)));
        at = end;
    }
    return !at[strspn(at, filling)];
}

bool command_parse_pixel(const char *text, json_t *request) {
    if (parse_pixel(text, request))
        return true;
    message("--at takes two whole numbers, 0 or more, such as 480,270; not '%s'.", text);
    return false;
}

bool command_names_object(const json_t *request) {
    return json_object_get(request, "texture") || json_object_get(request, "renderbuffer") ||
           json_object_get(request, "buffer") || json_object_get(request, "program");
}
