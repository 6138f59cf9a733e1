/* Programs of desktop OpenGL that show what CUDA writes. */
#include "harness.h"
#include "tests/tegra/cuda/cuda.h"

#define require_cuda(call) require((call) == CUDA_SUCCESS)
/* The headers of desktop OpenGL clash with those of OpenGL ES. */
#define CALL(name, ...) ((void (*)(__VA_ARGS__))harness_load(#name))
enum {
    VERTEX_ARRAY = 0x8074,
    COLOR_ARRAY = 0x8076
};

static void open_desktop(EGLint profile) {
    const EGLint size[] = {EGL_WIDTH, WINDOW_WIDTH, EGL_HEIGHT, WINDOW_HEIGHT, EGL_NONE};
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION,
                              3,
                              EGL_CONTEXT_MINOR_VERSION,
                              3,
                              EGL_CONTEXT_OPENGL_PROFILE_MASK,
                              profile,
                              EGL_NONE};
    harness_open_display(harness_device_display(), EGL_PBUFFER_BIT);
    require(eglBindAPI(EGL_OPENGL_API));
    harness.surface = eglCreatePbufferSurface(harness.display, harness.config, size);
    harness.context = eglCreateContext(harness.display, harness.config, NULL, version);
    require(eglMakeCurrent(harness.display, harness.surface, harness.surface, harness.context));
}

static CUgraphicsResource share_buffer(GLuint buffer) {
    CUgraphicsResource resource;
    require_cuda(cudaGraphicsGLRegisterBuffer(&resource, buffer, 0));
    return resource;
}

static void fill_buffer(CUgraphicsResource resource, const void *bytes) {
    void *memory;
    size_t size;
    require_cuda(cudaGraphicsMapResources(1, &resource, NULL));
    require_cuda(cudaGraphicsResourceGetMappedPointer(&memory, &size, resource));
    require_cuda(cudaMemcpy(memory, bytes, size, cudaMemcpyHostToDevice));
    require_cuda(cudaGraphicsUnmapResources(1, &resource, NULL));
}

static void draw_textured_block(int tile) {
    choose_tile(tile);
    glEnable(GL_TEXTURE_2D);
    CALL(glColor3f, GLfloat, GLfloat, GLfloat)(1, 1, 1);
    CALL(glBegin, GLenum)(GL_TRIANGLE_STRIP);
    for (size_t corner = 0; corner < 4; corner++) {
        CALL(glTexCoord2fv, const GLfloat *)(quad_coordinates + 2 * corner);
        CALL(glVertex2fv, const GLfloat *)(quad_positions + 2 * corner);
    }
    CALL(glEnd, void)();
    glDisable(GL_TEXTURE_2D);
}

/* The first half is what jetson-inference's display does. */
static void run_cuda_display(void) {
    open_desktop(EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT);
    make_rgba_texture();
    CUgraphicsResource resource =
        share_buffer(make_buffer(GL_PIXEL_UNPACK_BUFFER, PICTURE_SIZE, NULL));
    while (harness_next_frame()) {
        clear_window();
        fill_buffer(resource, picture_rgba(harness.frame));
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
        draw_textured_block(0);
        fill_buffer(resource, picture_rgba(harness.frame + SECOND_PICTURE));
        CALL(glWindowPos2i, GLint, GLint)(WIDTH, 0);
        CALL(glDrawPixels, GLsizei, GLsizei, GLenum, GLenum, const void *)
        (WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
        harness_swap();
    }
    require_cuda(cudaGraphicsUnregisterResource(resource));
}

static void run_cuda_fixed_arrays(void) {
    open_desktop(EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT);
    CUgraphicsResource vertices = share_buffer(make_buffer(GL_ARRAY_BUFFER, TRIANGLE_SIZE, NULL)),
                       texture;
    require_cuda(cudaGraphicsGLRegisterImage(&texture, make_rgba_texture(), GL_TEXTURE_2D, 0));
    CALL(glVertexPointer, GLint, GLenum, GLsizei, const void *)
    (2, GL_FLOAT, sizeof(struct vertex), NULL);
    CALL(glColorPointer, GLint, GLenum, GLsizei, const void *)
    (4, GL_FLOAT, sizeof(struct vertex), (void *)offsetof(struct vertex, color));
    CALL(glEnableClientState, GLenum)(VERTEX_ARRAY);
    CALL(glEnableClientState, GLenum)(COLOR_ARRAY);
    while (harness_next_frame()) {
        CUarray array;
        clear_window();
        fill_buffer(vertices, triangle(harness.frame));
        choose_tile(0);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        require_cuda(cudaGraphicsMapResources(1, &texture, NULL));
        require_cuda(cudaGraphicsSubResourceGetMappedArray(&array, texture, 0, 0));
        require_cuda(cudaMemcpy2DToArray(array, 0, 0, picture_rgba(harness.frame), PITCH, PITCH,
                                         HEIGHT, cudaMemcpyHostToDevice));
        require_cuda(cudaGraphicsUnmapResources(1, &texture, NULL));
        draw_textured_block(1);
        harness_swap();
    }
    require_cuda(cudaGraphicsUnregisterResource(vertices));
    require_cuda(cudaGraphicsUnregisterResource(texture));
}

static void run_cuda_core(void) {
    open_desktop(EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT);
    make_program("#version 330\nin vec4 position, extra; out vec4 color;\n"
                 "void main() { gl_Position = position; color = extra; }\n",
                 "#version 330\nin vec4 color; out vec4 pixel; void main() { pixel = color; }\n");
    GLuint vertex_array, buffer = make_buffer(GL_ARRAY_BUFFER, TRIANGLE_SIZE, NULL);
    CUgraphicsResource resource = share_buffer(buffer);
    glGenVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
    while (harness_next_frame()) {
        clear_window();
        for (int i = 0; i < 2; i++) {
            fill_buffer(resource, triangle(harness.frame + i * SECOND_PICTURE));
            choose_tile(i);
            draw_triangle(buffer);
        }
        harness_swap();
    }
    require_cuda(cudaGraphicsUnregisterResource(resource));
}

const struct program programs[] = {
    {"cuda_display", run_cuda_display, .is_portable = true},
    {"cuda_fixed_arrays", run_cuda_fixed_arrays, .is_portable = true},
    {"cuda_core", run_cuda_core, .is_portable = true},
    {0},
};
