/* Rules of the specifications that the stand-in must keep, and that no picture shows. */
#include "tests/tegra/cuda/cuda.h"
#include "video.h"
#include <string.h>

static GLuint bind_new_renderbuffer_target(void) {
    GLuint framebuffer, renderbuffer;
    glGenFramebuffers(1, &framebuffer);
    glGenRenderbuffers(1, &renderbuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, renderbuffer);
    return renderbuffer;
}

static bool pixel_is(int x, int y, const uint8_t *wanted) {
    uint8_t rgba[4] = {0};
    glReadPixels(x, y, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, rgba);
    return memcmp(rgba, wanted, sizeof rgba) == 0;
}

static void images(void) {
    harness_open_window(3);
    NvBufSurface *first = video_buffer(NVBUF_COLOR_FORMAT_RGBA);
    EGLImage handle = video_map_image(first);
    require(NvBufSurfaceUnMapEglImage(first, 0) == 0);
    make_texture(GL_TEXTURE_2D, GL_NEAREST);
    PROC(glEGLImageTargetTexture2DOES)(GL_TEXTURE_2D, handle);
    require(glGetError() == GL_INVALID_VALUE);
    require(video_map_image(video_buffer(NVBUF_COLOR_FORMAT_NV12)) == handle);
    PROC(glEGLImageTargetTexture2DOES)(GL_TEXTURE_2D, handle);
    require(glGetError() == GL_INVALID_OPERATION);
    require(!eglCreateImage(harness.display, NULL, EGL_LINUX_DMA_BUF_EXT, NULL, NULL));
    require(eglGetError() == EGL_BAD_PARAMETER);
    require(eglGetError() == EGL_SUCCESS);
}

static void mailbox(void) {
    harness_open_window(3);
    EGLStreamKHR stream = PROC(eglCreateStreamKHR)(harness.display, NULL);
    require(!PROC(eglStreamConsumerGLTextureExternalKHR)(harness.display, stream));
    require(eglGetError() == EGL_BAD_ACCESS);
    GLuint consumer = make_texture(GL_TEXTURE_EXTERNAL_OES, GL_NEAREST);
    require(PROC(eglStreamConsumerGLTextureExternalKHR)(harness.display, stream));
    require(!PROC(eglStreamConsumerAcquireKHR)(harness.display, stream));
    require(eglGetError() == EGL_BAD_STATE_KHR);
    for (int seed = 0; seed < 3; seed++)
        require(harness_stand_in()->camera_present(stream, WIDTH, HEIGHT, picture_rgba(seed)));

    GLint other = (GLint)make_texture(GL_TEXTURE_EXTERNAL_OES, GL_NEAREST), bound;
    glLineWidth(-1);
    require(PROC(eglStreamConsumerAcquireKHR)(harness.display, stream));
    glGetIntegerv(GL_TEXTURE_BINDING_EXTERNAL_OES, &bound);
    require(bound == other && glGetError() == GL_INVALID_VALUE);
    glBindTexture(GL_TEXTURE_EXTERNAL_OES, consumer);
    make_texture_program(GL_TEXTURE_EXTERNAL_OES);
    draw_tile(2);
    require(pixel_is(0, HEIGHT - 1, picture_rgba(2)));
}

static void damage(void) {
    harness_open_window(3);
    EGLint age;
    require(!PROC(eglSetDamageRegionKHR)(harness.display, harness.surface, NULL, 0));
    require(eglGetError() == EGL_BAD_ACCESS);
    for (int frame = 0; frame < 5; frame++) {
        require(eglQuerySurface(harness.display, harness.surface, EGL_BUFFER_AGE_EXT, &age));
        require(PROC(eglSetDamageRegionKHR)(harness.display, harness.surface, NULL, 0));
        require(!age || pixel_is(0, 0, (const uint8_t[]){frame - 2, 0, 0, 255}));
        glClearColor((GLfloat)frame / 255, 0, 0, 1);
        glClear(GL_COLOR_BUFFER_BIT);
        harness_swap();
        require(eglGetCurrentSurface(EGL_DRAW) == harness.surface);
    }
}

static void implicit_resolve(void) {
    harness_open_pbuffer(3);
    bind_new_renderbuffer_target();
    PROC(glRenderbufferStorageMultisampleEXT)(GL_RENDERBUFFER, 4, GL_RGBA8, WIDTH, HEIGHT);
    clear_window();
    require(pixel_is(0, 0, (const uint8_t[]){0, 0, 51, 255}));

    __typeof__(glFramebufferTexture2DMultisampleEXT) *attach =
        PROC(glFramebufferTexture2DMultisampleEXT);
    attach(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, make_rgba_texture(), 0, 8);
    make_color_program();
    GLuint buffer = make_buffer(GL_ARRAY_BUFFER, TRIANGLE_SIZE, triangle(50));
    glViewport(8, 8, 8, 8);
    for (int seed = 0; seed < 2; seed++) {
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE,
                        picture_rgba(seed));
        draw_triangle(buffer);
        require(pixel_is(0, 0, picture_rgba(seed)) && pixel_is(8, 8, picture_rgba(50)));
    }
    require(glGetError() == GL_NO_ERROR);
}

static void sample_counts(void) {
    harness_open_pbuffer(3);
    GLint counts[2], samples;
    GLint64 limit;
    GLuint texture;
    glGetInteger64v(GL_MAX_SAMPLES, &limit);
    glGetInternalformativ(GL_RENDERBUFFER, GL_RGBA8, GL_SAMPLES, 2, counts);
    require(limit == 8 && counts[0] == 8 && counts[1] == 4);
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D_MULTISAMPLE, texture);
    glTexStorage2DMultisample(GL_TEXTURE_2D_MULTISAMPLE, 8, GL_RGBA8, WIDTH, HEIGHT, GL_TRUE);
    glGetTexLevelParameteriv(GL_TEXTURE_2D_MULTISAMPLE, 0, GL_TEXTURE_SAMPLES, &samples);
    require(samples == 8);
    bind_new_renderbuffer_target();
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, 9, GL_RGBA8, WIDTH, HEIGHT);
    require(glGetError() == GL_INVALID_OPERATION);
}

static void shaders(void) {
    static const char source[] = "#version 300 es\nin layout(location = 0) vec4 corner;\n"
                                 "void main() { gl_Position = corner; }\n";
    harness_open_pbuffer(3);
    char kept[sizeof source];
    glGetShaderSource(compile(GL_VERTEX_SHADER, source, 0), sizeof kept, NULL, kept);
    require(strcmp(kept, source) == 0);
    GLuint program = make_program("#version 310 es\nlayout(location = 1) uniform vec4 corner;\n"
                                  "void main() { gl_Position = corner; }\n",
                                  "#version 310 es\nvoid main() {}\n");
    require(glGetUniformLocation(program, "corner") == 1);
    glUniform4f(1, 0, 0, 0, 1);
    require(glGetError() == GL_NO_ERROR);
}

static void wrong_types(void) {
    harness_open_pbuffer(3);
    GLint whole[4];
    GLfloat real[4];
    glGetVertexAttribIiv(1, GL_CURRENT_VERTEX_ATTRIB, whole);
    require(whole[3] == 1);
    glVertexAttribI4i(1, -7, 0, 0, 0);
    glGetVertexAttribfv(1, GL_CURRENT_VERTEX_ATTRIB, real);
    require(real[0] == -7);
    make_rgba_texture();
    glTexParameterfv(GL_TEXTURE_2D, GL_TEXTURE_BORDER_COLOR, (GLfloat[]){2, 0, 0, 1});
    glGetTexParameterIiv(GL_TEXTURE_2D, GL_TEXTURE_BORDER_COLOR, whole);
    require(whole[0] == 2);
    glStencilMask(~1u);
    glGetIntegerv(GL_STENCIL_WRITEMASK, whole);
    require(whole[0] == INT32_MAX);
}

static void undefined_contents(void) {
    static const uint8_t poison[4] = {0x3b, 0x3b, 0x3b, 0x3b};
    harness_open_pbuffer(3);
    bind_new_renderbuffer_target();
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, WIDTH, HEIGHT);
    require(pixel_is(0, 0, poison));
    for (int is_immutable = 0; is_immutable < 2; is_immutable++) {
        GLuint texture = make_rgba_texture();
        if (is_immutable)
            glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, WIDTH, HEIGHT);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
        require(pixel_is(0, 0, poison));
        clear_window();
        glInvalidateFramebuffer(GL_FRAMEBUFFER, 1, (GLenum[]){GL_COLOR_ATTACHMENT0});
        require(pixel_is(0, 0, poison));
    }
    make_buffer(GL_ARRAY_BUFFER, 8, NULL);
    require(!memcmp(glMapBufferRange(GL_ARRAY_BUFFER, 4, 4, GL_MAP_READ_BIT), poison, 4));
}

static void unreadable_maps(void) {
    harness_open_pbuffer(3);
    make_buffer(GL_ARRAY_BUFFER, 8, "abcdefgh");
    char *bytes = glMapBufferRange(GL_ARRAY_BUFFER, 0, 8, GL_MAP_WRITE_BIT);
    require(memcmp(bytes, "abcd", 4) != 0);
    bytes[1] = bytes[6] = '-';
    glUnmapBuffer(GL_ARRAY_BUFFER);
    require(!memcmp(glMapBufferRange(GL_ARRAY_BUFFER, 0, 8, GL_MAP_READ_BIT), "a-cdef-h", 8));
}

static void late_stores(void) {
    harness_open_pbuffer(3);
    GLuint program = glCreateProgram(), texture = make_texture(GL_TEXTURE_2D, GL_NEAREST);
    glAttachShader(program,
                   compile(GL_COMPUTE_SHADER,
                           "#version 310 es\nlayout(local_size_x = 1) in;\n"
                           "layout(std430) buffer Out { int word; };\n"
                           "layout(rgba8) writeonly uniform highp image2D image;\n"
                           "void main() { word = 5; imageStore(image, ivec2(0), vec4(1)); }",
                           0));
    link_and_use(program);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 1, 1);
    glBindImageTexture(0, texture, 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA8);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, make_buffer(GL_ARRAY_BUFFER, 4, NULL));
    bind_new_renderbuffer_target();
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    glDispatchCompute(1, 1, 1);
    for (int has_barrier = 0; has_barrier < 2; has_barrier++) {
        require(pixel_is(0, 0, (const uint8_t[]){255, 255, 255, 255}) == has_barrier);
        require((*(int *)glMapBufferRange(GL_ARRAY_BUFFER, 0, 4, GL_MAP_READ_BIT) == 5) ==
                has_barrier);
        glUnmapBuffer(GL_ARRAY_BUFFER);
        glMemoryBarrier(GL_FRAMEBUFFER_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT);
    }
}

static void reused_names(void) {
    const struct {
        void (*make)(GLsizei, GLuint *), (*delete)(GLsizei, const GLuint *);
    } kinds[] = {{glGenBuffers, glDeleteBuffers},
                 {glGenTextures, glDeleteTextures},
                 {glGenSamplers, glDeleteSamplers},
                 {glGenRenderbuffers, glDeleteRenderbuffers},
                 {glGenFramebuffers, glDeleteFramebuffers}};
    harness_open_pbuffer(3);
    for (int i = 0; i < COUNT(kinds); i++) {
        GLuint names[2], next;
        kinds[i].make(2, names);
        kinds[i].delete(1, names);
        kinds[i].make(1, &next);
        require(next == names[0]);
    }
    GLuint program = glCreateProgram();
    glDeleteProgram(program);
    require(glCreateProgram() == program);
}

/* It ends frames, so that a test can capture it too. */
static void external_wrap_modes(void) {
    static const GLfloat beyond[8] = {1, -1, 2, -1, 1, 1, 2, 1};
    harness_open_pbuffer(3);
    NvBufSurface *buffer = video_buffer(NVBUF_COLOR_FORMAT_RGBA);
    video_decode(buffer, 1);
    make_texture(GL_TEXTURE_EXTERNAL_OES, GL_NEAREST);
    PROC(glEGLImageTargetTexture2DOES)(GL_TEXTURE_EXTERNAL_OES, video_map_image(buffer));
    glTexParameteri(GL_TEXTURE_EXTERNAL_OES, GL_TEXTURE_WRAP_S, GL_REPEAT);
    glTexParameteri(GL_TEXTURE_EXTERNAL_OES, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_BORDER);
    glTexParameterfv(GL_TEXTURE_EXTERNAL_OES, GL_TEXTURE_BORDER_COLOR, (GLfloat[]){1, 0, 1, 1});
    make_texture_program(GL_TEXTURE_EXTERNAL_OES);
    glViewport(0, 0, WIDTH, WINDOW_HEIGHT);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, quad_positions);
    glVertexAttribPointer(1, 2, GL_FLOAT, GL_FALSE, 0, beyond);
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
    while (harness_next_frame()) {
        clear_window();
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
        require(pixel_is(0, 0, (const uint8_t[]){255, 0, 255, 255}));
        require(pixel_is(0, HEIGHT, picture_rgba(1)));
        harness_swap();
    }
}

static void cuda_renderbuffer(void) {
    harness_open_pbuffer(3);
    GLuint renderbuffer = bind_new_renderbuffer_target();
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, WIDTH, HEIGHT);
    clear_window();
    CUgraphicsResource resource;
    CUarray array;
    require(cudaGraphicsGLRegisterBuffer(&resource, 12345, 0) == CUDA_ERROR_INVALID_VALUE);
    require(!cudaGraphicsGLRegisterImage(&resource, renderbuffer, GL_RENDERBUFFER, 0));
    require(cudaGraphicsUnmapResources(1, &resource, NULL) == CUDA_ERROR_NOT_MAPPED);
    require(!cudaGraphicsMapResources(1, &resource, NULL));
    require(!cudaGraphicsSubResourceGetMappedArray(&array, resource, 0, 0));
    require(!cudaMemcpy2DToArray(array, 0, 0, picture_rgba(1), 4, 4, 1, cudaMemcpyHostToDevice));
    require(!cudaGraphicsUnmapResources(1, &resource, NULL));
    require(pixel_is(0, 0, picture_rgba(1)) && pixel_is(1, 0, (const uint8_t[]){0, 0, 51, 255}));
}

/* Work waits on its stream until something orders it, also through a pointer that was kept. */
static void cuda_streams(void) {
    harness_open_pbuffer(3);
    GLuint buffer = make_buffer(GL_ARRAY_BUFFER, 1, "a");
    CUstream streams[2];
    void *pointer;
    for (int i = 0; i < 2; i++)
        require(!cudaStreamCreateWithFlags(&streams[i], CU_STREAM_NON_BLOCKING));
    require(!cudaGLRegisterBufferObject(buffer) && !cudaGLMapBufferObject(&pointer, buffer));
    for (int i = 0; i < 2; i++)
        require(!cudaMemcpyAsync(pointer, &"bc"[i], 1, cudaMemcpyHostToDevice, streams[i]));
    require(!cudaGLUnmapBufferObjectAsync(buffer, streams[0]));
    for (int i = 0; i < 2; i++) {
        require(*(char *)glMapBufferRange(GL_ARRAY_BUFFER, 0, 1, GL_MAP_READ_BIT) == "bc"[i]);
        require(glUnmapBuffer(GL_ARRAY_BUFFER) && !cudaStreamSynchronize(streams[1]));
    }
}

const struct program programs[] = {
    {.name = "images", .run = images},
    {.name = "mailbox", .run = mailbox},
    {.name = "damage", .run = damage},
    {.name = "implicit_resolve", .run = implicit_resolve},
    {.name = "sample_counts", .run = sample_counts},
    {.name = "shaders", .run = shaders},
    {.name = "wrong_types", .run = wrong_types},
    {.name = "undefined_contents", .run = undefined_contents},
    {.name = "unreadable_maps", .run = unreadable_maps},
    {.name = "late_stores", .run = late_stores},
    {.name = "reused_names", .run = reused_names},
    {.name = "external_wrap_modes", .run = external_wrap_modes},
    {.name = "cuda_renderbuffer", .run = cuda_renderbuffer},
    {.name = "cuda_streams", .run = cuda_streams},
    {0},
};
