/* A value of any piece of state, which can be compared and shown. */
#pragma once
#include "core/api/call.h"
#include "core/base/bytes.h"
#include <jansson.h>

/* Forms besides those of a call's arguments. */
enum {
    FORM_TRUTH = VALUE_BYTES + 1, /* true or false, where VALUE_BOOL is GL_TRUE or GL_FALSE */
    FORM_MASK,
};

struct atom {
    int form;
    const struct enum_group *group;
    union value value;
};

/* A text, one atom or a list. Zeroed, it stands for no value. */
struct datum {
    const char *text;
    bool is_list;
    int count;
    struct atom atoms[16];
};

struct atom atom_of_argument(const struct arg_info *arg, union value value);
/* One component of a uniform or an attribute, whose `base` is a float, an integer or a bool. */
struct atom atom_of_component(enum value_type base, uint32_t bits);

static inline struct datum datum_of(int form, int64_t number) {
    return (struct datum){.count = 1, .atoms = {{form, .value.i = number}}};
}

static inline struct datum datum_of_atom(struct atom atom) {
    return (struct datum){.count = 1, .atoms = {atom}};
}

static inline bool datum_exists(const struct datum *datum) {
    return datum->text || datum->is_list || datum->count;
}

struct datum datum_of_components(enum value_type base, const uint32_t *bits, int count);
/* The same for components of 64 bits. */
struct atom atom_of_wide(enum value_type base, uint64_t bits);
struct datum datum_of_wide(enum value_type base, const void *bits, int count);
/* Makes it a list, if it is none yet. Atoms that do not fit are dropped. */
void datum_append(struct datum *list, struct atom atom);
bool datum_equal(const struct datum *a, const struct datum *b);
/* NULL for no value. */
json_t *datum_describe(const struct datum *datum);

/* Keeps formatted text until texts_finish. Without memory it gives "", and `texts` has failed. */
const char *texts_keep(struct bytes *texts, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void texts_finish(struct bytes *texts);
