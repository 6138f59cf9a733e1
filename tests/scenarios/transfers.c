// Pixels and bytes moved under pixel-store state and buffer bindings that were set once.
#include "draw.h"

#include <string.h>

static void set_odd_unpack_state(void) {
    glPixelStorei(GL_UNPACK_ALIGNMENT, 8);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 11);
    glPixelStorei(GL_UNPACK_SKIP_PIXELS, 3);
    glPixelStorei(GL_UNPACK_SKIP_ROWS, 2);
    glPixelStorei(GL_UNPACK_IMAGE_HEIGHT, 9);
    glPixelStorei(GL_UNPACK_SKIP_IMAGES, 1);
}

static void set_odd_pack_state(void) {
    glPixelStorei(GL_PACK_ALIGNMENT, 8);
    glPixelStorei(GL_PACK_ROW_LENGTH, 7);
    glPixelStorei(GL_PACK_SKIP_PIXELS, 1);
    glPixelStorei(GL_PACK_SKIP_ROWS, 2);
}

static void unpack_state(int frame) {
    static GLuint flat, show_layers;
    if (frame == 0) {
        set_odd_unpack_state();
        flat = texture_create(GL_TEXTURE_2D);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB8, 5, 5, 0, GL_RGB, GL_UNSIGNED_BYTE, noise(20));
        texture_create(GL_TEXTURE_3D);
        glTexImage3D(GL_TEXTURE_3D, 0, GL_RGB8, 5, 5, 3, 0, GL_RGB, GL_UNSIGNED_BYTE, noise(21));
        show_layers = quad_program(FRAGMENT("uniform highp sampler3D image;",
                                            "texture(image, vec3(uv.x, uv.y * 3.0, uv.y))"));
    }
    glTexSubImage2D(GL_TEXTURE_2D, 0, frame % 5, 1, 1, 3, GL_RGB, GL_UNSIGNED_BYTE, noise(frame));
    glTexSubImage3D(GL_TEXTURE_3D, 0, frame % 4, 0, 1, 2, 3, 2, GL_RGB, GL_UNSIGNED_BYTE,
                    noise(frame));
    show_texture(flat, (struct box){0, 0, 30, SIZE, 0});
    quad_draw(show_layers, (struct box){34, 2, 30, 60, 0});
}

// The bytes that the pack state skips must keep their values.
static void pack_state(int frame) {
    static GLuint texture;
    if (frame == 0) {
        set_odd_pack_state();
        texture = noise_texture(16, 1);
    }
    show_texture(texture, WHOLE);
    paint(bar(frame), WHITE);
    GLubyte pixels[PALETTE_BYTES];
    memset(pixels, 0x5a, sizeof pixels);
    glReadPixels(frame % 10 * 5, 7, 5, 5, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    observe_bytes("pixels", pixels, sizeof pixels);
}

static void unpack_buffer(int frame) {
    static GLuint texture;
    if (frame == 0) {
        set_odd_unpack_state();
        buffer_create(GL_PIXEL_UNPACK_BUFFER, 2048, noise(1));
        texture = texture_create(GL_TEXTURE_2D);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 8, 8, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    }
    glTexSubImage2D(GL_TEXTURE_2D, 0, frame % 7, 2, 2, 4, GL_RGBA, GL_UNSIGNED_BYTE,
                    at_offset(frame % 10 * 100));
    show_texture(texture, WHOLE);
}

// Each frame shows the pixels that the frame before read into the buffer.
static void pack_buffer(int frame) {
    static GLuint buffer, texture;
    if (frame == 0) {
        set_odd_pack_state();
        texture = noise_texture(SIZE, 1);
        buffer = buffer_create(GL_PIXEL_PACK_BUFFER, PALETTE_BYTES, noise(2));
    }
    show_texture(texture, (struct box){0, 0, SIZE, 16, 0});
    show_buffer(buffer, (struct box){8, 16, 48, 48, 0});
    glReadPixels(frame % 10 * 5, 3, 5, 3, GL_RGBA, GL_UNSIGNED_BYTE, at_offset(frame % 3 * 32));
    observe_buffer("packed pixels", GL_PIXEL_PACK_BUFFER, PALETTE_BYTES);
}

// The sources are named by nothing but the copies.
static void copies_between_objects(int frame) {
    static GLuint source, texture, buffer;
    if (frame == 0) {
        source = noise_texture(8, 1);
        texture = noise_texture(8, 2);
        buffer_create(GL_COPY_READ_BUFFER, PALETTE_BYTES, noise(3));
        buffer = buffer_create(GL_COPY_WRITE_BUFFER, PALETTE_BYTES, noise(4));
    }
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 8, frame % 8 * 32, 32);
    glCopyImageSubData(source, GL_TEXTURE_2D, 0, 1, 0, 0, texture, GL_TEXTURE_2D, 0, frame % 8, 0,
                       0, 1, 8, 1);
    show_buffer(buffer, (struct box){0, 0, SIZE, 32, 0});
    show_texture(texture, (struct box){0, 32, SIZE, 32, 0});
}

const struct scenario transfer_scenarios[] = {
    {"unpack_state", .draw = unpack_state},
    {"pack_state", .draw = pack_state},
    {"unpack_buffer", .draw = unpack_buffer},
    {"pack_buffer", .draw = pack_buffer},
    {"copies_between_objects", .draw = copies_between_objects},
    {0},
};
