#include "scenarios.h"
#include <string.h>

static bool has_extension(const char *name) {
    return strstr((const char *)glGetString(GL_EXTENSIONS), name);
}

// Its edges lie between pixels, so the picture is the same with any number of samples.
void most_samples(int frame) {
    static GLuint framebuffer;
    if (frame == 0) {
        GLint samples;
        glGetInternalformativ(GL_RENDERBUFFER, GL_RGBA8, GL_SAMPLES, 1, &samples);
        framebuffer = framebuffer_create();
        attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8, samples);
        attach_renderbuffer(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, samples);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glEnable(GL_DEPTH_TEST);
    paint((struct box){0, 0, 6 * (float)(frame + 1), SIZE, (float)frame / 16}, frame_color(frame));
    glDisable(GL_DEPTH_TEST);
    show_framebuffer(framebuffer);
}

static GLuint implicit_target(GLuint *texture) {
    LOAD(PFNGLFRAMEBUFFERTEXTURE2DMULTISAMPLEEXTPROC, glFramebufferTexture2DMultisampleEXT);
    LOAD(PFNGLRENDERBUFFERSTORAGEMULTISAMPLEEXTPROC, glRenderbufferStorageMultisampleEXT);
    GLuint framebuffer = framebuffer_create();
    *texture = texture_create(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, SIZE, SIZE, 0, GL_RGBA, GL_UNSIGNED_BYTE, noise(1));
    glFramebufferTexture2DMultisampleEXT(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                                         *texture, 0, 4);
    attach_renderbuffer(GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8, 0);
    glRenderbufferStorageMultisampleEXT(GL_RENDERBUFFER, 4, GL_DEPTH24_STENCIL8, SIZE, SIZE);
    return framebuffer;
}

// As programs do, it goes without the extension, and so without samples, where that is missing.
void render_to_texture(int frame) {
    static GLuint framebuffers[2], textures[2];
    int made = frame > RANGE_FIRST;
    if ((frame == 0 || frame == RANGE_FIRST + 1) &&
        has_extension("GL_EXT_multisampled_render_to_texture")) {
        framebuffers[made] = implicit_target(&textures[made]);
    } else if (frame == 0 || frame == RANGE_FIRST + 1) {
        framebuffers[made] = framebuffer_create();
        textures[made] = noise_texture(SIZE, 1);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, textures[made],
                               0);
        attach_renderbuffer(GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8, 0);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[made]);
    glClear(GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    // The two share the samples of one column, and the nearer hides part of the other.
    paint((struct box){6 * (float)frame, 8, 2.25f, 16, 0}, RED);
    paint((struct box){6 * (float)frame, 8, 5, 32, 0.5f}, GREEN);
    glDisable(GL_DEPTH_TEST);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    show_texture(textures[made], WHOLE);
}

// Constant-colour ASTC blocks, valid until the next call.
static const GLubyte *astc_blocks(int seed) {
    static GLubyte blocks[16][16];
    for (int i = 0; i < COUNT(blocks); i++) {
        memcpy(blocks[i], "\xfc\xfd\xff\xff\xff\xff\xff\xff", 8);
        for (int byte = 0; byte < 8; byte++)
            blocks[i][8 + byte] = noise(seed)[4 * i + byte / 2];
    }
    return blocks[0];
}

// Every block size, linear and sRGB in turn, with sides that are no multiple of most.
void astc_sizes(int frame) {
    static const int sides[][2] = {{4, 4}, {5, 4},  {5, 5},  {6, 5},  {6, 6},   {8, 5},   {8, 6},
                                   {8, 8}, {10, 5}, {10, 6}, {10, 8}, {10, 10}, {12, 10}, {12, 12}};
    for (int i = 0; i < COUNT(sides); i++) {
        GLubyte blocks[16][16];
        memcpy(blocks, noise(frame + i), sizeof blocks);
        // A 4x4 grid of 2-bit weights between two RGB colours, which are noise like the weights.
        for (int block = 0; block < COUNT(blocks); block++) {
            blocks[block][0] = 0x42;
            blocks[block][1] = 0;
            blocks[block][2] |= 1;
        }
        int count = (15 / sides[i][0] + 1) * (15 / sides[i][1] + 1);
        GLenum first = i % 2 ? GL_COMPRESSED_SRGB8_ALPHA8_ASTC_4x4 : GL_COMPRESSED_RGBA_ASTC_4x4;
        GLuint texture = texture_create(GL_TEXTURE_2D);
        glCompressedTexImage2D(GL_TEXTURE_2D, 0, first + i, 16, 16, 0, 16 * count, blocks);
        show_texture(texture, cell(i));
        glDeleteTextures(1, &texture);
    }
}

// The second texture's one block is HDR.
void astc_hdr(int frame) {
    GLuint textures[2];
    for (int i = 0; i < 2; i++) {
        GLubyte block[16] = {0xfc, i ? 0xff : 0xfd, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff};
        memset(block + 8, 0x40 + frame, 8);
        textures[i] = texture_create(GL_TEXTURE_2D);
        glCompressedTexImage2D(GL_TEXTURE_2D, 0, GL_COMPRESSED_RGBA_ASTC_4x4, 4, 4, 0, 16, block);
        show_texture(textures[i], cell(i));
    }
    glDeleteTextures(2, textures);
}

void compressed_updates(int frame) {
    const GLenum astc = GL_COMPRESSED_RGBA_ASTC_4x4, srgb = GL_COMPRESSED_SRGB8_ALPHA8_ASTC_4x4,
                 bptc = GL_COMPRESSED_RGBA_BPTC_UNORM_EXT;
    static GLuint mipmapped, layers, cube, show_layer, show_cube;
    if (frame == 0) {
        mipmapped = texture_create(GL_TEXTURE_2D);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
        glTexStorage2D(GL_TEXTURE_2D, 2, astc, 16, 16);
        glCompressedTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 16, 16, astc, 256, astc_blocks(1));
        glCompressedTexSubImage2D(GL_TEXTURE_2D, 1, 0, 0, 8, 8, astc, 64, astc_blocks(2));
        layers = texture_create(GL_TEXTURE_2D_ARRAY);
        glCompressedTexImage3D(GL_TEXTURE_2D_ARRAY, 0, srgb, 8, 8, 2, 0, 128, astc_blocks(3));
        show_layer =
            quad_program(FRAGMENT("uniform highp sampler2DArray s;", "texture(s, vec3(uv, 1))"));
        show_cube = quad_program(
            FRAGMENT("uniform samplerCube s;", "texture(s, vec3(-1, uv * 2.0 - 1.0))"));
        cube = texture_create(GL_TEXTURE_CUBE_MAP);
    }
    glBindTexture(GL_TEXTURE_2D, mipmapped);
    glCompressedTexSubImage2D(GL_TEXTURE_2D, frame % 2, 4, frame / 2 % 2 * 4, 4, 4, astc, 16,
                              astc_blocks(frame + 4));
    show_texture(mipmapped, cell(0));
    show_texture(mipmapped, (struct box){16, 0, 8, 8, 0});
    GLuint buffer = buffer_create(GL_PIXEL_UNPACK_BUFFER, 256, astc_blocks(frame));
    glBindTexture(GL_TEXTURE_2D_ARRAY, layers);
    glCompressedTexSubImage3D(GL_TEXTURE_2D_ARRAY, 0, 4, 0, 0, 4, 4, 2, srgb, 32, at_offset(32));
    glDeleteBuffers(1, &buffer);
    quad_draw(show_layer, cell(2));
    glBindTexture(GL_TEXTURE_CUBE_MAP, cube);
    for (int face = 0; face < 6; face++)
        glCompressedTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, bptc, 8, 8, 0, 64,
                               noise(frame * 6 + face));
    quad_draw(show_cube, cell(3));
    paint(cell(4), WHITE);
    GLuint etc1 = texture_create(GL_TEXTURE_2D);
    glCompressedTexImage2D(GL_TEXTURE_2D, 0, GL_ETC1_RGB8_OES, 4, 4, 0, 8,
                           "\x5a\xc3\x96\x24\x0f\x33\x55\xaa");
    show_texture(etc1, cell(5));
    glDeleteTextures(1, &etc1);
}
