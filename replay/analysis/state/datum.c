#include "replay/analysis/state/datum.h"
#include "replay/query/describe.h"
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

struct atom atom_of_argument(const struct arg_info *arg, union value value) {
    return (struct atom){arg->type, arg->group, value};
}

struct atom atom_of_component(enum value_type base, uint32_t bits) {
    if (base == VALUE_BOOL)
        return (struct atom){FORM_TRUTH, .value.u = bits != 0};
    return (struct atom){base == VALUE_FLOAT ? VALUE_FLOAT : VALUE_INT,
                         .value.i = base == VALUE_INT ? (int32_t)bits : (int64_t)bits};
}

struct datum datum_of_components(enum value_type base, const uint32_t *bits, int count) {
    struct datum list = {.is_list = true};
    for (int i = 0; i < count; i++)
        datum_append(&list, atom_of_component(base, bits[i]));
    return list;
}

struct atom atom_of_wide(enum value_type base, uint64_t bits) {
    return (struct atom){base, .value.u = bits};
}

struct datum datum_of_wide(enum value_type base, const void *bits, int count) {
    struct datum list = {.is_list = true};
    for (int i = 0; i < count; i++)
        datum_append(&list, atom_of_wide(base, ((const uint64_t *)bits)[i]));
    return list;
}

void datum_append(struct datum *list, struct atom atom) {
    list->is_list = true;
    if (list->count < (int)COUNT_OF(list->atoms))
        list->atoms[list->count++] = atom;
}

static bool atoms_equal(const struct atom *a, const struct atom *b) {
    if (a->form != b->form)
        return false;
    return a->form == VALUE_FLOAT
               ? a->value.f == b->value.f || (isnan(a->value.f) && isnan(b->value.f))
               : a->value.u == b->value.u;
}

bool datum_equal(const struct datum *a, const struct datum *b) {
    if (a->text || b->text)
        return a->text && b->text && strcmp(a->text, b->text) == 0;
    bool is_equal = a->is_list == b->is_list && a->count == b->count;
    for (int i = 0; is_equal && i < a->count; i++)
        is_equal = atoms_equal(&a->atoms[i], &b->atoms[i]);
    return is_equal;
}

static json_t *describe_atom(const struct atom *atom) {
    if (atom->form == FORM_TRUTH)
        return json_boolean(atom->value.u);
    if (atom->form == FORM_MASK)
        return json_sprintf("0x%x", (GLuint)atom->value.u);
    return describe_value(
        NULL, &(struct arg_info){.type = (uint8_t)atom->form, .group = atom->group}, atom->value);
}

json_t *datum_describe(const struct datum *datum) {
    if (!datum->is_list)
        return datum->text    ? describe_text(datum->text)
               : datum->count ? describe_atom(datum->atoms)
                              : NULL;
    json_t *list = json_array();
    for (int i = 0; i < datum->count; i++)
        json_array_append_new(list, describe_atom(&datum->atoms[i]));
    return list;
}

const char *texts_keep(struct bytes *texts, const char *format, ...) {
    char *text, **place;
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&text, format, arguments) < 0)
        text = NULL;
    va_end(arguments);
    if (text && (place = bytes_extend(texts, sizeof text)))
        return *place = text;
    free(text);
    texts->failed = true;
    return "";
}

void texts_finish(struct bytes *texts) {
    EACH_OF (char *, text, *texts)
        free(*text);
    bytes_finish(texts);
}
