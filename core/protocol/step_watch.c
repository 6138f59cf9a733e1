#include "core/protocol/step_watch.h"
#include "core/protocol/step_operand.h"
#include "core/protocol/step_values.h"
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#define MAX_NESTING 64
#define MAX_WORD 1025

struct watch {
    const struct step_log *log;
    struct step_place place;
    const char *at;
    int depth;
    struct error *error;
    /* Of the variable that the whole expression begins with. */
    struct bytes path;
    unsigned components;
    bool is_aggregate; /* the expression is that, and it is an array or a struct */
};

static bool take(struct watch *watch, const char *text) {
    watch->at += strspn(watch->at, " \t\r\n");
    bool is_next = strncmp(watch->at, text, strlen(text)) == 0;
    watch->at += is_next ? strlen(text) : 0;
    return is_next;
}

static bool expect(struct watch *watch, const char *text) {
    return take(watch, text) || error_set(watch->error, "it lacks a %s", text);
}

static bool take_word(struct watch *watch, char word[MAX_WORD]) {
    size_t length = 0;
    take(watch, "");
    while (length + 1 < MAX_WORD && (isalpha((unsigned char)*watch->at) || *watch->at == '_' ||
                                     (length && isdigit((unsigned char)*watch->at))))
        word[length++] = *watch->at++;
    word[length] = '\0';
    return length ||
           error_set(watch->error, *watch->at ? "it makes no sense at %.20s" : "it ends too soon",
                     watch->at);
}

static bool read_expression(struct watch *watch, struct operand *result);

static bool read_index(struct watch *watch, long long *index) {
    struct operand value = {0};
    if (!read_expression(watch, &value) || !expect(watch, "]"))
        return false;
    if (value.rows > 1 || value.base >= OPERAND_FLOAT || value.unknown)
        return error_set(watch->error, "an index in it is no known whole number");
    *index = (long long)value.values[0];
    return true;
}

/* `origins` follows which of the leaf's components each one is. */
static bool read_selections(struct watch *watch, struct operand *value, int origins[16]) {
    static const char sets[] = "xyzwrgbastpq";
    for (char letters[MAX_WORD];;) {
        struct operand whole = *value;
        int picks[4], count = 0, from[16];
        long long index = 0;
        if (take(watch, "[")) {
            if (!read_index(watch, &index))
                return false;
            if (index < 0 || index >= (whole.columns > 1 ? whole.columns : whole.rows))
                return error_set(watch->error, "index %lld is out of range", index);
            for (int size = whole.columns > 1 ? whole.rows : 1; count < size; count++)
                picks[count] = (int)index * size + count;
        } else if (!take(watch, ".")) {
            return true;
        } else if (!take_word(watch, letters)) {
            return false;
        }
        for (const char *at = count ? "" : letters; *at; at++) {
            const char *found = strchr(sets, *at);
            if (!found || count == 4 || whole.columns > 1 || (found - sets) % 4 >= whole.rows)
                return error_set(watch->error, "there is no .%s there", letters);
            picks[count++] = (int)(found - sets) % 4;
        }
        *value = (struct operand){whole.base, count, .columns = 1};
        memcpy(from, origins, sizeof from);
        for (int i = 0; i < count; i++) {
            value->values[i] = whole.values[picks[i]];
            value->unknown |= (whole.unknown >> picks[i] & 1) << i;
            origins[i] = from[picks[i]];
        }
    }
}

/* Takes members and indices until they name a leaf. */
static bool read_variable(struct watch *watch, struct bytes *path, struct operand *result) {
    int64_t variable = step_find_variable(watch->log, watch->place, text_of(path));
    const struct step_history *history;
    char member[MAX_WORD];
    long long index = 0;
    if (variable < 0)
        return error_set(watch->error, "the log has no %s in scope there", text_of(path));
    while (
        !(history = step_history_find(watch->log, watch->place, (size_t)variable, text_of(path)))) {
        if (take(watch, "[")) {
            if (!read_index(watch, &index))
                return false;
            text_append(path, "[%lld]", index);
        } else if (take(watch, ".")) {
            if (!take_word(watch, member))
                return false;
            text_append(path, ".%s", member);
        } else {
            watch->is_aggregate = path == &watch->path && !*watch->at;
            break;
        }
    }
    const struct step_version *version = step_history_at(history, watch->place.now);
    if (version)
        operand_load(version->leaf, result);
    return version || error_set(watch->error, "the log has no value for %s there", text_of(path));
}

static bool read_call(struct watch *watch, const char *function, struct operand *result) {
    struct operand arguments[4];
    int count = 0;
    do {
        if (!read_expression(watch, &arguments[count++]))
            return false;
    } while (count < 4 && take(watch, ","));
    if (!expect(watch, ")") || !operand_call(function, arguments, count, watch->error))
        return false;
    *result = *arguments;
    return true;
}

static bool read_number(struct watch *watch, struct operand *result) {
    const char *start = watch->at;
    char *end;
    *result = (struct operand){OPERAND_INT, 1, 1, {(double)strtoll(start, &end, 0)}, 0};
    size_t whole = strspn(start, "0123456789");
    if (start[whole] && strchr(".eE", start[whole])) {
        const char *fraction = start + whole + (start[whole] == '.');
        size_t digits = strspn(fraction, "0123456789");
        long exponent = 0;
        end = (char *)fraction + digits;
        if (*end == 'e' || *end == 'E')
            exponent = strtol(end + 1, &end, 10);
        /* With no point in it, the text reads the same in every locale. */
        char text[128];
        snprintf(text, sizeof text, "0%.*s%.*se%ld", (int)(whole < 40 ? whole : 40), start,
                 (int)(digits < 40 ? digits : 40), fraction,
                 (exponent < -999 ? -999 : exponent) - (long)(digits < 40 ? digits : 40));
        *result = (struct operand){*end == 'l' || *end == 'L' ? OPERAND_DOUBLE : OPERAND_FLOAT,
                                   1,
                                   1,
                                   {strtod(text, NULL)},
                                   0};
    }
    result->base = *end == 'u' || *end == 'U' ? OPERAND_UINT : result->base;
    watch->at = end + strspn(end, "uUfFlL");
    return true;
}

static bool read_primary(struct watch *watch, struct operand *result) {
    char word[MAX_WORD];
    struct bytes own = {0}, *path = watch->depth == 2 && !watch->path.size ? &watch->path : &own;
    if (take(watch, "("))
        return read_expression(watch, result) && expect(watch, ")");
    if (isdigit((unsigned char)watch->at[*watch->at == '.']))
        return read_number(watch, result);
    if (!take_word(watch, word))
        return false;
    if (take(watch, "("))
        return read_call(watch, word, result);
    *result = (struct operand){OPERAND_BOOL, 1, 1, {*word == 't'}, 0};
    if (word_is_among(word, "true false"))
        return true;
    text_append(path, "%s", word);
    bool is_read = read_variable(watch, path, result);
    bytes_finish(&own);
    return is_read;
}

static bool read_unary(struct watch *watch, struct operand *result) {
    int origins[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    bool is_read;
    take(watch, "");
    char sign = *watch->at;
    if (++watch->depth > MAX_NESTING)
        return error_set(watch->error, "it is nested too deeply");
    if (sign && strchr("+-!~", sign)) {
        watch->at++;
        is_read = read_unary(watch, result) && operand_apply_unary(result, sign, watch->error);
    } else {
        is_read = read_primary(watch, result) && read_selections(watch, result, origins);
    }
    for (int i = 0; is_read && watch->depth == 2 && i < result->rows * result->columns; i++)
        watch->components |= 1u << origins[i];
    watch->depth--;
    return is_read;
}

/* The longer signs first. More binds tighter. */
static const struct sign {
    const char *text;
    int level;
} signs[] = {{"||", 1}, {"^^", 2}, {"&&", 3}, {"==", 7}, {"!=", 7}, {"<=", 8}, {">=", 8},
             {"<<", 9}, {">>", 9}, {"|", 4},  {"^", 5},  {"&", 6},  {"<", 8},  {">", 8},
             {"+", 10}, {"-", 10}, {"*", 11}, {"/", 11}, {"%", 11}};

static const struct sign *take_sign(struct watch *watch, int lowest) {
    const char *before = watch->at;
    for (const struct sign *each = signs; each < signs + COUNT_OF(signs); each++) {
        if (!take(watch, each->text))
            continue;
        watch->at = each->level >= lowest ? watch->at : before;
        return each->level >= lowest ? each : NULL;
    }
    return NULL;
}

/* As in GLSL, what follows a false && or a true || is not worked out. */
static bool skip_decided(struct watch *watch, const struct sign *sign, const struct operand *left) {
    bool is_and = strcmp(sign->text, "&&") == 0;
    if ((!is_and && strcmp(sign->text, "||") != 0) || left->base != OPERAND_BOOL || left->unknown ||
        left->rows > 1 || (left->values[0] != 0) == is_and)
        return false;
    for (int depth = 0; *watch->at; watch->at++) {
        if (!depth && (strchr("?:,)]", *watch->at) || strncmp(watch->at, "||", 2) == 0 ||
                       (is_and && strncmp(watch->at, "^^", 2) == 0)))
            break;
        depth += (strchr("([", *watch->at) != NULL) - (strchr(")]", *watch->at) != NULL);
    }
    return true;
}

static bool read_binary(struct watch *watch, int lowest, struct operand *result) {
    struct operand right = {0};
    bool is_read = read_unary(watch, result);
    for (const struct sign *sign; is_read && (sign = take_sign(watch, lowest));)
        is_read = skip_decided(watch, sign, result) ||
                  (read_binary(watch, sign->level + 1, &right) &&
                   operand_apply(result, sign->text, &right, watch->error));
    return is_read;
}

static bool read_expression(struct watch *watch, struct operand *result) {
    struct operand yes = {0}, no = {0};
    *result = (struct operand){0};
    if (++watch->depth > MAX_NESTING)
        return error_set(watch->error, "it is nested too deeply");
    bool is_read = read_binary(watch, 1, result);
    if (is_read && take(watch, "?") &&
        (is_read =
             read_expression(watch, &yes) && expect(watch, ":") && read_expression(watch, &no))) {
        unsigned unknown = result->unknown ? ~0u : 0;
        *result = result->values[0] != 0 ? yes : no;
        result->unknown |= unknown;
    }
    watch->depth--;
    return is_read;
}

json_t *step_watch(const struct step_log *log, struct step_place place, const char *expression,
                   struct error *error) {
    struct error why = {""};
    struct watch watch = {log, place, expression, .error = &why};
    struct operand value;
    json_t *result = NULL;
    if (read_expression(&watch, &value) && take(&watch, "") &&
        (!*watch.at || error_set(&why, "it makes no sense at %.20s", watch.at)))
        result = operand_describe(&value, expression);
    json_t *leaves = watch.is_aggregate ? step_leaves(log, place, text_of(&watch.path)) : NULL;
    if (json_array_size(leaves))
        result = json_pack("{s:s,s:O}", "name", text_of(&watch.path), "leaves", leaves);
    if (!result)
        error_set(error, "cannot work out %.200s: %s.", expression, why.text);
    json_decref(leaves);
    bytes_finish(&watch.path);
    return result;
}

unsigned step_watch_path(const struct step_log *log, struct step_place place,
                         const char *expression, struct bytes *path) {
    struct watch watch = {log, place, expression, .error = NULL};
    struct operand value;
    bool is_leaf = read_expression(&watch, &value);
    text_append(path, "%s", text_of(&watch.path));
    bytes_finish(&watch.path);
    return is_leaf ? watch.components : ~0u;
}
