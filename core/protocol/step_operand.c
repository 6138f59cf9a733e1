#include "core/protocol/step_operand.h"
#include "core/base/text.h"
#include <math.h>
#include <stdio.h>

static const char *const scalars[] = {"bool", "int", "uint", "float", "double"};
static const char *const prefixes[] = {"b", "i", "u", "", "d"};

void operand_spell_type(const struct operand *operand, char name[8]) {
    const char *prefix = prefixes[operand->base];
    char rows = (char)('0' + operand->rows), columns = (char)('0' + operand->columns);
    if (operand->columns > 1)
        snprintf(name, 8, rows == columns ? "%.1smat%c" : "%.1smat%cx%c", prefix, columns, rows);
    else if (operand->rows > 1)
        snprintf(name, 8, "%.1svec%c", prefix, rows);
    else
        snprintf(name, 8, "%s", scalars[operand->base]);
}

bool operand_init(struct operand *operand, const char *type) {
    size_t length = strlen(type);
    const char *matrix = strstr(type, "mat");
    char name[8];
    *operand = (struct operand){.rows = length ? type[length - 1] - '0' : 1,
                                .columns = matrix ? matrix[3] - '0' : 1};
    operand->rows = operand->rows >= 2 && operand->rows <= 4 ? operand->rows : 1;
    for (; operand->columns >= 1 && operand->columns <= 4; operand->base++) {
        operand_spell_type(operand, name);
        if (strcmp(name, type) == 0)
            return true;
        if (operand->base == OPERAND_DOUBLE)
            break;
    }
    *operand = (struct operand){.rows = 1, .columns = 1};
    return false;
}

static int size_of(const struct operand *operand) {
    return operand->rows * operand->columns;
}

static uint32_t bits_of(double value) {
    return fabs(value) < 0x1p62 ? (uint32_t)(int64_t)value : 0;
}

/* Gives each value the range and the precision of the operand's type. */
static void settle(struct operand *operand) {
    for (double *value = operand->values; value < operand->values + size_of(operand); value++)
        *value = operand->base == OPERAND_BOOL    ? *value != 0
                 : operand->base == OPERAND_INT   ? (double)(int32_t)bits_of(*value)
                 : operand->base == OPERAND_UINT  ? (double)bits_of(*value)
                 : operand->base == OPERAND_FLOAT ? (double)(float)*value
                                                  : *value;
}

/* A scalar stands for every component. */
static double component(const struct operand *operand, int index) {
    return operand->values[size_of(operand) > 1 ? index : 0];
}

/* The type that they make together, with no values. Any unknown component makes all unknown. */
static bool combine(const struct operand *operands, int count, struct operand *result,
                    struct error *error) {
    *result = (struct operand){.rows = 1, .columns = 1};
    for (const struct operand *each = operands; each < operands + count; each++) {
        result->base = each->base > result->base ? each->base : result->base;
        result->unknown |= each->unknown ? ~0u : 0;
        if (size_of(each) == 1)
            continue;
        if (size_of(result) > 1 && (each->rows != result->rows || each->columns != result->columns))
            return error_set(error, "its vectors or matrices are of different sizes");
        result->rows = each->rows;
        result->columns = each->columns;
    }
    return true;
}

bool operand_apply_unary(struct operand *operand, char sign, struct error *error) {
    if (sign == '~' && operand->base >= OPERAND_FLOAT)
        return error_set(error, "~ takes whole numbers");
    for (double *value = operand->values; value < operand->values + size_of(operand); value++)
        *value = sign == '-'   ? -*value
                 : sign == '!' ? *value == 0
                 : sign == '~' ? ~bits_of(*value)
                               : *value;
    operand->base = sign == '!' ? OPERAND_BOOL : operand->base;
    settle(operand);
    return true;
}

static double apply_to_bits(const char *sign, double a, double b) {
    uint32_t left = bits_of(a), right = bits_of(b);
    switch (*sign) {
    case '*':
        return left * right;
    case '/':
        return b != 0 ? trunc(a / b) : 0;
    case '%':
        return b != 0 ? fmod(a, b) : 0;
    case '<':
        return left << (right & 31);
    case '>':
        return floor(a / (1u << (right & 31)));
    default:
        return *sign == '&' ? left & right : *sign == '|' ? left | right : left ^ right;
    }
}

static double apply_to_numbers(const char *sign, double a, double b, bool is_whole) {
    if (word_is_among(sign, "< <= > >= == !="))
        return *sign == '!' ? a != b
                            : (*sign == '<' && a < b) || (*sign == '>' && a > b) ||
                                  (sign[1] == '=' && a == b);
    if (word_is_among(sign, "&& || ^^"))
        return *sign == '&'   ? a != 0 && b != 0
               : *sign == '|' ? a != 0 || b != 0
                              : (a != 0) != (b != 0);
    if (*sign == '+' || *sign == '-')
        return *sign == '+' ? a + b : a - b;
    return is_whole ? apply_to_bits(sign, a, b) : *sign == '*' ? a * b : a / b;
}

/* A vector on the left is a row. */
static bool multiply(struct operand *left, const struct operand *right, struct error *error) {
    bool is_row = left->columns == 1;
    int rows = is_row ? 1 : left->rows, inner = is_row ? left->rows : left->columns;
    struct operand result = {left->base > right->base ? left->base : right->base,
                             is_row ? right->columns : rows, is_row ? 1 : right->columns,
                             .unknown = left->unknown || right->unknown ? ~0u : 0};
    if (inner != right->rows)
        return error_set(error, "its vectors or matrices are of different sizes");
    for (int i = 0; i < rows * right->columns; i++) {
        for (int k = 0; k < inner; k++)
            result.values[i] +=
                left->values[k * rows + i % rows] * right->values[i / rows * inner + k];
    }
    *left = result;
    settle(left);
    return true;
}

bool operand_apply(struct operand *left, const char *sign, const struct operand *right,
                   struct error *error) {
    struct operand both[] = {*left, *right}, result;
    if (*sign == '*' && left->rows > 1 && right->rows > 1 && left->columns + right->columns > 2)
        return multiply(left, right, error);
    if (!combine(both, 2, &result, error))
        return false;
    bool is_whole = result.base < OPERAND_FLOAT, is_any = false, is_all = true;
    if (!is_whole && word_is_among(sign, "% << >> & | ^"))
        return error_set(error, "%s takes whole numbers", sign);
    if (word_is_among(sign, "<< >>") && left->base != OPERAND_BOOL)
        result.base = left->base;
    /* So that 0.1 is the float that a variable would hold, and -1 beside a uint is the highest. */
    for (int i = 0; i < 2; i++) {
        both[i].base = result.base;
        settle(&both[i]);
    }
    for (int i = 0; i < size_of(&result); i++) {
        result.values[i] =
            apply_to_numbers(sign, component(&both[0], i), component(&both[1], i), is_whole);
        /* GLSL leaves that undefined. */
        if (is_whole && word_is_among(sign, "/ %") && component(&both[1], i) == 0)
            result.unknown |= 1u << i;
        is_any |= result.values[i] != 0;
        is_all &= result.values[i] != 0;
    }
    if (word_is_among(sign, "== !="))
        result =
            (struct operand){OPERAND_BOOL, 1, 1, {*sign == '=' ? is_all : is_any}, result.unknown};
    if (word_is_among(sign, "< <= > >= && || ^^"))
        result.base = OPERAND_BOOL;
    *left = result;
    settle(left);
    return true;
}

static bool construct(struct operand *result, const struct operand *arguments, int count,
                      struct error *error) {
    int filled = 0;
    if (result->columns > 1)
        return error_set(error, "a watch cannot make a matrix");
    for (const struct operand *each = arguments; each < arguments + count; each++) {
        int size = count == 1 && size_of(each) == 1 ? result->rows : size_of(each);
        for (int i = 0; i < size && filled < result->rows; i++, filled++) {
            result->values[filled] = component(each, i);
            result->unknown |= (each->unknown >> (size_of(each) > 1 ? i : 0) & 1) << filled;
        }
    }
    return filled == result->rows || error_set(error, "a constructor in it has too few components");
}

static double is_nan(double x) {
    return isnan(x) != 0;
}

static double is_infinite(double x) {
    return isinf(x) != 0;
}

static double fraction(double x) {
    return x - floor(x);
}

static double modulo(double x, double y) {
    return x - y * floor(x / y);
}

/* These work on each component by itself. */
static const struct function {
    const char *name;
    double (*of_one)(double), (*of_two)(double, double);
    int base; /* of the result, unless that is a number and the arguments' is higher; or -1 */
} functions[] = {
    {"abs", fabs, NULL, -1},
    {"min", NULL, fmin, -1},
    {"max", NULL, fmax, -1},
    {"floor", floor, NULL, -1},
    {"ceil", ceil, NULL, -1},
    {"fract", fraction, NULL, -1},
    {"mod", NULL, modulo, -1},
    {"sqrt", sqrt, NULL, OPERAND_FLOAT},
    {"pow", NULL, pow, OPERAND_FLOAT},
    {"exp", exp, NULL, OPERAND_FLOAT},
    {"log", log, NULL, OPERAND_FLOAT},
    {"sin", sin, NULL, OPERAND_FLOAT},
    {"cos", cos, NULL, OPERAND_FLOAT},
    {"isnan", is_nan, NULL, OPERAND_BOOL},
    {"isinf", is_infinite, NULL, OPERAND_BOOL},
};

/* Those that take all of a vector's components together. False if it is none of them. */
static bool reduce(const char *name, const struct operand *arguments, int count,
                   struct operand *result) {
    bool is_test = word_is_among(name, "any all"), is_dot = strcmp(name, "dot") == 0;
    double sum = 0;
    int size = size_of(result), nonzero = 0;
    if (!word_is_among(name, count == 1   ? "any all length normalize"
                             : count == 2 ? "dot distance"
                                          : ""))
        return false;
    for (int i = 0; i < size; i++) {
        double a = component(&arguments[0], i), b = count > 1 ? component(&arguments[1], i) : 0;
        sum += is_dot ? a * b : (a - b) * (a - b);
        nonzero += a != 0;
    }
    for (int i = 0; i < size; i++)
        result->values[i] = *name == 'n' ? component(arguments, i) / sqrt(sum)
                            : is_test    ? nonzero >= (name[1] == 'n' ? 1 : size)
                            : is_dot     ? sum
                                         : sqrt(sum);
    result->base = is_test                        ? OPERAND_BOOL
                   : result->base < OPERAND_FLOAT ? OPERAND_FLOAT
                                                  : result->base;
    if (*name != 'n')
        result->rows = result->columns = 1;
    return true;
}

static bool call_function(const char *name, const struct operand *arguments, int count,
                          struct operand *result, struct error *error) {
    if (!combine(arguments, count, result, error))
        return false;
    for (const struct function *each = functions; each < functions + COUNT_OF(functions); each++) {
        if (strcmp(each->name, name) != 0 || count != (each->of_one ? 1 : 2))
            continue;
        for (int i = 0; i < size_of(result); i++)
            result->values[i] = each->of_one ? each->of_one(component(arguments, i))
                                             : each->of_two(component(&arguments[0], i),
                                                            component(&arguments[1], i));
        if (each->base == OPERAND_BOOL || each->base > (int)result->base)
            result->base = (enum operand_base)each->base;
        return true;
    }
    return reduce(name, arguments, count, result) ||
           error_set(error, "a watch has no function %s with %d argument%s", name, count,
                     count > 1 ? "s" : "");
}

bool operand_call(const char *function, struct operand *arguments, int count, struct error *error) {
    struct operand result;
    if (operand_init(&result, function)
            ? !construct(&result, arguments, count, error)
            : !call_function(function, arguments, count, &result, error))
        return false;
    settle(&result);
    *arguments = result;
    return true;
}
