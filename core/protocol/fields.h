/* Reads the fields of requests and answers. One that is missing gives 0, NULL or false. */
#pragma once
#include <jansson.h>
#include <stdbool.h>
#include <string.h>

static inline json_int_t field_integer(const json_t *object, const char *field) {
    return json_integer_value(json_object_get(object, field));
}

/* An integer or a real. */
static inline double field_number(const json_t *object, const char *field) {
    return json_number_value(json_object_get(object, field));
}

static inline const char *field_text(const json_t *object, const char *field) {
    return json_string_value(json_object_get(object, field));
}

static inline const char *field_or_empty(const json_t *object, const char *field) {
    const char *text = field_text(object, field);
    return text ? text : "";
}

static inline bool field_is(const json_t *object, const char *field, const char *text) {
    return strcmp(field_or_empty(object, field), text) == 0;
}

static inline bool field_is_true(const json_t *object, const char *field) {
    return json_is_true(json_object_get(object, field));
}

/* Loops `item` over an array field. */
#define FOR_EACH(item, object, field)                                                              \
    for (size_t item##_index = 0;                                                                  \
         ((item) = json_array_get(json_object_get(object, field), item##_index)); item##_index++)
