#include "inspector/client/phrase.h"
#include <ctype.h>
#include <stdarg.h>
#include <string.h>

struct phrase phrase_format(const char *format, ...) {
    struct phrase phrase;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(phrase.text, sizeof phrase.text, format, arguments);
    va_end(arguments);
    return phrase;
}

void phrase_append(struct phrase *phrase, const char *format, ...) {
    size_t length = strlen(phrase->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(phrase->text + length, sizeof phrase->text - length, format, arguments);
    va_end(arguments);
}

struct phrase phrase_sentence(const char *message) {
    struct phrase phrase = phrase_format("%s", message);
    phrase.text[0] = (char)toupper((unsigned char)phrase.text[0]);
    return phrase;
}

struct phrase phrase_count(long long count, const char *noun) {
    return phrase_format("%lld %s%s", count, noun, count == 1 ? "" : "s");
}

struct phrase phrase_duration(double microseconds) {
    if (microseconds >= 999500)
        return phrase_format("%.2f s", microseconds / 1e6);
    if (microseconds >= 999.5)
        return phrase_format("%.1f ms", microseconds / 1e3);
    return phrase_format("%.*f µs", microseconds < 9.95, microseconds);
}

static void append_scalar(struct phrase *phrase, const json_t *value) {
    if (json_is_string(value))
        phrase_append(phrase, "%s", json_string_value(value));
    else if (json_is_integer(value))
        phrase_append(phrase, "%lld", (long long)json_integer_value(value));
    else if (json_is_real(value))
        phrase_append(phrase, "%.8g", json_real_value(value));
    else if (json_is_boolean(value))
        phrase_append(phrase, "%s", json_is_true(value) ? "true" : "false");
}

struct phrase phrase_value(const json_t *value) {
    struct phrase phrase = {""};
    append_scalar(&phrase, value);
    for (size_t i = 0; i < json_array_size(value); i++) {
        phrase_append(&phrase, "%s", i ? ", " : "");
        append_scalar(&phrase, json_array_get(value, i));
    }
    return phrase;
}

struct phrase phrase_object(const char *kind, const json_t *object) {
    if (strcmp(kind, "window") == 0)
        return phrase_format("window");
    struct phrase phrase = phrase_format("%s %lld", kind, field_integer(object, "name"));
    if (*field_or_empty(object, "label"))
        phrase_append(&phrase, " “%s”", field_or_empty(object, "label"));
    return phrase;
}

struct phrase phrase_image(const json_t *image) {
    struct phrase phrase =
        phrase_format("%lld × %lld", field_integer(image, "width"), field_integer(image, "height"));
    if (field_integer(image, "layers") > 1)
        phrase_append(&phrase, " × %lld", field_integer(image, "layers"));
    if (*field_or_empty(image, "format"))
        phrase_append(&phrase, "  %s", field_or_empty(image, "format"));
    if (field_integer(image, "samples") > 1)
        phrase_append(&phrase, ", %lld samples", field_integer(image, "samples"));
    return phrase;
}

int texture_used_level(const json_t *texture) {
    return (int)field_integer(texture, json_object_get(texture, "bound_level") ? "bound_level"
                                                                               : "first_level");
}
