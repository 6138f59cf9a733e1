/* Builds an entry of "inputs" or "outputs", with the message that every view shows for it. */
#pragma once
#include <jansson.h>

void words_append(json_t *entry, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Sets "a" and "b", and appends them to the message. Takes both references; NULL is "none". */
void words_add_values(json_t *entry, json_t *a, json_t *b);
/* The same for a new entry. */
json_t *words_for_values(json_t *a, json_t *b);
/* Returns the entry, which may be NULL. */
json_t *words_name(json_t *entry, const char *kind, const char *name);
