/* The words for types, and the layouts that people type. */
#include "core/gl/vertex_input.h"
#include "replay/analysis/mesh/layout.h"
#include <ctype.h>

#define MAX_TYPED_FIELDS 256
#define MAX_STRIDE (1 << 30)
#define SEPARATORS ",;\r\n"

/* A longer word comes before one that it starts with. */
static const struct scalar {
    const char *word, *vector;
    GLenum format;
} scalars[] = {
    {"int2_10_10_10", NULL, GL_INT_2_10_10_10_REV},
    {"uint2_10_10_10", NULL, GL_UNSIGNED_INT_2_10_10_10_REV},
    {"float", "vec", GL_FLOAT},
    {"double", "dvec", GL_DOUBLE},
    {"int", "ivec", GL_INT},
    {"uint", "uvec", GL_UNSIGNED_INT},
    {"bool", "bvec", GL_BOOL},
    {"half", NULL, GL_HALF_FLOAT},
    {"fixed", NULL, GL_FIXED},
    {"short", NULL, GL_SHORT},
    {"ushort", NULL, GL_UNSIGNED_SHORT},
    {"byte", NULL, GL_BYTE},
    {"ubyte", NULL, GL_UNSIGNED_BYTE},
    {"hex", NULL, GL_UNSIGNED_BYTE},
};

static bool is_packed(GLenum format) {
    return format == GL_INT_2_10_10_10_REV || format == GL_UNSIGNED_INT_2_10_10_10_REV;
}

int64_t layout_field_size(const struct buffer_field *field) {
    struct vertex_attribute format = {.size = field->step ? 1 : field->components,
                                      .type = field->format};
    return (field->components - 1) * field->step + (int64_t)vertex_attribute_size(&format);
}

bool layout_add_field(struct buffer_layout *layout, const struct buffer_field *field) {
    layout->is_cut |= ARRAY_COUNT(struct buffer_field, layout->fields) == LAYOUT_MAX_FIELDS;
    if (!layout->is_cut)
        bytes_append(&layout->fields, field, sizeof *field);
    return !layout->is_cut && !layout->fields.failed;
}

void layout_name_type(struct buffer_field *field) {
    const struct scalar *scalar = scalars;
    while (scalar < scalars + COUNT_OF(scalars) - 1 &&
           (field->is_hex || scalar->format != field->format))
        scalar++;
    bool is_counted = field->components > 1 && !is_packed(field->format);
    snprintf(field->type, sizeof field->type, "%s%.*s%s",
             is_counted && scalar->vector && !field->is_normalized ? scalar->vector : scalar->word,
             is_counted, &"01234"[field->components], field -> is_normalized ? "n" : "");
}

static const char *after_prefix(const char *word, const char *prefix) {
    return prefix && strncasecmp(word, prefix, strlen(prefix)) == 0 ? word + strlen(prefix) : NULL;
}

static bool is_side(char digit) {
    return digit >= '2' && digit <= '4';
}

/* Gives the count of a matrix's columns, 1 for any other type, and 0 for a word that is none. */
static int parse_type(const char *word, struct buffer_field *field) {
    const char *rest = after_prefix(word, "mat");
    if (rest && is_side(rest[0]) &&
        (!rest[1] || (tolower(rest[1]) == 'x' && is_side(rest[2]) && !rest[3]))) {
        *field =
            (struct buffer_field){.format = GL_FLOAT, .components = rest[rest[1] ? 2 : 0] - '0'};
        return rest[0] - '0';
    }
    for (const struct scalar *scalar = scalars; scalar < scalars + COUNT_OF(scalars); scalar++) {
        GLenum format = scalar->format;
        if (!(rest = after_prefix(word, scalar->word)) &&
            !(rest = after_prefix(word, scalar->vector)))
            continue;
        *field = (struct buffer_field){.format = format,
                                       .components = is_packed(format) ? 4 : 1,
                                       .is_hex = strcmp(scalar->word, "hex") == 0};
        if (!is_packed(format) && (*rest == '1' || is_side(*rest)))
            field->components = *rest++ - '0';
        field->is_normalized = tolower(*rest) == 'n' && !field->is_hex && format != GL_FLOAT &&
                               format != GL_DOUBLE && format != GL_HALF_FLOAT &&
                               format != GL_FIXED && format != GL_BOOL;
        return !rest[field->is_normalized];
    }
    return 0;
}

/* TYPE [NAME] [[COUNT]], or skip BYTES. Moves `at` past it. */
static bool parse_item(struct workspace *workspace, const char *item, int64_t *at,
                       struct buffer_layout *layout) {
    char word[32] = "", name[100] = "", digits[10] = "";
    int used = 0, more = 0;
    struct buffer_field field;
    sscanf(item, " %31[^[ \t] %n", word, &used);
    if (strcasecmp(word, "skip") == 0) {
        sscanf(item + used, "%9[0-9] %n", digits, &more);
        *at += strtol(digits, NULL, 10);
        return (more && !item[used + more]) ||
               query_fail(workspace, "'%.80s' needs a count of bytes, as in: skip 4.", item);
    }
    int columns = parse_type(word, &field);
    if (!columns)
        return query_fail(
            workspace,
            "'%s' is no type, and no layout that the draw gives this buffer. Types are "
            "hex, float, half, fixed, int, uint, short, ushort, byte, ubyte and GLSL's, "
            "as in: vec3 position, half2 uv, ubyte4n color, skip 4.",
            word);
    sscanf(item + used, "%99[^[ \t] %n", name, &more);
    used += more;
    more = 0;
    sscanf(item + used, "[ %9[0-9] ] %n", digits, &more);
    long count = more ? strtol(digits, NULL, 10) : 1;
    if (item[used + more] || !count)
        return query_fail(workspace,
                          "'%.80s' is not a type and a name. Put commas between fields, "
                          "as in: vec3 position, float weights[2].",
                          item);
    layout_name_type(&field);
    if (count * columns > MAX_TYPED_FIELDS - (long)ARRAY_COUNT(struct buffer_field, layout->fields))
        return query_fail(workspace, "a layout has at most %d fields.", MAX_TYPED_FIELDS);
    for (int i = 0; i < count * columns; i++) {
        snprintf(field.name, sizeof field.name, count * columns > 1 ? "%s[%d]" : "%s",
                 *name ? name : word, i);
        field.offset = *at;
        *at += layout_field_size(&field);
        layout_add_field(layout, &field);
    }
    return true;
}

bool layout_parse(struct workspace *workspace, const char *text, int64_t offset, int64_t stride,
                  struct buffer_layout *layout) {
    int64_t at = offset;
    if (strncmp(text, "\xef\xbb\xbf", 3) == 0)
        text += 3;
    while (*(text += strspn(text, SEPARATORS " \t"))) {
        char item[256];
        size_t length = strcspn(text, SEPARATORS);
        snprintf(item, sizeof item, "%.*s", (int)length, text);
        if (!parse_item(workspace, item, &at, layout))
            return false;
        text += length;
    }
    if (!layout->fields.size)
        return query_fail(workspace, "the layout has no fields. Try: vec3 position, vec2 uv.");
    if ((stride = stride ? stride : at - offset) > MAX_STRIDE)
        return query_fail(workspace, "a row has at most 1 GiB.");
    EACH_OF (struct buffer_field, field, layout->fields) {
        field->stride = stride;
    }
    return true;
}
