#include "replay/cli/remote/paths.h"
#include "core/base/message.h"
#include "replay/query/describe.h"
#include <stdlib.h>

static void print_path(const char *path, bool is_json) {
    json_t *text = describe_text(path);
    char *quoted = json_dumps(text, JSON_ENCODE_ANY | JSON_ENSURE_ASCII);
    if (!is_json)
        message_put_text(stdout, path, strlen(path), false);
    else if (quoted)
        fwrite(quoted + 1, 1, strlen(quoted) - 2, stdout);
    free(quoted);
    json_decref(text);
}

void paths_print_replaced(const struct bytes *text, json_t *paths, bool is_json) {
    for (size_t at = 0, taken; at < text->size; at += taken ? taken : 1) {
        const char *far;
        json_t *near;
        taken = 0;
        json_object_foreach(paths, far, near) {
            if (taken || strlen(far) > text->size - at ||
                memcmp(text->data + at, far, strlen(far)) != 0)
                continue;
            print_path(json_string_value(near), is_json);
            taken = strlen(far);
        }
        if (!taken)
            putchar(text->data[at]);
    }
}
