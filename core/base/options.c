#include "core/base/options.h"
#include "core/base/frame_list.h"
#include "core/base/text.h"
#include <errno.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

#define BLANKS " \t\r\n"
#define DIGITS "0123456789"
#define HELP_COLUMN 22

struct unit {
    const char *name;
    double size;
};

static const struct unit times[] = {{"s", 1},       {"sec", 1},   {"second", 1},
                                    {"seconds", 1}, {"ms", 1e-3}, {"m", 60},
                                    {"min", 60},    {"h", 3600},  {0}};
static const struct unit sizes[] = {{"b", 1},
                                    {"k", 0x1p10},
                                    {"kib", 0x1p10},
                                    {"kb", 1e3},
                                    {"m", 0x1p20},
                                    {"mib", 0x1p20},
                                    {"mb", 1e6},
                                    {"g", 0x1p30},
                                    {"gib", 0x1p30},
                                    {"gb", 1e9},
                                    {0}};

/* The shell makes two words of a pair that is typed with a space, as in --at 10, 20. */
/* Whether a list of up to `most` numbers has room for those in the next word. */
static bool continues_numbers(const char *text, const char *next, int most) {
    for (; most && (text = strpbrk(text, DIGITS)); most--)
        text += strspn(text, DIGITS);
    return most && strpbrk(next, DIGITS) && !next[strspn(next, DIGITS ",yYzZ=)")];
}

static bool continues_pair(const char *text, const char *next) {
    return continues_numbers(text, next, 2);
}

static bool continues_triple(const char *text, const char *next) {
    return continues_numbers(text, next, 3);
}

/* As in --keep texture 3, buffer 5. The capture's name may follow them. */
static bool continues_objects(const char *text, const char *next) {
    (void)text;
    return strncmp(next, "--", 2) != 0 && !strpbrk(next, "./") && access(next, F_OK) != 0;
}

/* As in --ignore masked_clear, shared_unit. */
static bool continues_words(const char *text, const char *next) {
    return (text[strlen(text) - 1] == ',' || *next == ',') && continues_objects(text, next);
}

static const struct value_type {
    const char *name;
    bool is_whole;
    const struct unit *units;
    double plain_unit; /* 0 unless it is an amount */
    bool (*continues)(const char *text, const char *next);
    const char *glue;
} types[] = {
    {"N", .is_whole = true},
    {"PID", .is_whole = true},
    {"SECONDS", .units = times, .plain_unit = 1},
    {"MS", .units = times, .plain_unit = 1e-3},
    {"SIZE", .units = sizes, .plain_unit = 1},
    {"FACTOR", .plain_unit = 1},
    {"LIST", .continues = frame_list_continues, .glue = ""},
    {"DRAWS...", .continues = frame_list_continues, .glue = ""},
    {"CALL...", .continues = frame_list_continues, .glue = ""},
    {"X,Y,W,H", .continues = frame_list_continues, .glue = ""},
    {"X,Y", .continues = continues_pair, .glue = " "},
    {"X,Y,Z", .continues = continues_triple, .glue = " "},
    {"OBJECT...", .continues = continues_objects, .glue = " "},
    {"CODE...", .continues = continues_words, .glue = " "},
    {0},
};

static bool read_whole(const struct option *option, struct option_value *value,
                       struct error *error) {
    char *end;
    const char *digits = value->text + strspn(value->text, BLANKS);
    errno = 0;
    value->whole = strtoll(digits, &end, strncasecmp(digits, "0x", 2) == 0 ? 16 : 10);
    value->is_whole = !errno && end != digits && !end[strspn(end, BLANKS)] &&
                      (double)value->whole >= option->least &&
                      (!option->most || (double)value->whole <= option->most);
    if (value->is_whole)
        return true;
    return option->most ? error_set(error, "%s takes a whole number from %.0f to %.0f, not '%s'.",
                                    option->row.flag, option->least, option->most, value->text)
                        : error_set(error, "%s takes a whole number, %.0f or more, not '%s'.",
                                    option->row.flag, option->least, value->text);
}

/* 0 if the text is none of the units. */
static double size_of_unit(const char *text, const struct value_type *type) {
    text += strspn(text, BLANKS);
    size_t length = strcspn(text, BLANKS);
    if (text[length + strspn(text + length, BLANKS)])
        return 0;
    for (const struct unit *unit = type->units; length && unit && unit->name; unit++) {
        if (strlen(unit->name) == length && strncasecmp(text, unit->name, length) == 0)
            return unit->size;
    }
    return length ? 0 : type->plain_unit;
}

static bool read_amount(const struct option *option, const struct value_type *type,
                        struct option_value *value, struct error *error) {
    char number[64];
    const char *start = value->text + strspn(value->text, BLANKS);
    size_t whole = strspn(start, DIGITS);
    bool has_point = start[whole] == '.' || start[whole] == ',';
    size_t decimals = has_point ? strspn(start + whole + 1, DIGITS) : 0;
    if (start[whole] == ',' && decimals == 3 && whole && *start != '0')
        return error_set(error,
                         "the comma in %s '%s' may mark thousands or decimals. Leave it out, or "
                         "write a point.",
                         option->row.flag, value->text);
    snprintf(number, sizeof number, "%.*s.%.*s", (int)whole, start, (int)decimals,
             start + whole + has_point);
    double unit = size_of_unit(start + whole + has_point + decimals, type);
    value->amount = strtod(number, NULL) * unit;
    return (whole + decimals && unit > 0 && value->amount >= option->least &&
            value->amount <= option->most) ||
           error_set(error, "%s takes %s, not '%s'.", option->row.flag, option->wants, value->text);
}

/* Takes the next word only if it is one of the choices. */
static bool read_choice(const struct option_row *row, char ***words, struct option_value *value,
                        struct error *error) {
    const char *word = value->text ? value->text : (*words)[1], *chosen = NULL;
    for (const char *choice = row->value + 1; word && *choice && !chosen;) {
        size_t length = strcspn(choice, "|]");
        if (strlen(word) == length && strncasecmp(word, choice, length) == 0)
            chosen = choice;
        choice += length + 1;
    }
    if (value->text && !chosen)
        return error_set(error, "%s takes one of %s, not '%s'.", row->flag, row->value, word);
    *words += chosen && !value->text;
    chosen = chosen ? chosen : row->value + 1;
    text_append(&value->storage, "%.*s", (int)strcspn(chosen, "|]"), chosen);
    value->text = text_of(&value->storage);
    return true;
}

bool option_read(const struct option *option, char ***words, const char *program,
                 struct option_value *value, struct error *error) {
    const struct option_row *row = &option->row;
    const char *equals = strchr(**words, '='), *next = (*words)[1];
    *value = (struct option_value){.text = equals ? equals + 1 : NULL};
    if (!row->value)
        return true;
    bool is_optional = strncmp(row->value, "[=", 2) == 0;
    if (*row->value == '[' && !is_optional)
        return read_choice(row, words, value, error);
    if (!equals && next && (is_optional ? option->is_value(next) : strncmp(next, "--", 2) != 0))
        value->text = *++*words;
    if (is_optional)
        return true;
    if (!value->text || !*value->text)
        return error_set(error, "%s needs a value; see %s --help.", row->flag, program);
    const struct value_type *type = types;
    while (type->name && strcmp(type->name, row->value) != 0)
        type++;
    if (type->continues) {
        text_append(&value->storage, "%s", value->text);
        while ((*words)[1] && type->continues(text_of(&value->storage), (*words)[1]))
            text_append(&value->storage, "%s%s", type->glue, *++*words);
        value->text = text_of(&value->storage);
    }
    return type->is_whole ? read_whole(option, value, error)
                          : !type->plain_unit || read_amount(option, type, value, error);
}

bool option_take(const struct option *option, char ***words, const char *program, void *data,
                 struct error *error) {
    struct option_value value;
    bool is_fine = option_read(option, words, program, &value, error) &&
                   (!option->take || option->take(data, value.text, error));
    if (option->is_given)
        *option->is_given = true;
    if (option->text)
        *option->text = value.text;
    if (option->whole)
        *option->whole = (uint32_t)value.whole;
    if (option->amount)
        *option->amount = value.amount;
    bytes_finish(&value.storage);
    return is_fine;
}

static bool starts_flag(const struct option_row *row, const char *word) {
    size_t length = strcspn(word, "=");
    return strncmp(row->flag, word, length) == 0 && (row->value || !word[length]);
}

bool option_is_named(const struct option_row *row, const char *word) {
    return strlen(row->flag) == strcspn(word, "=") && starts_flag(row, word);
}

const struct option *option_find(const struct option *options, const char *word) {
    while (options->row.flag && !option_is_named(&options->row, word))
        options++;
    return options->row.flag ? options : NULL;
}

const struct option *option_find_shortened(const struct option *options, const char *word) {
    const struct option *found = NULL;
    for (; options->row.flag; options++) {
        if (!starts_flag(&options->row, word))
            continue;
        if (found)
            return NULL;
        found = options;
    }
    return found;
}

void option_print_help(const struct option_row *row, FILE *out) {
    bool has_space = row->value && strncmp(row->value, "[=", 2) != 0;
    int width =
        fprintf(out, "  %s%s%s", row->flag, has_space ? " " : "", row->value ? row->value : "");
    if (width >= HELP_COLUMN) {
        fputc('\n', out);
        width = 0;
    }
    fprintf(out, "%*s%s\n", HELP_COLUMN - width, "", row->help);
}
