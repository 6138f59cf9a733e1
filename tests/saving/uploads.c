// Small rectangles of a large picture. All that GL does not read of it holds "PRIVATE!".
#include "sparing.h"

enum {
    SIDE = 8
};

static GLubyte picture[1 << 20];

struct layout {
    GLint alignment, row_length, skip_pixels, skip_rows, image_height, skip_images;
};

static void store(struct layout layout) {
    glPixelStorei(GL_UNPACK_ALIGNMENT, layout.alignment);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, layout.row_length);
    glPixelStorei(GL_UNPACK_SKIP_PIXELS, layout.skip_pixels);
    glPixelStorei(GL_UNPACK_SKIP_ROWS, layout.skip_rows);
    glPixelStorei(GL_UNPACK_IMAGE_HEIGHT, layout.image_height);
    glPixelStorei(GL_UNPACK_SKIP_IMAGES, layout.skip_images);
}

struct rows {
    size_t first, size, stride, count, image_stride, images;
};

static const GLubyte *lay(struct rows rows, int seed) {
    static const char mark[] = "PRIVATE!";
    for (size_t at = 0; at < sizeof picture; at++)
        picture[at] = (GLubyte)mark[at % strlen(mark)];
    for (size_t i = 0; i < rows.count * rows.images; i++)
        memcpy(picture + rows.first + i / rows.count * rows.image_stride +
                   i % rows.count * rows.stride,
               noise(seed * 100 + (int)i), rows.size);
    return picture;
}

static void upload_layers(int frame) {
    static GLuint program;
    if (!program)
        program = quad_program(FRAGMENT("uniform highp sampler3D image;",
                                        "texture(image, vec3(uv, fract(uv.x * 4.0)))"));
    texture_create(GL_TEXTURE_3D);
    store((struct layout){4, 50, 3, 2, 20, 5});
    glTexImage3D(GL_TEXTURE_3D, 0, GL_RGBA8, SIDE, SIDE, 3, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 lay((struct rows){5 * 4000 + 2 * 200 + 12, SIDE * 4, 200, SIDE, 4000, 3}, frame));
    quad_draw(program, cell(3));
}

#ifdef SCENARIO_DESKTOP
static void upload_on_desktop(int frame) {
    static GLuint list;
    GLuint texture = texture_create(GL_TEXTURE_2D);
    const GLubyte *pixels = lay((struct rows){7 * 800 + 40, SIDE * 8, 800, SIDE, 0, 1}, frame);
    // With skips as well, Mesa 22.3 would read past its own swapped copy.
    store((struct layout){.alignment = 4, .row_length = 100});
    glPixelStorei(GL_UNPACK_SWAP_BYTES, GL_TRUE);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA16, SIDE, SIDE, 0, GL_RGBA, GL_UNSIGNED_SHORT,
                 pixels + 7 * 800 + 40);
    show_texture(texture, cell(4));
    glPixelStorei(GL_UNPACK_SWAP_BYTES, GL_FALSE);
    store((struct layout){4, 100, 5, 7, 0, 0});
    glTextureSubImage2D(texture, 0, 0, 0, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_SHORT, pixels);
    show_texture(texture, cell(5));

    glUseProgram(0);
    glWindowPos2i(34, 18);
    glDrawPixels(SIDE, SIDE, GL_RGBA, GL_UNSIGNED_SHORT, pixels);
    if (!list) {
        glNewList(list = glGenLists(1), GL_COMPILE);
        glDrawPixels(SIDE, SIDE, GL_RGBA, GL_UNSIGNED_SHORT, pixels);
        glEndList();
    }
    glWindowPos2i(50, 18);
    glCallList(list);
    for (int is_lsb_first = 0; is_lsb_first < 2; is_lsb_first++) {
        store((struct layout){1, 400, 83, 3, 0, 0});
        glPixelStorei(GL_UNPACK_LSB_FIRST, is_lsb_first);
        glWindowPos2i(16 * is_lsb_first, 34);
        glBitmap(14, 11, 0, 0, 0, 0, lay((struct rows){3 * 50 + 10, 3, 50, 11, 0, 1}, frame));
    }

    store((struct layout){4, 64, 8, 12, 0, 0});
    glPixelStorei(GL_UNPACK_COMPRESSED_BLOCK_WIDTH, 4);
    glPixelStorei(GL_UNPACK_COMPRESSED_BLOCK_HEIGHT, 4);
    glPixelStorei(GL_UNPACK_COMPRESSED_BLOCK_SIZE, 16);
    glCompressedTexImage2D(GL_TEXTURE_2D, 0, GL_COMPRESSED_RG_RGTC2, SIDE, SIDE, 0, 64,
                           lay((struct rows){3 * 256 + 32, 32, 256, 2, 0, 1}, frame));
    glPixelStorei(GL_UNPACK_COMPRESSED_BLOCK_SIZE, 0);
    show_texture(texture, cell(10));
}
#endif

static void skipped_pixels(int frame) {
    GLuint texture = texture_create(GL_TEXTURE_2D);
    store((struct layout){4, 1000, 30, 200, 0, 0});
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 16, 16, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 lay((struct rows){200 * 4000 + 120, 64, 4000, 16, 0, 1}, frame));
    show_texture(texture, cell(0));
    // Only padding, of 7 bytes a row.
    store((struct layout){.alignment = 8});
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB8, 3, SIDE, 0, GL_RGB, GL_UNSIGNED_BYTE,
                 lay((struct rows){0, 9, 16, SIDE, 0, 1}, frame));
    show_texture(texture, cell(1));
    // The rows overlap, and with what they skip they span just as many bytes as they hold.
    store((struct layout){4, 2, 0, 3, 0, 0});
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 lay((struct rows){24, 40, 0, 1, 0, 1}, frame));
    show_texture(texture, cell(2));
    upload_layers(frame);
#ifdef SCENARIO_DESKTOP
    upload_on_desktop(frame);
#endif
}

// It is read in strips, whose ends fall in the middle of its rows.
static void large_texture(int frame) {
    enum {
        WIDTH = 1001,
        HEIGHT = 700
    };
    static GLuint texture, pixels[WIDTH * HEIGHT];
    if (frame == 0) {
        for (GLuint i = 0; i < WIDTH * HEIGHT; i++)
            pixels[i] = i % WIDTH / 16 * 0x040000 + i / WIDTH;
        texture = texture_create(GL_TEXTURE_2D);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, WIDTH, HEIGHT, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                     pixels);
    }
    show_texture(texture, WHOLE);
}

static const struct scenario uploads[] = {
    {"skipped_pixels", skipped_pixels, CONTEXT},
    {"large_texture", large_texture, CONTEXT},
    {0},
};
DESKTOP_THEME(uploads)
