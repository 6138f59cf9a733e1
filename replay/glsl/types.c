/* The words that name types and qualify them. */
#include "replay/glsl/syntax.h"

static bool is_side(char letter) {
    return letter >= '2' && letter <= '4';
}

static bool is_opaque(const char *word) {
    static const char shapes[] = "2D 3D Cube 2DArray CubeArray Buffer 2DMS 2DMSArray 2DShadow "
                                 "CubeShadow 2DArrayShadow CubeArrayShadow 1D 1DArray 1DShadow "
                                 "1DArrayShadow 2DRect 2DRectShadow";
    return (strncmp(word, "sampler", 7) == 0 && word_is_among(word + 7, shapes)) ||
           (strncmp(word, "image", 5) == 0 && word_is_among(word + 5, shapes));
}

static const char *const scalars[] = {"bool", "int", "uint", "float", "double"};
static const char *const prefixes[] = {"b", "i", "u", "", "d"};

struct type type_named(const char *word) {
    uint8_t base = TYPE_FLOAT;
    for (uint8_t each = TYPE_BOOL; word[0] && each <= TYPE_DOUBLE; each++)
        base = word[0] == *prefixes[each - TYPE_BOOL] ? each : base;
    const char *rest = word + (base != TYPE_FLOAT);
    if (strcmp(word, scalars[base - TYPE_BOOL]) == 0)
        return (struct type){base, 1, .columns = 1};
    if (strncmp(rest, "vec", 3) == 0 && is_side(rest[3]) && !rest[4])
        return (struct type){base, (uint8_t)(rest[3] - '0'), .columns = 1};
    if (base >= TYPE_FLOAT && strncmp(rest, "mat", 3) == 0 && is_side(rest[3]) &&
        (!rest[4] || (rest[4] == 'x' && is_side(rest[5]) && !rest[6])))
        return (struct type){base, (uint8_t)(rest[rest[4] ? 5 : 3] - '0'),
                             .columns = (uint8_t)(rest[3] - '0')};
    if (is_opaque(word) || is_opaque(rest) ||
        word_is_among(word, "void atomic_uint " EXTERNAL_SAMPLERS))
        return (struct type){TYPE_OPAQUE, .name = word};
    return (struct type){0};
}

void type_spell(struct bytes *text, struct type type) {
    const char *prefix = prefixes[type.base - TYPE_BOOL];
    if (type.columns > 1)
        text_append(text, "%smat%dx%d", prefix, type.columns, type.rows);
    else if (type.rows > 1)
        text_append(text, "%svec%d", prefix, type.rows);
    else
        text_append(text, "%s", scalars[type.base - TYPE_BOOL]);
}

bool type_is_numeric(struct type type) {
    return type.base >= TYPE_BOOL && !type.dimensions;
}

bool type_is_external(struct type type) {
    return type.name && word_is_among(type.name, EXTERNAL_SAMPLERS);
}

const char *precision_name(enum precision precision) {
    return (const char *[]){"", "lowp", "mediump", "highp"}[precision];
}

enum precision precision_named(const char *word) {
    enum precision precision = PRECISION_HIGH;
    while (precision && strcmp(word, precision_name(precision)) != 0)
        precision--;
    return precision;
}

int qualifier_rank(const struct token *token) {
    static const char *const ranks[] = {
        "precise",
        "invariant",
        "flat smooth noperspective",
        "layout subroutine",
        "centroid sample patch",
        "coherent volatile restrict readonly writeonly",
        "const",
        "in out inout uniform buffer shared attribute varying",
        PRECISION_WORDS,
    };
    for (size_t i = 0; token->kind == TOKEN_WORD && i < COUNT_OF(ranks); i++) {
        if (token_is_among(token, ranks[i]))
            return (int)i + 1;
    }
    return 0;
}

const struct token *qualifier_end(const struct token *token) {
    if (!token_is_among(token++, "layout subroutine") || !token_is(token, "("))
        return token;
    int depth = 0, left = MAX_QUALIFIER_TOKENS;
    do {
        depth += token_is(token, "(") - token_is(token, ")");
    } while ((++token)->kind != TOKEN_END && depth && left--);
    return token;
}

const struct token *qualifier_find(const struct declaration *declaration, const char *words) {
    for (const struct token *at = declaration->first; at < declaration->type;
         at = qualifier_end(at)) {
        if (token_is_among(at, words))
            return at;
    }
    return NULL;
}
