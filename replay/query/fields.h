/* Reads the fields of requests and answers. One that is missing gives 0, NULL or false. */
#pragma once
#include <jansson.h>
#include <stdbool.h>

static inline json_int_t field_integer(const json_t *object, const char *field) {
    return json_integer_value(json_object_get(object, field));
}

static inline const char *field_text(const json_t *object, const char *field) {
    return json_string_value(json_object_get(object, field));
}

static inline bool field_is_true(const json_t *object, const char *field) {
    return json_is_true(json_object_get(object, field));
}

/* Loops `item` over an array field. */
#define FOR_EACH(item, object, field)                                                              \
    for (size_t item##_index = 0;                                                                  \
         ((item) = json_array_get(json_object_get(object, field), item##_index)); item##_index++)
