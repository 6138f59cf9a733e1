/* What the built-in functions take and give. */
#include "replay/glsl/builtins.h"
#include "replay/glsl/parser.h"

/* A letter for each argument, of which the last repeats: f is a float, u an unsigned integer, n a
 * number of the highest base among the n's, o one that is written, and - anything.
 * A result is a type, or a letter: 1 for the first argument's type; * for the widest's; b, i, u or
 * f for its shape with that base; t for a texel; s for a size; T for the transpose; and O for the
 * outer product. */
static const struct builtin {
    const char *arguments, *result, *names;
} builtins[] = {
    {"f", "*",
     "radians degrees sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh pow exp log exp2 "
     "log2 sqrt inversesqrt floor trunc round roundEven ceil fract mod step smoothstep fma cross "
     "normalize faceforward reflect refract matrixCompMult inverse dFdx dFdy fwidth mix"},
    {"n", "*", "abs sign min max clamp"},
    {"f", "*", "dFdxFine dFdyFine dFdxCoarse dFdyCoarse fwidthFine fwidthCoarse"},
    {"f-", "1", "ldexp interpolateAtCentroid interpolateAtSample interpolateAtOffset"},
    {"fo", "1", "modf frexp"},
    {"--o", "1", "uaddCarry usubBorrow"},
    {"--o", "void", "umulExtended imulExtended"},
    {"-", "vec4", "ftransform"},
    {"-", "double", "packDouble2x32"},
    {"-", "uvec2", "unpackDouble2x32"},
    {"-", "vec2", "textureQueryLod textureQueryLOD"},
    {"-", "int", "textureQueryLevels textureSamples imageSamples"},
    {"f", "float", "length distance dot determinant"},
    {"n", "b", "lessThan lessThanEqual greaterThan greaterThanEqual equal notEqual"},
    {"f", "b", "isnan isinf"},
    {"-", "*", "not bitfieldExtract bitfieldInsert bitfieldReverse"},
    {"-", "bool", "any all"},
    {"f", "i", "floatBitsToInt"},
    {"f", "u", "floatBitsToUint"},
    {"-", "f", "intBitsToFloat uintBitsToFloat"},
    {"-", "i", "bitCount findLSB findMSB"},
    {"f", "uint", "packSnorm2x16 packUnorm2x16 packHalf2x16 packUnorm4x8 packSnorm4x8"},
    {"u", "vec2", "unpackSnorm2x16 unpackUnorm2x16 unpackHalf2x16"},
    {"u", "vec4", "unpackUnorm4x8 unpackSnorm4x8"},
    {"f", "T", "transpose"},
    {"f", "O", "outerProduct"},
    {"-f", "t",
     "texture textureProj textureLod textureProjLod textureGrad textureProjGrad texture2D "
     "texture2DProj texture2DLod texture2DProjLod texture3D texture3DProj texture3DLod textureCube "
     "textureCubeLod texture2DLodEXT texture2DProjLodEXT textureCubeLodEXT texture2DGradEXT "
     "texture2DProjGradEXT textureCubeGradEXT shadow2DEXT shadow2DProjEXT"},
    {"-f", "t",
     "texture1D texture1DProj texture1DLod texture1DProjLod texture3DProjLod texture2DRect "
     "texture2DRectProj texture1DArray texture2DArray texture1DArrayLod texture2DArrayLod "
     "texture1DGradARB texture2DGradARB texture3DGradARB textureCubeGradARB texture2DProjGradARB "
     "shadow1D shadow2D shadow1DProj shadow2DProj shadow1DLod shadow2DLod shadow1DProjLod "
     "shadow2DProjLod shadow2DRect shadow2DRectProj"},
    {"-f-f", "t", "textureOffset textureProjOffset"},
    {"-ff-", "t", "textureLodOffset textureProjLodOffset"},
    {"-fff-", "t", "textureGradOffset textureProjGradOffset"},
    {"-f-", "t", "textureGather textureGatherOffset textureGatherOffsets"},
    {"-", "t", "texelFetch texelFetchOffset imageLoad"},
    {"-", "s", "textureSize imageSize"},
    {"on", "1",
     "atomicAdd atomicMin atomicMax atomicAnd atomicOr atomicXor atomicExchange atomicCompSwap"},
    {"-", "uint", "atomicCounter atomicCounterIncrement atomicCounterDecrement"},
};

static const struct builtin *find_builtin(const char *name) {
    for (size_t i = 0; i < COUNT_OF(builtins); i++) {
        if (word_is_among(name, builtins[i].names))
            return &builtins[i];
    }
    return NULL;
}

bool is_builtin_function(const char *name) {
    return find_builtin(name);
}

bool builtin_reads_texel(const char *function) {
    const struct builtin *builtin = find_builtin(function);
    return builtin && strcmp(builtin->result, "t") == 0;
}

bool builtin_writes_argument(const char *function, int index) {
    const struct builtin *builtin = find_builtin(function);
    int last = builtin ? (int)strlen(builtin->arguments) - 1 : 0;
    return builtin && builtin->arguments[index < last ? index : last] == 'o';
}

static struct type texel_type(const char *sampler, const struct token *function) {
    bool is_legacy = strncmp(function->text, "shadow", 6) == 0 && !strstr(function->text, "EXT");
    if (strstr(sampler, "Shadow") && !strstr(function->text, "Gather") && !is_legacy)
        return type_named("float");
    if (sampler[0] == 'i' && sampler[1] != 'm')
        return type_named("ivec4");
    return type_named(sampler[0] == 'u' ? "uvec4" : "vec4");
}

static struct type size_type(const char *sampler) {
    if (strstr(sampler, "Buffer"))
        return type_named("int");
    if (strstr(sampler, "1D"))
        return type_named(strstr(sampler, "Array") ? "ivec2" : "int");
    return type_named(strstr(sampler, "3D") || strstr(sampler, "Array") ? "ivec3" : "ivec2");
}

static struct type result_type(const char *result, const struct token *name,
                               const struct value *arguments, int count) {
    static const char bases[] = "biuf";
    struct type first = arguments[0].type, widest = first;
    if (result[1])
        return type_named(first.base == TYPE_DOUBLE && strcmp(result, "float") == 0 ? "double"
                                                                                    : result);
    if (result[0] == '1')
        return first;
    if (result[0] == 't' || result[0] == 's')
        return !first.name        ? (struct type){0}
               : result[0] == 't' ? texel_type(first.name, name)
                                  : size_type(first.name);
    for (int i = 0; i < count; i++) {
        if (arguments[i].type.base < TYPE_BOOL)
            return (struct type){0};
        if (arguments[i].type.rows > widest.rows)
            widest = arguments[i].type;
    }
    if (result[0] == 'T')
        return (struct type){first.base, first.columns, .columns = first.rows};
    if (result[0] == 'O')
        return (struct type){first.base, first.rows, .columns = arguments[count - 1].type.rows};
    if (result[0] != '*')
        widest.base = (uint8_t)(TYPE_BOOL + (strchr(bases, result[0]) - bases));
    return widest;
}

struct type builtin_call(struct parser *parser, const struct token *name, struct value *arguments,
                         int count) {
    const struct builtin *builtin = find_builtin(name->text);
    if (!builtin || !count)
        return type_named(builtin ? builtin->result : "");
    const char *letters = builtin->arguments;
    /* GLSL ES 1.00 has these for floats alone; and `mix` by booleans takes any numbers. */
    if (parser->source->version == 100 && token_is_among(name, "abs sign min max clamp"))
        letters = "f";
    if (token_is(name, "mix") && arguments[count - 1].type.base == TYPE_BOOL)
        letters = parser->source->version > 300 ? "n" : "f";
    enum base_type highest = TYPE_UNKNOWN;
    for (int i = 0; i < count; i++)
        highest = arguments[i].type.base > highest ? arguments[i].type.base : highest;
    for (int i = 0; i < count; i++, letters += letters[1] != '\0') {
        if (*letters != '-' && *letters != 'o')
            parser_convert(parser, &arguments[i],
                           *letters == 'f'   ? TYPE_FLOAT
                           : *letters == 'u' ? TYPE_UINT
                                             : highest);
    }
    if (token_is(name, "textureSize") && type_is_external(arguments[0].type))
        parser->syntax->external_size = name;
    return result_type(builtin->result, name, arguments, count);
}
