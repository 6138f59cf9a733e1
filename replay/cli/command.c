#include "replay/cli/command.h"
#include "core/base/frame_list.h"
#include "core/base/message.h"
#include "core/base/whole_file.h"
#include "replay/cli/forwarding.h"
#include <ctype.h>
#include <errno.h>
#include <string.h>

enum exit_code command_fail(const struct error *error) {
    message("%s", error->text);
    return EXIT_TROUBLE;
}

json_t *command_query(struct workspace *workspace, const char *query, json_t *request) {
    return forwarding_is_on(workspace) ? forwarding_ask(workspace, query, request)
                                       : query_run(workspace, query, request);
}

json_t *command_ask(struct workspace *workspace, const char *query, json_t *request) {
    json_t *answer = command_query(workspace, query, request);
    if (!answer)
        message("%s", workspace->error.text);
    return answer;
}

enum exit_code command_show(json_t *request, json_t *answer, void (*print)(json_t *answer)) {
    if (!answer)
        return EXIT_TROUBLE;
    if (field_is_true(request, "json")) {
        json_object_set(answer, "unknown_fields", json_object_get(request, "unknown_fields"));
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
    struct error error;
    FILE *file = whole_file_open(path, &error);
    if (file && contents->size)
        fwrite(contents->data, 1, contents->size, file);
    if (file && whole_file_keep(file, &error))
        return true;
    command_fail(&error);
    return false;
}

json_t *command_read_coordinates(const char *text, size_t most) {
    const char *filling = most > 2 ? " \t\r\n,;:/=()[]{}xXyYzZ*×" : " \t\r\n,;:/=()[]{}xXyY*×";
    json_t *numbers = json_array();
    size_t count = 0;
    for (char *end; count < most && isdigit((unsigned char)text[strspn(text, filling)]); count++) {
        size_t filled = strspn(text, filling);
        /* Labels in another order would be taken for separators. */
        if (strcspn(text, (const char *[]){"yYzZ", "zZ", ""}[count]) < filled)
            break;
        json_array_append_new(numbers, json_integer(strtoll(text + filled, &end, 10)));
        text = end;
    }
    if (count && !text[strspn(text, filling)])
        return numbers;
    json_decref(numbers);
    return NULL;
}

bool command_check_commas(const char *flag, const char *text) {
    struct error error;
    if (frame_list_check_commas(flag, text, &error))
        return true;
    command_fail(&error);
    return false;
}

bool command_read_pixel(const char *text, json_t *request, struct error *error) {
    if (!frame_list_check_commas("--at", text, error))
        return false;
    json_t *numbers = command_read_coordinates(text, 2);
    bool is_read = json_object_set(request, "y", json_array_get(numbers, 1)) == 0 &&
                   json_object_set(request, "x", json_array_get(numbers, 0)) == 0;
    json_decref(numbers);
    return is_read ||
           error_set(error, "--at takes two whole numbers, 0 or more, such as 480,270; not '%s'.",
                     text);
}

bool command_parse_pixel(const char *text, json_t *request) {
    struct error error;
    if (command_read_pixel(text, request, &error))
        return true;
    command_fail(&error);
    return false;
}

bool command_names_object(const json_t *request) {
    return json_object_get(request, "texture") || json_object_get(request, "renderbuffer") ||
           json_object_get(request, "buffer") || json_object_get(request, "program");
}
