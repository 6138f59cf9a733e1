#include "replay/cli/options.h"
#include "core/base/frame_list.h"
#include "core/base/message.h"
#include "core/base/text.h"
#include <errno.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

static json_t *parse_number(const char *flag, const char *text) {
    char *end;
    const char *digits = text + strspn(text, " \t");
    errno = 0;
    long long number = strtoll(digits, &end, strncasecmp(digits, "0x", 2) == 0 ? 16 : 10);
    if (!errno && end != digits && !end[strspn(end, " \t\r\n")] && number >= 0)
        return json_integer(number);
    message("%s takes a whole number, 0 or more, not '%s'.", flag, text);
    return NULL;
}

/* The shell makes two words of a pair that is typed with a space, as in --at 10, 20. */
static const char *join_pair(const char *text, char ***words, char *pair, size_t size) {
    const char *next = (*words)[1];
    const char *after_number = text + strcspn(text, "0123456789");
    after_number += strspn(after_number, "0123456789");
    if (!next || strpbrk(after_number, "0123456789") || !strpbrk(next, "0123456789") ||
        next[strspn(next, "0123456789,yY=)")])
        return text;
    snprintf(pair, size, "%s %s", text, *++*words);
    return pair;
}

/* The same for a list of numbers, as in --frames 100, 102. */
static json_t *join_list(const char *text, char ***words) {
    json_t *list = json_string_nocheck(text);
    while (list && (*words)[1] && frame_list_continues(json_string_value(list), (*words)[1])) {
        json_t *longer = json_sprintf("%s%s", json_string_value(list), *++*words);
        json_decref(list);
        list = longer;
    }
    if (!list)
        message("cannot use '%.80s' as a list of numbers.", text);
    return list;
}

/* The same for objects, as in --keep texture 3, buffer 5. The capture's name may follow them. */
static json_t *join_objects(const char *text, char ***words) {
    struct bytes joined = {0};
    text_append(&joined, "%s", text);
    for (const char *next; (next = (*words)[1]) && strncmp(next, "--", 2) != 0 &&
                           !strpbrk(next, "./") && access(next, F_OK) != 0;)
        text_append(&joined, " %s", *++*words);
    json_t *list = json_string_nocheck(text_of(&joined));
    bytes_finish(&joined);
    return list;
}

/* Takes the next word only if it is one of the choices, which read "[first|second]". */
static json_t *take_choice(const struct option_row *option, const char *given, char ***words) {
    const char *word = given ? given : (*words)[1];
    for (const char *choice = option->value + 1; word && *choice;) {
        size_t length = strcspn(choice, "|]");
        if (strlen(word) == length && strncasecmp(word, choice, length) == 0) {
            *words += !given;
            return json_stringn(choice, length);
        }
        choice += length + 1;
    }
    if (!given)
        return json_stringn(option->value + 1, strcspn(option->value + 1, "|]"));
    message("%s takes one of %s, not '%s'.", option->flag, option->value, given);
    return NULL;
}

bool options_take(const struct command *command, char ***words, json_t *request) {
    const char *word = **words;
    size_t length = strcspn(word, "=");
    const struct option_row *option = command->options;
    while (option->flag &&
           (strlen(option->flag) != length || strncmp(option->flag, word, length) != 0))
        option++;
    if (!option->flag || (!option->value && word[length])) {
        message("%s has no option %s; see jgfx %s --help.", command->name, word, command->name);
        return false;
    }
    if (option->value && *option->value == '[')
        return json_object_set_new(
                   request, option->field,
                   take_choice(option, word[length] ? word + length + 1 : NULL, words)) == 0;
    const char *text = !option->value ? "" : word[length] ? word + length + 1 : *++*words;
    bool is_next_option = text && !word[length] && strncmp(text, "--", 2) == 0;
    if (!text || is_next_option || (option->value && !*text)) {
        message("%s needs a value; see jgfx %s --help.", option->flag, command->name);
        return false;
    }
    if (option->value &&
        (strcmp(option->value, "LIST") == 0 || strcmp(option->value, "X,Y,W,H") == 0))
        return json_object_set_new(request, option->field, join_list(text, words)) == 0;
    char pair[128];
    if (option->value && strcmp(option->value, "X,Y") == 0)
        text = join_pair(text, words, pair, sizeof pair);
    /* Paths are bytes, and need not be UTF-8. */
    json_t *value = !option->value                            ? json_true()
                    : strcmp(option->value, "N") == 0         ? parse_number(option->flag, text)
                    : strcmp(option->value, "OBJECT...") == 0 ? join_objects(text, words)
                                                              : json_string_nocheck(text);
    if (!option->value || !strstr(option->value, "..."))
        return json_object_set_new(request, option->field, value) == 0;
    if (!json_object_get(request, option->field))
        json_object_set_new(request, option->field, json_array());
    return json_array_append_new(json_object_get(request, option->field), value) == 0;
}
