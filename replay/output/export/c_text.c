#include "replay/output/export/c_text.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_WORDS_LENGTH 48
#define MAX_COMMENT_LENGTH 600

void c_put(struct bytes *out, const char *source) {
    bytes_append(out, source, strlen(source));
}

/* Octal, since a hexadecimal escape would swallow the digits after it. */
static void put_byte(struct bytes *out, char byte, bool must_escape) {
    if (must_escape || (unsigned char)byte < ' ' || (unsigned char)byte > '~')
        text_append(out, "\\%03o", (unsigned char)byte);
    else
        bytes_append(out, &byte, 1);
}

void c_string(struct bytes *out, const char *text, size_t size, const char *indent) {
    static const char plain[] = "\n\r\t\"\\?", escaped[] = "nrt\"\\?";
    c_put(out, "\"");
    for (size_t i = 0; i < size; i++) {
        const char *special = text[i] ? strchr(plain, text[i]) : NULL;
        /* Two question marks would begin a trigraph. */
        if (special && (text[i] != '?' || (i && text[i - 1] == '?')))
            bytes_append(out, (char[]){'\\', escaped[special - plain]}, 2);
        else
            put_byte(out, text[i], false);
        if (indent && text[i] == '\n' && i + 1 < size)
            text_append(out, "\"\n%s\"", indent);
    }
    c_put(out, "\"");
}

void c_comment_text(struct bytes *out, const char *text) {
    size_t i = 0;
    for (; text[i] && i < MAX_COMMENT_LENGTH; i++) {
        const char pair[] = {i ? text[i - 1] : '*', text[i], '\0'};
        put_byte(out, text[i],
                 strcmp(pair, "*/") == 0 || strcmp(pair, "/*") == 0 || strcmp(pair, "??") == 0);
    }
    c_put(out, text[i] ? "..." : "");
}

void c_words(struct bytes *out, const char *text) {
    size_t end = out->size + MAX_WORDS_LENGTH;
    for (bool is_new_word = true; *text && out->size < end; text++) {
        bool is_kept =
            (*text >= '0' && *text <= '9') || ((*text | 0x20) >= 'a' && (*text | 0x20) <= 'z');
        if (is_kept && is_new_word)
            c_put(out, "_");
        bytes_append(out, text, is_kept);
        is_new_word = !is_kept;
    }
}

void c_float(struct bytes *out, float value) {
    char text[32];
    if (isinf(value)) {
        c_put(out, value < 0 ? "-INFINITY" : "INFINITY");
        return;
    }
    for (int digits = 6; digits <= 9; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if (strtof(text, NULL) == value)
            break;
    }
    c_put(out, text);
    c_put(out, strpbrk(text, ".e") ? "f" : strcmp(text, "-0") == 0 ? ".0f" : "");
}

void c_double(struct bytes *out, double value) {
    char text[32];
    if (isinf(value) || value == 0) {
        c_float(out, (float)value);
        return;
    }
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if (strtod(text, NULL) == value)
            break;
    }
    c_put(out, text);
    /* As an integer it could be too wide to convert without a warning. */
    c_put(out, !strpbrk(text, ".e") && fabs(value) > INT32_MAX ? ".0" : "");
}

const char *c_number_type(const struct arg_info *arg) {
    static const char *const integers[][2] = {[1] = {"GLbyte", "GLubyte"},
                                              [2] = {"GLshort", "GLushort"},
                                              [4] = {"GLint", "GLuint"},
                                              [8] = {"GLint64", "GLuint64"}};
    static const char *const others[VALUE_BYTES + 1] = {
        [VALUE_VOID] = "void",          [VALUE_ENUM] = "GLenum",   [VALUE_BITS] = "GLbitfield",
        [VALUE_BOOL] = "GLboolean",     [VALUE_FLOAT] = "GLfloat", [VALUE_DOUBLE] = "GLdouble",
        [VALUE_HANDLE] = "const void *"};
    return others[arg->type] ? others[arg->type]
                             : integers[arg->element_size]
                                       [arg->type == VALUE_UINT || arg->type == VALUE_BLOCK_INDEX];
}
