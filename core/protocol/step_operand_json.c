/* Between operands and the leaves of a log. */
#include "core/protocol/step_operand.h"
#include "core/protocol/step_values.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

void operand_load(const json_t *leaf, struct operand *result) {
    operand_init(result, field_or_empty(leaf, "type"));
    for (int i = 0; i < result->rows * result->columns; i++) {
        const json_t *value = json_array_get(json_object_get(leaf, "values"), (size_t)i);
        result->values[i] =
            result->base == OPERAND_FLOAT ? (float)step_number(value) : step_number(value);
        result->unknown |= (unsigned)(!value || json_is_null(value)) << i;
    }
}

/* With the fewest digits that give the same float. */
static json_t *describe_component(const struct operand *operand, int index) {
    double value = operand->values[index];
    char text[32];
    if (operand->unknown >> index & 1)
        return json_null();
    if (!isfinite(value))
        return json_string(isnan(value) ? "nan" : value < 0 ? "-inf" : "inf");
    if (operand->base < OPERAND_FLOAT)
        return operand->base ? json_integer((json_int_t)value) : json_boolean(value != 0);
    for (int digits = 6; operand->base == OPERAND_FLOAT && digits <= 9; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if (strtof(text, NULL) == (float)value)
            return json_real(strtod(text, NULL));
    }
    return json_real(value);
}

json_t *operand_describe(const struct operand *operand, const char *name) {
    json_t *values = json_array();
    char type[8];
    operand_spell_type(operand, type);
    for (int i = 0; i < operand->rows * operand->columns; i++)
        json_array_append_new(values, describe_component(operand, i));
    return json_pack("{s:s,s:s,s:o}", "name", name, "type", type, "values", values);
}
