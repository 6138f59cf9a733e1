#include "core/api/call_size.h"
#include "core/api/pixel_codec.h"
#include "core/gl/pixel_format.h"
#include "unit.h"
#include <math.h>

TEST(known_pixels_convert_both_ways) {
    static const struct {
        GLenum format, type;
        size_t size;
        uint64_t pixel;
        union texel texel;
    } rows[] = {
        {GL_RGB, GL_UNSIGNED_BYTE_3_3_2, 1, 0xe3, {.f = {1, 0, 1, 1}}},
        {GL_BGRA, GL_UNSIGNED_INT_8_8_8_8, 4, 0xff0000ff, {.f = {0, 0, 1, 1}}},
        {GL_ABGR_EXT, GL_UNSIGNED_BYTE, 4, 0xff0000ff, {.f = {1, 0, 0, 1}}},
        {GL_RGBA, GL_UNSIGNED_BYTE, 4, 0xff3300ff, {.f = {1, 0, 0.2f, 1}}},
        {GL_BGRA_EXT, GL_UNSIGNED_BYTE, 4, 0xff3300ff, {.f = {0.2f, 0, 1, 1}}},
        {GL_LUMINANCE_ALPHA, GL_UNSIGNED_BYTE, 2, 0x33ff, {.f = {1, 1, 1, 0.2f}}},
        {GL_ALPHA, GL_UNSIGNED_BYTE, 1, 0x33, {.f = {0, 0, 0, 0.2f}}},
        {GL_RG, GL_BYTE, 2, 0x7f81, {.f = {-1, 1, 0, 1}}},
        {GL_RGB, GL_UNSIGNED_SHORT_5_6_5, 2, 0xffe0, {.f = {1, 1, 0, 1}}},
        {GL_RGBA, GL_UNSIGNED_SHORT_4_4_4_4, 2, 0xf030, {.f = {1, 0, 0.2f, 0}}},
        {GL_RGBA, GL_UNSIGNED_SHORT_5_5_5_1, 2, 0x07c1, {.f = {0, 1, 0, 1}}},
        {GL_RG, GL_HALF_FLOAT, 4, 0x7bffc100, {.f = {-2.5f, 65504, 0, 1}}},
        {GL_RGB, GL_UNSIGNED_INT_10F_11F_11F_REV, 4, 0x702003c0, {.f = {1, 2, 0.5f, 1}}},
        {GL_RGB, GL_UNSIGNED_INT_5_9_9_9_REV, 4, 0x81010100, {.f = {1, 0.5f, 0.25f, 1}}},
        {GL_RGBA_INTEGER, GL_UNSIGNED_INT_2_10_10_10_REV, 4, 0x803ffc01, {.u = {1, 1023, 3, 2}}},
        {GL_RG_INTEGER, GL_SHORT, 4, 0x7fff8000, {.i = {-32768, 32767, 0, 1}}},
        {GL_DEPTH_STENCIL,
         GL_UNSIGNED_INT_24_8,
         4,
         0xffffff2a,
         {.u = {0x3f800000, 42, 0, 0x3f800000}}},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        union texel texel;
        uint64_t pixel = 0;
        assert_int_equal(pixel_size(rows[i].format, rows[i].type), rows[i].size);
        pixel_unpack(rows[i].format, rows[i].type, &rows[i].pixel, 1, &texel);
        assert_memory_equal(&texel, &rows[i].texel, sizeof texel);
        assert_true(pixel_pack(rows[i].format, rows[i].type, &rows[i].texel, 1, &pixel));
        assert_int_equal(pixel, rows[i].pixel);
    }
}

TEST(every_16_bit_pixel_comes_back) {
    static const GLenum pairs[][2] = {{GL_RED, GL_HALF_FLOAT},
                                      {GL_RED, GL_UNSIGNED_SHORT},
                                      {GL_RED_INTEGER, GL_SHORT},
                                      {GL_RGB, GL_UNSIGNED_SHORT_5_6_5},
                                      {GL_RGBA, GL_UNSIGNED_SHORT_1_5_5_5_REV_EXT}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        for (uint32_t pixel = 0; pixel <= UINT16_MAX; pixel++) {
            union texel texel;
            uint32_t packed = 0;
            pixel_unpack(pairs[i][0], pairs[i][1], &pixel, 1, &texel);
            assert_true(pixel_pack(pairs[i][0], pairs[i][1], &texel, 1, &packed));
            if (pairs[i][1] == GL_HALF_FLOAT && isnan(texel.f[0]))
                assert_true((packed & 0x7fff) > 0x7c00);
            else
                assert_int_equal(packed, pixel);
        }
    }
}

TEST(values_out_of_range_and_unknown_pairs_are_refused) {
    uint32_t pixel;
    assert_false(pixel_pack(GL_RED, GL_UNSIGNED_BYTE, &(union texel){.f = {1.5f}}, 1, &pixel));
    assert_false(pixel_pack(GL_RED, GL_UNSIGNED_BYTE, &(union texel){.f = {NAN}}, 1, &pixel));
    assert_int_equal(pixel_size(GL_RGBA, GL_TRIANGLES), 0);
    assert_int_equal(pixel_size(GL_TRIANGLES, GL_FLOAT), 0);
}

TEST(the_codec_knows_every_row_of_the_format_table) {
    for (size_t i = 0; i < pixel_format_count; i++) {
        if (pixel_formats[i].type)
            assert_int_not_equal(pixel_size(pixel_formats[i].format, pixel_formats[i].type), 0);
    }
}

TEST(bitmaps_and_single_rows_have_their_sizes) {
    const struct pixel_store skipping = {.alignment = 4, .skip_rows = 2, .skip_pixels = 11};
    const struct call bitmap = {&call_table[CALL_glBitmap], .args = {{.i = 14}, {.i = 3}}};
    struct call row = {&call_table[CALL_glTexSubImage1D],
                       .args = {[3] = {.i = 5}, {.u = GL_BGR}, {.u = GL_SHORT}}};
    /* Four rows of 4 bytes, and then bits 11 to 24. */
    assert_int_equal(call_pixel_layout_under(&bitmap, &skipping).total, 4 * 4 + 4);
    assert_int_equal(
        call_pixel_layout_under(&(struct call){.info = &call_table[CALL_glPolygonStipple]},
                                &(struct pixel_store){.alignment = 8})
            .total,
        31 * 8 + 4);
    assert_int_equal(call_pixel_layout_under(&row, &skipping).total, 2 * 32 + 16 * 6);
    row.args[5].u = GL_BITMAP;
    assert_false(call_has_known_format(&row));
}

int run_pixel_codec_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_pixels_convert_both_ways),
        cmocka_unit_test(every_16_bit_pixel_comes_back),
        cmocka_unit_test(values_out_of_range_and_unknown_pairs_are_refused),
        cmocka_unit_test(bitmaps_and_single_rows_have_their_sizes),
        cmocka_unit_test(the_codec_knows_every_row_of_the_format_table),
    };
    return cmocka_run_group_tests_name("pixel_codec", tests, NULL, NULL);
}
