#include "core/base/nearest.h"
#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#define MAX_LENGTH (sizeof(struct name) - 1)

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

static bool is_same(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* How many letters must be added, dropped, changed or swapped with their neighbour. */
static size_t count_slips(const char *a, size_t a_length, const char *b, size_t b_length) {
    size_t slips[MAX_LENGTH + 1][MAX_LENGTH + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            slips[i][j] = !i || !j ? i + j
                                   : least(least(slips[i - 1][j], slips[i][j - 1]) + 1,
                                           slips[i - 1][j - 1] + !is_same(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && is_same(a[i - 1], b[j - 2]) && is_same(a[i - 2], b[j - 1]))
                slips[i][j] = least(slips[i][j], slips[i - 2][j - 2] + 1);
        }
    }
    return slips[a_length][b_length];
}

struct name nearest_name(const char *word, const char *names) {
    struct name nearest = {""};
    size_t word_length = strnlen(word, MAX_LENGTH), fewest = MAX_LENGTH;
    for (; *(names += strspn(names, " ")); names += strcspn(names, " ")) {
        size_t length = least(strcspn(names, " "), MAX_LENGTH), shared = least(length, word_length),
               slips = count_slips(word, word_length, names, length);
        bool is_shortened = shared >= 3 && strncasecmp(word, names, shared) == 0;
        if (slips < fewest && (slips <= (word_length + 1) / 3 || is_shortened)) {
            fewest = slips;
            snprintf(nearest.text, sizeof nearest.text, "%.*s", (int)length, names);
        }
    }
    return nearest;
}
