// The textures, pixel store and framebuffers that only desktop OpenGL has.
#include "draw.h"

static void show_through(GLuint *program, const char *fragment_source, int place) {
    if (!*program) {
        *program = quad_program(fragment_source);
    }
    quad_draw(*program, cell(place));
}

// Each is uploaded before the range, and both changed and drawn to inside it.
static void one_dimension_and_rectangles(int frame) {
    static GLuint line, rows, rectangle, view, framebuffers[3], programs[4];
    if (frame == 0) {
        line = texture_create(GL_TEXTURE_1D);
        glTexImage1D(GL_TEXTURE_1D, 0, GL_RGB10, 16, 0, GL_BGRA, GL_UNSIGNED_INT_8_8_8_8, noise(1));
        glGenerateMipmap(GL_TEXTURE_1D);
        glTexParameteri(GL_TEXTURE_1D, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
        glTexParameterf(GL_TEXTURE_1D, GL_TEXTURE_LOD_BIAS, 1);
        rows = texture_create(GL_TEXTURE_1D_ARRAY);
        glTexStorage2D(GL_TEXTURE_1D_ARRAY, 1, GL_RGBA8, 16, 10);
        glTexSubImage2D(GL_TEXTURE_1D_ARRAY, 0, 0, 0, 16, 10, GL_RGB, GL_UNSIGNED_BYTE_3_3_2,
                        noise(2));
        glGenTextures(1, &view);
        glTextureView(view, GL_TEXTURE_1D, rows, GL_RGBA8, 0, 1, 2, 1);
        rectangle = texture_create(GL_TEXTURE_RECTANGLE);
        glTexImage2D(GL_TEXTURE_RECTANGLE, 0, GL_RGBA, 15, 11, 0, GL_BGR, GL_UNSIGNED_SHORT,
                     noise(3));
        framebuffers[0] = framebuffer_create();
        glFramebufferTexture1D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_1D, line, 1);
        framebuffers[1] = framebuffer_create();
        glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, rows, 0, 2);
        framebuffers[2] = framebuffer_create();
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_RECTANGLE,
                               rectangle, 0);
    }
    for (int i = 0; i < 3; i++) {
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[i]);
        paint((struct box){frame % 8, 0, 1, SIZE, 0}, frame_color(frame));
    }
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glTexSubImage1D(GL_TEXTURE_1D, 1, 7, 1, GL_RGB, GL_UNSIGNED_SHORT_5_6_5_REV, noise(frame));
    glTexSubImage2D(GL_TEXTURE_1D_ARRAY, 0, 10, frame % 8, 3, 2, GL_GREEN, GL_FLOAT,
                    (GLfloat[]){0, 1, 0, 1, 0.5f, 1});
    show_through(&programs[0], FRAGMENT("uniform sampler1D s;", "texture(s, uv.x)"), 0);
    show_through(&programs[1], FRAGMENT("uniform sampler1DArray s;", "texture(s, uv * vec2(1, 9))"),
                 1);
    show_through(&programs[2], FRAGMENT("uniform sampler2DRect s;", "texture(s, uv * 15.0)"), 2);
    glCopyTexSubImage1D(GL_TEXTURE_1D, 0, 0, 16, 4, 16);
    glBindTexture(GL_TEXTURE_1D, view);
    show_through(&programs[3], FRAGMENT("uniform sampler1D s;", "texelFetch(s, int(uv.x * 15), 0)"),
                 3);
    glBindTexture(GL_TEXTURE_1D, line);
}

// A proxy's pixels are never read, so this pointer is good for one of any size.
static void mutable_samples_and_proxies(int frame) {
    static GLuint texture, framebuffer, program;
    if (frame == 0) {
        glGenTextures(1, &texture);
        glBindTexture(GL_TEXTURE_2D_MULTISAMPLE, texture);
        framebuffer = framebuffer_create();
    }
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    if (frame == 0 || frame == 7) {
        glTexImage2DMultisample(GL_TEXTURE_2D_MULTISAMPLE, 4, frame ? GL_RGBA16 : GL_RGB, SIZE,
                                SIZE, GL_TRUE);
        glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0);
        glInvalidateTexImage(texture, 0);
        glClear(GL_COLOR_BUFFER_BIT);
    }
    paint((struct box){frame * 5.4f, 3.5f, 4.3f, 50, 0}, frame_color(frame));
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    show_through(&program, FRAGMENT("uniform sampler2DMS s;", "texelFetch(s, ivec2(uv * 63), 2)"),
                 5);
    GLint width = 0;
    glTexImage2D(GL_PROXY_TEXTURE_2D, 0, GL_RGBA8, 4096, 4096, 0, GL_RGBA, GL_FLOAT, at_offset(16));
    glGetTexLevelParameteriv(GL_PROXY_TEXTURE_2D, 0, GL_TEXTURE_WIDTH, &width);
    observe("the proxy's width", width);
}

// The whole store is set once, and must neither disturb jgfx nor be lost.
static void pixel_store_left_set(int frame) {
    static GLuint deep, blocks, volume, buffer;
    GLubyte ignored[PALETTE_BYTES];
    if (frame == 0) {
        deep = texture_create(GL_TEXTURE_2D);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA12, 16, 16, 0, GL_RGBA, GL_UNSIGNED_SHORT, noise(1));
        blocks = texture_create(GL_TEXTURE_2D);
        glCompressedTexImage2D(GL_TEXTURE_2D, 0, GL_COMPRESSED_RG_RGTC2, 16, 16, 0, 256, noise(2));
        volume = texture_create(GL_TEXTURE_3D);
        glTexImage3D(GL_TEXTURE_3D, 0, GL_RG16, 4, 2, 3, 0, GL_RG, GL_UNSIGNED_SHORT, noise(3));
        buffer = buffer_create(GL_UNIFORM_BUFFER, PALETTE_BYTES, noise(4));
        const GLenum store[][2] = {{GL_UNPACK_SWAP_BYTES, 1},
                                   {GL_PACK_SWAP_BYTES, 1},
                                   {GL_UNPACK_ROW_LENGTH, 24},
                                   {GL_UNPACK_SKIP_PIXELS, 8},
                                   {GL_UNPACK_SKIP_ROWS, 4},
                                   {GL_PACK_IMAGE_HEIGHT, 3},
                                   {GL_PACK_SKIP_IMAGES, 1},
                                   {GL_UNPACK_COMPRESSED_BLOCK_WIDTH, 4},
                                   {GL_UNPACK_COMPRESSED_BLOCK_HEIGHT, 4},
                                   {GL_UNPACK_COMPRESSED_BLOCK_SIZE, 16}};
        for (int i = 0; i < COUNT(store); i++) {
            glPixelStoref(store[i][0], store[i][1]);
        }
    }
    glBindTexture(GL_TEXTURE_2D, blocks);
    glCompressedTexSubImage2D(GL_TEXTURE_2D, 0, frame % 2 * 4, 0, 8, 8, GL_COMPRESSED_RG_RGTC2, 64,
                              noise(frame));
    // Mesa 22 reads stray memory if it has to skip as well as swap.
    glPixelStorei(GL_UNPACK_SKIP_PIXELS, 0);
    glPixelStorei(GL_UNPACK_SKIP_ROWS, 0);
    glBindTexture(GL_TEXTURE_2D, deep);
    glTexSubImage2D(GL_TEXTURE_2D, 0, frame, 0, 2, 8, GL_RGBA, GL_UNSIGNED_SHORT, noise(frame));
    glPixelStorei(GL_UNPACK_SKIP_PIXELS, 8);
    glPixelStorei(GL_UNPACK_SKIP_ROWS, 4);
    glGetTexImage(GL_TEXTURE_3D, 0, GL_RG, GL_UNSIGNED_SHORT, ignored);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, buffer);
    glGetTexImage(GL_TEXTURE_3D, 0, GL_RG, GL_UNSIGNED_SHORT, at_offset(frame * 4));
    glGetTextureSubImage(volume, 0, frame % 4, 0, 2, 1, 1, 1, GL_RG, GL_UNSIGNED_SHORT, 64,
                         at_offset(frame * 4));
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    show_texture(deep, cell(0));
    show_texture(blocks, cell(1));
    show_buffer(buffer, cell(2));
}

// Texture 0 of three targets, as OpenGL 1.0 had it, under a pixel transfer for indices and depths.
static void legacy_textures(int frame) {
    static GLuint depth, programs[4];
    if (frame == 0) {
        glTexParameteri(GL_TEXTURE_2D, GL_GENERATE_MIPMAP, GL_TRUE);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP);
        glTexParameterfv(GL_TEXTURE_2D, GL_TEXTURE_BORDER_COLOR, (GLfloat[]){1, 0, 1, 1});
        glTexImage2D(GL_TEXTURE_2D, 0, 3, 18, 18, 1, GL_ABGR_EXT, GL_UNSIGNED_BYTE, noise(1));
        glTexParameteri(GL_TEXTURE_3D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        glTexImage3D(GL_TEXTURE_3D, 0, GL_INTENSITY, 4, 4, 4, 0, GL_RED, GL_UNSIGNED_SHORT,
                     noise(2));
        glTexParameteri(GL_TEXTURE_1D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        glTexImage1D(GL_TEXTURE_1D, 0, GL_LUMINANCE6_ALPHA2, 32, 0, GL_LUMINANCE, GL_BYTE,
                     noise(3));
        depth = texture_create(GL_TEXTURE_RECTANGLE);
        glTexImage2D(GL_TEXTURE_RECTANGLE, 0, GL_DEPTH_COMPONENT, 8, 8, 0, GL_DEPTH_COMPONENT,
                     GL_UNSIGNED_BYTE, noise(4));
        glTexParameteri(GL_TEXTURE_RECTANGLE, GL_DEPTH_TEXTURE_MODE, GL_ALPHA);
        glPixelMapfv(GL_PIXEL_MAP_I_TO_R, 4, (GLfloat[]){0, 0.2f, 1, 0.5f});
        glPixelTransferi(GL_INDEX_OFFSET, 1);
        glPixelTransferf(GL_DEPTH_SCALE, 0.5f);
        glPixelStorei(GL_UNPACK_LSB_FIRST, GL_TRUE);
    }
    if (frame == 6) {
        glPrioritizeTextures(1, &depth, (GLfloat[]){0.25f});
    }
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, frame, 14, 3, GL_COLOR_INDEX, GL_BITMAP, noise(frame));
    glTexSubImage1D(GL_TEXTURE_1D, 0, frame, 4, GL_COLOR_INDEX, GL_UNSIGNED_BYTE, noise(frame));
    show_through(&programs[0], FRAGMENT("uniform sampler2D s;", "textureLod(s, uv * 1.2, 1.0)"), 0);
    show_through(&programs[1], FRAGMENT("uniform sampler3D s;", "texture(s, uv.xyx).argb"), 1);
    show_through(&programs[2], FRAGMENT("uniform sampler1D s;", "texture(s, uv.x)"), 2);
    show_through(&programs[3], FRAGMENT("uniform sampler2DRect s;", "texture(s, uv * 8).argb"), 3);
}

// No name is generated, the formats are unsized, and the second attachment is the one drawn to.
static void framebuffer_object_extension(int frame) {
    const GLuint framebuffer = 70, colors = 71, depths = 72;
    LOAD(PFNGLBINDFRAMEBUFFEREXTPROC, glBindFramebufferEXT);
    LOAD(PFNGLBINDRENDERBUFFEREXTPROC, glBindRenderbufferEXT);
    LOAD(PFNGLRENDERBUFFERSTORAGEEXTPROC, glRenderbufferStorageEXT);
    LOAD(PFNGLFRAMEBUFFERRENDERBUFFEREXTPROC, glFramebufferRenderbufferEXT);
    glBindFramebufferEXT(GL_FRAMEBUFFER, framebuffer);
    if (frame == 0) {
        attach_texture(GL_COLOR_ATTACHMENT0, GL_RGBA8);
        glBindRenderbufferEXT(GL_RENDERBUFFER, colors);
        glRenderbufferStorageEXT(GL_RENDERBUFFER, GL_RGB, SIZE, SIZE);
        glFramebufferRenderbufferEXT(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT1, GL_RENDERBUFFER, colors);
        glBindRenderbufferEXT(GL_RENDERBUFFER, depths);
        glRenderbufferStorageEXT(GL_RENDERBUFFER, GL_DEPTH_COMPONENT, SIZE, SIZE);
        glFramebufferRenderbufferEXT(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, depths);
        glDrawBuffer(GL_COLOR_ATTACHMENT1);
        glReadBuffer(GL_COLOR_ATTACHMENT1);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        glPixelTransferf(GL_DEPTH_BIAS, 0.25f);
    }
    glDrawBuffer(GL_COLOR_ATTACHMENT0);
    paint(WHOLE, WHITE);
    glDrawBuffer(GL_COLOR_ATTACHMENT1);
    glEnable(GL_DEPTH_TEST);
    paint((struct box){frame * 5, frame * 4, 20, 20, frame % 3 * 0.1f}, frame_color(frame));
    glDisable(GL_DEPTH_TEST);
    show_framebuffer(framebuffer);
    glDrawBuffer(GL_NONE);
    paint(WHOLE, RED);
    glDrawBuffer(GL_BACK);
}

// Each level is larger than the one before, and is the base level in turn.
static void levels_that_grow(int frame) {
    static GLuint texture;
    if (frame == 0) {
        glGenTextures(1, &texture);
        glBindTexture(GL_TEXTURE_2D, texture);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
        for (int level = 4; level >= 0; level--) {
            glTexImage2D(GL_TEXTURE_2D, level, GL_RGBA, 1 << level, 1 << level, 0, GL_RGBA,
                         GL_UNSIGNED_BYTE, noise(level));
        }
    }
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, frame < 8 ? frame * 4 / 7 : 0);
    show_texture(texture, WHOLE);
}

// Until then it has no image, and samples black.
static void default_texture_given_late(int frame) {
    if (frame == 0) {
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    } else if (frame == RANGE_FIRST + 1) {
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 8, 8, 0, GL_RGBA, GL_UNSIGNED_BYTE, noise(1));
    }
    show_texture(0, WHOLE);
}

static const struct scenario scenarios[] = {
    {"default_texture_given_late", .draw = default_texture_given_late},
    {"levels_that_grow", .draw = levels_that_grow},
    {"one_dimension_and_rectangles", .draw = one_dimension_and_rectangles},
    {"mutable_samples_and_proxies", .draw = mutable_samples_and_proxies},
    {"pixel_store_left_set", .draw = pixel_store_left_set},
    {"legacy_textures", .draw = legacy_textures, .context = CONTEXT_COMPATIBILITY},
    {"framebuffer_object_extension", .draw = framebuffer_object_extension,
     .context = CONTEXT_COMPATIBILITY},
    {0},
};
DESKTOP_THEME(scenarios)
