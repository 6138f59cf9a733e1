/* The values that a watch computes with, and GLSL's operators and functions on them. */
#pragma once
#include "core/base/error.h"
#include <jansson.h>

struct operand {
    /* Each converts to those after it. */
    enum operand_base {
        OPERAND_BOOL,
        OPERAND_INT,
        OPERAND_UINT,
        OPERAND_FLOAT,
        OPERAND_DOUBLE
    } base;
    int rows, columns;
    double values[16]; /* by column */
    unsigned unknown;  /* a bit for each of them */
};

/* Goes by a type's name, such as "ivec2". False if it names none. */
bool operand_init(struct operand *operand, const char *type);
void operand_spell_type(const struct operand *operand, char name[8]);

void operand_load(const json_t *leaf, struct operand *result);
/* A new leaf. */
json_t *operand_describe(const struct operand *operand, const char *name);

/* These leave their result in the first operand. `sign` is as in GLSL. */
bool operand_apply_unary(struct operand *operand, char sign, struct error *error);
bool operand_apply(struct operand *left, const char *sign, const struct operand *right,
                   struct error *error);
/* Calls a constructor or a built-in function with at least one argument. */
bool operand_call(const char *function, struct operand *arguments, int count, struct error *error);
