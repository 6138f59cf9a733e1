#include "core/base/frame_list.h"
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_FRAME 2000000000
#define TOO_MANY "a list holds at most 256 frames or ranges"

/* Each list ends with NULL. The non-ASCII ones come with text pasted from documents and chats. */
static const char *const spaces[] = {" ", "\t", "\r", "\n", "\u00a0", "\u3000", "\ufeff", NULL};
static const char *const commas[] = {",", ";", "\uff0c", "\u3001", NULL};
static const char *const dashes[] = {"...",    "..",     "-",      "\u2010", "\u2011",
                                     "\u2013", "\u2014", "\u2212", "\u2026", "~",
                                     "\uff5e", ":",      NULL};

static bool take(const char **at, const char *const *tokens) {
    for (; *tokens; tokens++) {
        if (strncmp(*at, *tokens, strlen(*tokens)) == 0) {
            *at += strlen(*tokens);
            return true;
        }
    }
    return false;
}

static void skip_spaces(const char **at) {
    while (take(at, spaces)) {
    }
}

static bool take_number(const char **at, uint32_t *number, struct error *error) {
    skip_spaces(at);
    if (!isdigit((unsigned char)**at))
        return error_set(error, "expected a frame number");
    char *end;
    unsigned long long value = strtoull(*at, &end, 10);
    if (value > MAX_FRAME)
        return error_set(error, "frame numbers go up to 2000000000");
    *number = (uint32_t)value;
    *at = end;
    skip_spaces(at);
    return true;
}

bool frame_list_take_range(const char **at, uint32_t *first, uint32_t *last, struct error *error) {
    if (!take_number(at, first, error))
        return false;
    *last = *first;
    if (take(at, dashes) && !take_number(at, last, error))
        return false;
    take(at, commas);
    skip_spaces(at);
    return *first <= *last || error_set(error, "a range must name its first frame first");
}

/* Nobody writes a number of its own as 050, so these are the thousands of the one before. */
static bool starts_thousands(const char *at) {
    return at[0] == '0' && strspn(at, "0123456789") == 3;
}

bool frame_list_check_commas(const char *flag, const char *text, struct error *error) {
    for (const char *at = text; (at = strpbrk(at, "0123456789"));) {
        at += strspn(at, "0123456789");
        skip_spaces(&at);
        take(&at, commas);
        skip_spaces(&at);
        if (starts_thousands(at))
            return error_set(error,
                             "cannot use %s '%.80s': a comma separates numbers, so write large "
                             "numbers without one.",
                             flag, text);
    }
    return true;
}

static int compare_first(const void *a, const void *b) {
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

static void merge(struct frame_list *list) {
    uint32_t kept = 0;
    qsort(list->ranges, list->count, sizeof list->ranges[0], compare_first);
    for (uint32_t i = 1; i < list->count; i++) {
        if (list->ranges[i].first > list->ranges[kept].last + 1)
            list->ranges[++kept] = list->ranges[i];
        else if (list->ranges[i].last > list->ranges[kept].last)
            list->ranges[kept].last = list->ranges[i].last;
    }
    list->count = kept + 1;
}

static bool parse(const char *at, struct frame_list *list, struct error *error) {
    list->count = 0;
    do {
        uint32_t first = 0, last = 0;
        if (list->count && starts_thousands(at))
            return error_set(error, "a comma separates frames, so write large numbers without one");
        if (!frame_list_take_range(&at, &first, &last, error))
            return false;
        if (list->count == FRAME_LIST_MAX_RANGES)
            return error_set(error, TOO_MANY);
        list->ranges[list->count].first = first;
        list->ranges[list->count++].last = last;
    } while (*at);
    merge(list);
    return true;
}

bool frame_list_add(const char *text, struct frame_list *list, struct error *error) {
    struct frame_list more;
    struct error cause = {TOO_MANY};
    if (!parse(text, &more, &cause) || list->count + more.count > FRAME_LIST_MAX_RANGES)
        return error_set(error, "cannot use --frames '%.80s': %s. Examples: 100-102, or 5,100-102.",
                         text, cause.text);
    memcpy(list->ranges + list->count, more.ranges, more.count * sizeof more.ranges[0]);
    list->count += more.count;
    merge(list);
    return true;
}

bool frame_list_continues(const char *text, const char *next) {
    size_t length = strlen(text);
    if (length && !isdigit((unsigned char)text[length - 1]))
        return isdigit((unsigned char)*next);
    if (take(&next, commas))
        return !*next || isdigit((unsigned char)*next);
    return take(&next, dashes) && !*next;
}

void frame_list_format(const struct frame_list *list, char separator, char *text, size_t size) {
    size_t used = 0;
    text[0] = '\0';
    for (uint32_t i = 0; i < list->count && used + 32 < size; i++) {
        if (i)
            text[used++] = separator;
        used += (size_t)sprintf(text + used, "%u", list->ranges[i].first);
        if (list->ranges[i].last != list->ranges[i].first)
            used += (size_t)sprintf(text + used, "-%u", list->ranges[i].last);
    }
}
