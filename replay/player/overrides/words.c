/* Reads names and values as people type them. */
#include "core/protocol/edit_names.h"
#include "enum_groups.h"
#include "replay/player/overrides/setting.h"
#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#define SEPARATORS " \t\r\n,;()[]{}\""

/* As in "0,5 0,25", which would otherwise pass for four numbers. */
static bool has_decimal_commas(const char *text) {
    int commas = 0, gaps = 0;
    for (const char *at = text; *at; at++) {
        size_t length = strspn(at + 1, SEPARATORS);
        if (isdigit((unsigned char)*at) && length && at[1 + length])
            ++*(length == 1 && at[1] == ',' ? &commas : &gaps);
    }
    return gaps && commas == gaps + 1 && !strchr(text, '.') && !strpbrk(text, "([");
}

bool setting_split(struct setting *setting, int count, int period, struct words *words) {
    const char *at = setting->override->value, *name = setting->override->name;
    int given = 0;
    if (has_decimal_commas(at))
        return error_set(&setting->error, "write decimals with a point, as in 0.5; not '%s'.", at);
    for (size_t length; *(at += strspn(at, SEPARATORS)); at += length) {
        length = strcspn(at, SEPARATORS);
        /* The type in front of a constructor. */
        if (at[length] == '(' && isalpha((unsigned char)*at))
            continue;
        if (length >= sizeof words->items[0])
            return error_set(&setting->error, "'%.20s...' is too long for a value.", at);
        if (given < SETTING_MAX_WORDS)
            snprintf(words->items[given], sizeof words->items[0], "%.*s", (int)length, at);
        given++;
    }
    if (given != count && given != period)
        return error_set(&setting->error, "%s takes %d value%s, and '%s' has %d.%s", name, count,
                         count == 1 ? "" : "s", setting->override->value, given,
                         given == 2 * count ? " Write decimals with a point." : "");
    for (words->count = given; words->count < count; words->count++)
        memcpy(words->items[words->count], words->items[words->count - given],
               sizeof words->items[0]);
    return true;
}

bool setting_is_named(const char *typed, size_t length, const char *name) {
    return name && strncasecmp(typed, name, length) == 0 &&
           (!name[length] || word_is_among(name + length, "_EXT _OES _NV _KHR _ARB"));
}

size_t setting_split_index(const char *name, long *index) {
    const char *bracket = strrchr(name, '[');
    char *end = NULL;
    *index = bracket && isdigit((unsigned char)bracket[1]) ? strtol(bracket + 1, &end, 10) : -1;
    if (end && strcmp(end, "]") == 0 && *index <= INT32_MAX)
        return (size_t)(bracket - name);
    *index = -1;
    return strlen(name);
}

/* A name with a vendor's ending may be another value than the same name without. */
static bool find_enum(const struct enum_group *group, const char *word, union value *value) {
    size_t length = strlen(word);
    bool is_found = false;
    for (size_t i = 0; group && i < 2 * group->count; i++) {
        const struct enum_name *each = &group->names[i / 2];
        const char *name = (i % 2 ? each->name : each->desktop_name) + strlen("GL_");
        if (setting_is_named(word, length, name) && (!is_found || !name[length])) {
            value->u = each->value;
            is_found = true;
        }
    }
    return is_found;
}

static bool parse_truth(const char *word, union value *value) {
    static const char *const words[] = {"false", "true", "off", "on", "no", "yes", "0", "1"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        value->u = i % 2;
        if (strcasecmp(word, words[i]) == 0)
            return true;
    }
    return false;
}

static bool parse_integer(const char *word, bool is_signed, bool is_wide, union value *value) {
    char *end;
    int base = strpbrk(word, "xX") ? 16 : 10;
    errno = 0;
    if (is_signed)
        value->i = strtoll(word, &end, base);
    else
        value->u = strtoull(word, &end, base);
    bool fits = is_wide || (is_signed ? value->i == (int32_t)value->i : value->u <= UINT32_MAX);
    end += *end == '.' ? 1 + strspn(end + 1, "0") : *end == 'u' || *end == 'U';
    return end != word && !*end && !errno && fits && (is_signed || *word != '-');
}

static bool parse_real(const char *word, enum value_type type, union value *value) {
    char *end;
    value->u = 0;
    if (type == VALUE_FLOAT)
        value->f = strtof(word, &end);
    else
        value->d = strtod(word, &end);
    return end != word && (!*end || word_is_among(end, "f F lf LF"));
}

static bool parse_enum(struct setting *setting, const char *word, const char *bare,
                       const struct enum_group *group, union value *value) {
    const char *name = setting->override->name, *choices = edit_choices(name);
    /* 0 and 1 have many names, so they are not among those of all enums. */
    value->u = strcasecmp(bare, "one") == 0;
    return value->u || strcasecmp(bare, "zero") == 0 || strcasecmp(bare, "none") == 0 ||
           find_enum(group, bare, value) || parse_truth(bare, value) ||
           parse_integer(word, false, false, value) || find_enum(&enum_group_gl, bare, value) ||
           error_set(&setting->error, "'%s' is no value of %s%s%s.", word, name,
                     *choices ? ". Try one of " : "", choices);
}

bool setting_parse(struct setting *setting, const char *word, enum value_type type,
                   const struct enum_group *group, bool is_wide, union value *value) {
    const char *bare = word + (override_is_state(word) ? strlen("GL_") : 0), *wanted;
    if (type == VALUE_BOOL) {
        wanted = parse_truth(bare, value) ? NULL : "true or false";
    } else if (type == VALUE_FLOAT || type == VALUE_DOUBLE) {
        wanted = parse_real(word, type, value) ? NULL : "a number";
    } else if (type == VALUE_ENUM || type == VALUE_MAYBE_ENUM) {
        return parse_enum(setting, word, bare, group, value);
    } else if (type == VALUE_INT) {
        wanted = parse_integer(word, true, is_wide, value) ? NULL : "a whole number that fits";
    } else {
        wanted =
            parse_integer(word, false, is_wide, value) || find_enum(&enum_group_gl, bare, value)
                ? NULL
                : "a whole number, 0 or more, that fits";
    }
    return !wanted || error_set(&setting->error, "%s takes %s, not '%s'.", setting->override->name,
                                wanted, word);
}
