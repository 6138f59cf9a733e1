#include "replay/analysis/diff/words.h"
#include "replay/query/describe.h"
#include "replay/analysis/state/state.h"
#include <stdarg.h>
#include <stdio.h>

void words_append(json_t *entry, const char *format, ...) {
    char text[1024];
    va_list arguments;
    snprintf(text, sizeof text, "%s", state_text(entry, "message"));
    size_t length = strlen(text);
    va_start(arguments, format);
    vsnprintf(text + length, sizeof text - length, format, arguments);
    va_end(arguments);
    json_object_set_new(entry, "message", describe_text(text));
}

static void append_value(json_t *entry, const json_t *value, const char *ending) {
    struct bytes text = {0};
    if (value)
        describe_append(&text, json_array_size(value) == 1 ? json_array_get(value, 0) : value);
    else
        bytes_append(&text, "none", 4);
    words_append(entry, "%.*s%s", (int)text.size, text.size ? (const char *)text.data : "", ending);
    bytes_finish(&text);
}

void words_add_values(json_t *entry, json_t *a, json_t *b) {
    append_value(entry, a, " in A, ");
    append_value(entry, b, " in B");
    json_object_update_new(entry, json_pack("{s:o?,s:o?}", "a", a, "b", b));
}

json_t *words_for_values(json_t *a, json_t *b) {
    json_t *entry = json_object();
    words_add_values(entry, a, b);
    return entry;
}

json_t *words_name(json_t *entry, const char *kind, const char *name) {
    json_t *named =
        entry ? json_pack("{s:s,s:o}", "kind", kind, "name", describe_text(name)) : NULL;
    json_object_update_new(named, entry);
    return named;
}
