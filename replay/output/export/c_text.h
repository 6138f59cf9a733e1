/* Values and users' text as C source, in printable ASCII. */
#pragma once
#include "core/api/call.h"
#include "core/base/bytes.h"
#include "core/base/text.h"

void c_put(struct bytes *out, const char *source);
/* A string literal. With an `indent`, each line of the text gets one of its own. */
void c_string(struct bytes *out, const char *text, size_t size, const char *indent);
/* Text that can stand inside a comment. */
void c_comment_text(struct bytes *out, const char *text);
/* Appends to an identifier the letters and digits of the text's start, with _ between words. */
void c_words(struct bytes *out, const char *text);
/* A constant that reads back as the same number, which must not be a NaN. */
void c_float(struct bytes *out, float value);
void c_double(struct bytes *out, double value);
/* GL's name for the type of a scalar, or of an array's elements. */
const char *c_number_type(const struct arg_info *arg);
