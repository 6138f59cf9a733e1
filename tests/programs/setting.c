#include "setting.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char **words;

void settings_init(char **arguments) {
    words = arguments;
}

static const char *find(const char *name) {
    size_t length = strlen(name);
    for (char **word = words; word && *word; word++) {
        if (strncmp(*word, name, length) == 0 && (*word)[length] == '=')
            return *word + length + 1;
    }
    return NULL;
}

bool setting_is(const char *name, const char *value) {
    const char *found = find(name);
    return found && strcmp(found, value) == 0;
}

int setting_number(const char *name, int fallback) {
    const char *found = find(name);
    return found ? (int)strtol(found, NULL, 10) : fallback;
}

void require(bool is_fine, const char *what) {
    if (!is_fine) {
        fprintf(stderr, "%s failed\n", what);
        exit(99);
    }
}
