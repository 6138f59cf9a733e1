#include "core/api/pixel_codec.h"
#include <string.h>

enum encoding {
    UNSIGNED,
    SIGNED,
    FLOAT32,
    SMALL_FLOAT,
    SHARED_EXPONENT
};

struct field {
    uint8_t channel, shift, bits, encoding;
    bool is_integer;
};

struct layout {
    struct field fields[4];
    int count;
    size_t size;
};

static const struct format_row {
    GLenum format;
    bool is_integer;
    int count;
    uint8_t channels[4];
} formats[] = {
    {GL_RGBA, false, 4, {0, 1, 2, 3}},
    {GL_RGB, false, 3, {0, 1, 2}},
    {GL_RG, false, 2, {0, 1}},
    {GL_RED, false, 1, {0}},
    {GL_BGRA_EXT, false, 4, {2, 1, 0, 3}},
    {GL_BGR_EXT, false, 3, {2, 1, 0}},
    {GL_SRGB_ALPHA_EXT, false, 4, {0, 1, 2, 3}},
    {GL_SRGB_EXT, false, 3, {0, 1, 2}},
    {GL_LUMINANCE_ALPHA, false, 2, {0, 3}},
    {GL_LUMINANCE, false, 1, {0}},
    {GL_ALPHA, false, 1, {3}},
    {GL_RGBA_INTEGER, true, 4, {0, 1, 2, 3}},
    {GL_RGB_INTEGER, true, 3, {0, 1, 2}},
    {GL_RG_INTEGER, true, 2, {0, 1}},
    {GL_RED_INTEGER, true, 1, {0}},
    {GL_GREEN, false, 1, {1}},
    {GL_BLUE, false, 1, {2}},
    {GL_ABGR_EXT, false, 4, {3, 2, 1, 0}},
    {GL_BGRA_INTEGER, true, 4, {2, 1, 0, 3}},
    {GL_BGR_INTEGER, true, 3, {2, 1, 0}},
    {GL_GREEN_INTEGER, true, 1, {1}},
    {GL_BLUE_INTEGER, true, 1, {2}},
    {GL_ALPHA_INTEGER, true, 1, {3}},
    {GL_LUMINANCE_INTEGER_EXT, true, 1, {0}},
    {GL_LUMINANCE_ALPHA_INTEGER_EXT, true, 2, {0, 3}},
    {GL_COLOR_INDEX, true, 1, {0}},
    {GL_DEPTH_COMPONENT, false, 1, {0}},
    {GL_STENCIL_INDEX, true, 1, {1}},
    {GL_DEPTH_STENCIL, false, 2, {0, 1}},
};

/* A packed type has a size for the whole pixel, and a place for each field. */
static const struct type_row {
    GLenum type;
    uint8_t encoding, packed_size, bits[4], shifts[4];
} types[] = {
    {GL_UNSIGNED_BYTE, UNSIGNED, 0, {8}, {0}},
    {GL_BYTE, SIGNED, 0, {8}, {0}},
    {GL_UNSIGNED_SHORT, UNSIGNED, 0, {16}, {0}},
    {GL_SHORT, SIGNED, 0, {16}, {0}},
    {GL_UNSIGNED_INT, UNSIGNED, 0, {32}, {0}},
    {GL_INT, SIGNED, 0, {32}, {0}},
    {GL_FLOAT, FLOAT32, 0, {32}, {0}},
    {GL_HALF_FLOAT, SMALL_FLOAT, 0, {16}, {0}},
    {GL_HALF_FLOAT_OES, SMALL_FLOAT, 0, {16}, {0}},
    {GL_UNSIGNED_BYTE_3_3_2, UNSIGNED, 1, {3, 3, 2}, {5, 2, 0}},
    {GL_UNSIGNED_BYTE_2_3_3_REV, UNSIGNED, 1, {3, 3, 2}, {0, 3, 6}},
    {GL_UNSIGNED_SHORT_5_6_5_REV, UNSIGNED, 2, {5, 6, 5}, {0, 5, 11}},
    {GL_UNSIGNED_SHORT_5_6_5, UNSIGNED, 2, {5, 6, 5}, {11, 5, 0}},
    {GL_UNSIGNED_SHORT_4_4_4_4, UNSIGNED, 2, {4, 4, 4, 4}, {12, 8, 4, 0}},
    {GL_UNSIGNED_SHORT_5_5_5_1, UNSIGNED, 2, {5, 5, 5, 1}, {11, 6, 1, 0}},
    {GL_UNSIGNED_SHORT_4_4_4_4_REV_EXT, UNSIGNED, 2, {4, 4, 4, 4}, {0, 4, 8, 12}},
    {GL_UNSIGNED_SHORT_1_5_5_5_REV_EXT, UNSIGNED, 2, {5, 5, 5, 1}, {0, 5, 10, 15}},
    {GL_UNSIGNED_INT_8_8_8_8, UNSIGNED, 4, {8, 8, 8, 8}, {24, 16, 8, 0}},
    {GL_UNSIGNED_INT_8_8_8_8_REV, UNSIGNED, 4, {8, 8, 8, 8}, {0, 8, 16, 24}},
    {GL_UNSIGNED_INT_10_10_10_2, UNSIGNED, 4, {10, 10, 10, 2}, {22, 12, 2, 0}},
    {GL_UNSIGNED_INT_2_10_10_10_REV, UNSIGNED, 4, {10, 10, 10, 2}, {0, 10, 20, 30}},
    {GL_UNSIGNED_INT_10F_11F_11F_REV, SMALL_FLOAT, 4, {11, 11, 10}, {0, 11, 22}},
    {GL_UNSIGNED_INT_5_9_9_9_REV, SHARED_EXPONENT, 4, {9, 9, 9}, {0, 9, 18}},
    {GL_UNSIGNED_INT_24_8, UNSIGNED, 4, {24, 8}, {8, 0}},
    {GL_FLOAT_32_UNSIGNED_INT_24_8_REV, FLOAT32, 8, {32, 8}, {0, 32}},
};

static struct layout layout_of(GLenum format, GLenum type) {
    struct layout layout = {0};
    const struct format_row *f = formats;
    const struct type_row *t = types;
    while (f < formats + COUNT_OF(formats) && f->format != format)
        f++;
    while (t < types + COUNT_OF(types) && t->type != type)
        t++;
    if (f == formats + COUNT_OF(formats) || t == types + COUNT_OF(types))
        return layout;
    layout.size = t->packed_size ? t->packed_size : (size_t)f->count * t->bits[0] / 8;
    for (int i = 0; i < f->count && (!t->packed_size || t->bits[i]); i++) {
        bool is_stencil = format == GL_DEPTH_STENCIL && i == 1;
        layout.fields[layout.count++] = (struct field){
            .channel = f->channels[i],
            .shift = t->packed_size ? t->shifts[i] : (uint8_t)(i * t->bits[0]),
            .bits = t->bits[t->packed_size ? i : 0],
            .encoding = is_stencil ? UNSIGNED : t->encoding,
            .is_integer = f->is_integer || is_stencil,
        };
    }
    return layout;
}

size_t pixel_size(GLenum format, GLenum type) {
    return layout_of(format, type).size;
}

enum texel_class pixel_class(GLenum format, GLenum type) {
    struct field first = layout_of(format, type).fields[0];
    return !first.is_integer ? TEXEL_FLOAT : first.encoding == SIGNED ? TEXEL_INT : TEXEL_UINT;
}

static float power_of_two(int exponent) {
    return (union texel){.u = {(uint32_t)(exponent + 127) << 23}}.f[0];
}

/* Half, 11-bit and 10-bit floats all have five exponent bits; only half has a sign. */
static int mantissa_bits(int bits) {
    return bits == 16 ? 10 : bits - 5;
}

static uint32_t encode_small_float(uint32_t value, int bits) {
    int width = mantissa_bits(bits), exponent = (int)(value >> 23 & 0xff) - 127;
    uint32_t sign = bits == 16 ? value >> 31 << 15 : 0, mantissa = value & 0x7fffff;
    if (exponent > 15)
        return sign | 31u << width | (exponent == 128 && mantissa ? 1u << (width - 1) : 0);
    if (exponent >= -14)
        return sign | (uint32_t)(exponent + 15) << width | mantissa >> (23 - width);
    int shift = 23 - width - 14 - exponent;
    return sign | (shift < 24 ? (mantissa | 0x800000) >> shift : 0);
}

static uint32_t decode_small_float(uint32_t value, int bits) {
    int width = mantissa_bits(bits);
    uint32_t sign = bits == 16 ? value >> 15 << 31 : 0, exponent = value >> width & 31;
    uint32_t mantissa = value & ((1u << width) - 1);
    if (!exponent)
        return sign | (union texel){.f = {(float)mantissa * power_of_two(-14 - width)}}.u[0];
    return sign | (exponent == 31 ? 255 : exponent + 112) << 23 | mantissa << (23 - width);
}

static int shared_exponent(const union texel *texel) {
    int exponent = 0;
    for (int channel = 0; channel < 3; channel++) {
        while (exponent < 31 && texel->f[channel] >= 512 * power_of_two(exponent - 24))
            exponent++;
    }
    return exponent;
}

static uint64_t mask_of(const struct field *field) {
    return ((uint64_t)1 << field->bits) - 1;
}

static uint32_t encode(const struct field *field, const union texel *texel, bool *in_range) {
    float value = texel->f[field->channel];
    if (field->is_integer || field->encoding == FLOAT32)
        return texel->u[field->channel];
    if (field->encoding == SMALL_FLOAT)
        return encode_small_float(texel->u[field->channel], field->bits);
    if (field->encoding == SHARED_EXPONENT)
        return value > 0 ? (uint32_t)(value / power_of_two(shared_exponent(texel) - 24)) : 0;
    if (!(value <= 1 && value >= (field->encoding == SIGNED ? -1.01f : 0))) {
        *in_range = false;
        return 0;
    }
    double scaled = (double)value * (double)(mask_of(field) >> (field->encoding == SIGNED));
    return (uint32_t)(int64_t)(scaled < 0 ? scaled - 0.5 : scaled + 0.5);
}

static void decode(const struct field *field, uint64_t word, union texel *texel) {
    uint32_t raw = (uint32_t)(word >> field->shift % 64 & mask_of(field));
    int64_t number = raw;
    if (field->encoding == SIGNED && raw >> (field->bits - 1))
        number -= (int64_t)mask_of(field) + 1;
    if (field->is_integer || field->encoding == FLOAT32) {
        texel->u[field->channel] = (uint32_t)number;
    } else if (field->encoding == SMALL_FLOAT) {
        texel->u[field->channel] = decode_small_float(raw, field->bits);
    } else if (field->encoding == SHARED_EXPONENT) {
        texel->f[field->channel] = (float)raw * power_of_two((int)(word >> 27) - 24);
    } else {
        double value = (double)number / (double)(mask_of(field) >> (field->encoding == SIGNED));
        texel->f[field->channel] = value < -1 ? -1 : (float)value;
    }
}

bool pixel_pack(GLenum format, GLenum type, const union texel *texels, size_t count, void *pixels) {
    struct layout layout = layout_of(format, type);
    bool in_range = layout.size;
    for (size_t i = 0; i < count; i++) {
        uint64_t words[2] = {0};
        for (const struct field *field = layout.fields; field < layout.fields + layout.count;
             field++)
            words[field->shift / 64] |= (encode(field, &texels[i], &in_range) & mask_of(field))
                                        << field->shift % 64;
        if (type == GL_UNSIGNED_INT_5_9_9_9_REV)
            words[0] |= (uint64_t)shared_exponent(&texels[i]) << 27;
        memcpy((uint8_t *)pixels + i * layout.size, words, layout.size);
    }
    return in_range;
}

void pixel_unpack(GLenum format, GLenum type, const void *pixels, size_t count,
                  union texel *texels) {
    struct layout layout = layout_of(format, type);
    bool is_grey = format == GL_LUMINANCE || format == GL_LUMINANCE_ALPHA ||
                   format == GL_LUMINANCE_INTEGER_EXT || format == GL_LUMINANCE_ALPHA_INTEGER_EXT;
    union texel blank = {.f = {0, 0, 0, 1}};
    if (layout.fields[0].is_integer)
        blank.u[3] = 1;
    for (size_t i = 0; i < count; i++) {
        uint64_t words[2] = {0};
        memcpy(words, (const uint8_t *)pixels + i * layout.size, layout.size);
        texels[i] = blank;
        for (const struct field *field = layout.fields; field < layout.fields + layout.count;
             field++)
            decode(field, words[field->shift / 64], &texels[i]);
        if (is_grey)
            texels[i].u[1] = texels[i].u[2] = texels[i].u[0];
    }
}
