/* Finds the words in a text that look like paths. */
#include "replay/output/rewrite/redaction.h"
#include <ctype.h>

static bool is_in_path(char letter) {
    return isalnum((unsigned char)letter) || letter & 0x80 ||
           (letter && strchr("/._-+~@%", letter));
}

/* A name such as "scene/shadow/pass" is no path. */
static bool is_path(const char *word, size_t length) {
    size_t slashes = 0;
    for (size_t i = 0; i + 1 < length; i++)
        slashes += word[i] == '/' && word[i + 1] != '/';
    return (slashes >= 2 && strchr("/~", *word)) ||
           (slashes && memchr(word, '.', length - 1) && isalpha((unsigned char)word[length - 1]));
}

/* Its path is the name of a string that GL holds, which the shader needs to compile. */
static size_t include_length(const char *text, size_t size) {
    size_t at = 1;
    if (*text != '#')
        return 0;
    while (at < size && isblank((unsigned char)text[at]))
        at++;
    if (size - at < strlen("include") || memcmp(text + at, "include", strlen("include")) != 0)
        return 0;
    for (int marks = 0; at < size && marks < 2 && text[at] != '\n'; at++)
        marks += text[at] == '"' || text[at] == '<' || text[at] == '>';
    return at;
}

/* In a shader a slash divides, so there only comments and quotes are searched. */
uint64_t paths_hide(char *text, size_t size, bool is_shader) {
    uint64_t count = 0;
    char until = '\0'; /* what ends the comment or the quotes */
    for (size_t at = 0; at < size;) {
        if (is_shader && !until) {
            bool is_comment = text[at] == '/' && (text[at + 1] == '/' || text[at + 1] == '*');
            until = (char)(is_comment        ? (text[at + 1] == '/' ? '\n' : '*')
                           : text[at] == '"' ? '\n'
                                             : '\0');
            size_t include = include_length(text + at, size - at);
            at += include ? include : is_comment ? 2 : 1;
            continue;
        }
        size_t length = 0;
        while (at + length < size && is_in_path(text[at + length]))
            length++;
        if (is_path(text + at, length)) {
            memset(text + at, 'x', length);
            count++;
        }
        if (!length && text[at] == until && (until != '*' || text[at + 1] == '/'))
            until = '\0';
        at += length ? length : 1;
    }
    return count;
}
