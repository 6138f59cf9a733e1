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

static const char *take_number(const char **at, uint32_t *number) {
    skip_spaces(at);
    if (!isdigit((unsigned char)**at))
        return "expected a frame number";
    char *end;
    unsigned long long value = strtoull(*at, &end, 10);
    if (value > MAX_FRAME)
        return "frame numbers go up to 2000000000";
    *number = (uint32_t)value;
    *at = end;
    skip_spaces(at);
    return NULL;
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

const char *frame_list_parse(const char *text, struct frame_list *list) {
    const char *at = text;
    list->count = 0;
    do {
        uint32_t first = 0, last = 0;
        if (list->count && at[0] == '0' && strspn(at, "0123456789") == 3)
            return "a comma separates frames, so write large numbers without one";
        const char *problem = take_number(&at, &first);
        last = first;
        if (!problem && take(&at, dashes))
            problem = take_number(&at, &last);
        if (problem)
            return problem;
        if (last < first)
            return "a range must name its first frame first";
        if (list->count == FRAME_LIST_MAX_RANGES)
            return TOO_MANY;
        list->ranges[list->count].first = first;
        list->ranges[list->count++].last = last;
        take(&at, commas);
        skip_spaces(&at);
    } while (*at);
    merge(list);
    return NULL;
}

const char *frame_list_add(const char *text, struct frame_list *list) {
    struct frame_list more;
    const char *problem = frame_list_parse(text, &more);
    if (problem)
        return problem;
    if (list->count + more.count > FRAME_LIST_MAX_RANGES)
        return TOO_MANY;
    memcpy(list->ranges + list->count, more.ranges, more.count * sizeof more.ranges[0]);
    list->count += more.count;
    merge(list);
    return NULL;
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
