/* Programs that link the CUDA runtime. A copy from the host takes the place of a kernel. */
#include "harness.h"
#include "tests/tegra/cuda/cuda.h"
#include <pthread.h>

#define require_cuda(call) require((call) == CUDA_SUCCESS)

/* The calls of NVIDIA's simpleGLES sample, twice a frame. */
static void run_cuda_buffer(void) {
    harness_open_pbuffer(3);
    make_color_program();
    GLuint vertex_array, buffer = make_buffer(GL_ARRAY_BUFFER, TRIANGLE_SIZE, NULL);
    glGenVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
    CUgraphicsResource resource;
    require_cuda(
        cudaGraphicsGLRegisterBuffer(&resource, buffer, CU_GRAPHICS_REGISTER_FLAGS_WRITE_DISCARD));
    while (harness_next_frame()) {
        clear_window();
        for (int i = 0; i < 2; i++) {
            void *vertices;
            size_t size;
            require_cuda(cudaGraphicsMapResources(1, &resource, NULL));
            require_cuda(cudaGraphicsResourceGetMappedPointer(&vertices, &size, resource));
            require(size == TRIANGLE_SIZE);
            require_cuda(cudaMemcpy(vertices, triangle(harness.frame + i * SECOND_PICTURE), size,
                                    cudaMemcpyHostToDevice));
            require_cuda(cudaGraphicsUnmapResources(1, &resource, NULL));
            choose_tile(i);
            draw_triangle(buffer);
        }
        glFinish();
        harness_swap();
    }
    require_cuda(cudaGraphicsUnregisterResource(resource));
}

static void run_cuda_texture(void) {
    harness_open_pbuffer(3);
    make_texture_program(GL_TEXTURE_2D);
    CUgraphicsResource resource;
    require_cuda(cudaGraphicsGLRegisterImage(&resource, make_rgba_texture(), GL_TEXTURE_2D, 0));
    while (harness_next_frame()) {
        CUarray array;
        require_cuda(cudaGraphicsMapResources(1, &resource, NULL));
        require_cuda(cudaGraphicsSubResourceGetMappedArray(&array, resource, 0, 0));
        require_cuda(cudaMemcpy2DToArray(array, 0, 0, picture_rgba(harness.frame), PITCH, PITCH,
                                         HEIGHT, cudaMemcpyHostToDevice));
        require_cuda(cudaGraphicsUnmapResources(1, &resource, NULL));
        clear_window();
        draw_tile(0);
        harness_swap();
    }
    require_cuda(cudaGraphicsUnregisterResource(resource));
}

static CUstream make_stream(void) {
    CUstream stream;
    require_cuda(cudaStreamCreateWithFlags(&stream, CU_STREAM_NON_BLOCKING));
    return stream;
}

static struct {
    CUgraphicsResource resource;
    CUstream stream;
    char *scratch;
    bool only_reads;
} filter;

/* Exchanges the halves of the picture, so that the result needs both GL's work and CUDA's. */
static void *run_filter(void *unused) {
    const size_t half = HEIGHT / 2;
    CUarray array;
    require_cuda(cudaGraphicsMapResources(1, &filter.resource, filter.stream));
    require_cuda(cudaGraphicsSubResourceGetMappedArray(&array, filter.resource, 0, 0));
    require_cuda(cudaMemcpy2DFromArrayAsync(filter.scratch, PITCH, array, 0, 0, PITCH, HEIGHT,
                                            cudaMemcpyDeviceToDevice, filter.stream));
    for (size_t i = 0; i < 2 && !filter.only_reads; i++)
        require_cuda(cudaMemcpy2DToArrayAsync(array, 0, (1 - i) * half,
                                              filter.scratch + i * half * PITCH, PITCH, PITCH, half,
                                              cudaMemcpyDeviceToDevice, filter.stream));
    require_cuda(cudaGraphicsUnmapResources(1, &filter.resource, filter.stream));
    return unused;
}

/* GL draws into a registered texture, CUDA filters it, and GL shows it. The map is the only flush
 * before the filter; in odd frames one follows it. */
static void draw_and_filter(bool has_worker) {
    harness_open_pbuffer(3);
    make_texture_program(GL_TEXTURE_2D);
    GLuint source = make_rgba_texture(), target = make_rgba_texture(), framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, target, 0);
    require_cuda(cudaGraphicsGLRegisterImage(&filter.resource, target, GL_TEXTURE_2D, 0));
    require_cuda(cudaMalloc((void **)&filter.scratch, PICTURE_SIZE));
    filter.stream = make_stream();
    while (harness_next_frame()) {
        pthread_t worker;
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        glBindTexture(GL_TEXTURE_2D, source);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE,
                        picture_rgba(held_seed(harness.frame)));
        draw_tile(2);
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        if (has_worker)
            require(!pthread_create(&worker, NULL, run_filter, NULL) &&
                    !pthread_join(worker, NULL));
        else
            run_filter(NULL);
        if (harness.frame % 2)
            glFlush();
        glBindTexture(GL_TEXTURE_2D, target);
        clear_window();
        draw_tile(0);
        harness_swap();
    }
    require_cuda(cudaGraphicsUnregisterResource(filter.resource));
}

static void run_cuda_in_place(void) {
    draw_and_filter(false);
}

static void run_cuda_worker(void) {
    draw_and_filter(true);
}

static void run_cuda_read_only(void) {
    filter.only_reads = true;
    draw_and_filter(false);
}

/* The second triangle lies behind the first in the buffer, so GL need not finish in between. */
static void run_cuda_kept_pointer(void) {
    harness_open_pbuffer(3);
    make_color_program();
    GLuint buffer = make_buffer(GL_ARRAY_BUFFER, (size_t)2 * TRIANGLE_SIZE, NULL);
    CUgraphicsResource resource;
    CUstream stream = make_stream();
    char *vertices;
    size_t size;
    require_cuda(cudaGraphicsGLRegisterBuffer(&resource, buffer, 0));
    require_cuda(cudaGraphicsMapResources(1, &resource, NULL));
    require_cuda(cudaGraphicsResourceGetMappedPointer((void **)&vertices, &size, resource));
    require_cuda(cudaGraphicsUnmapResources(1, &resource, NULL));
    while (harness_next_frame()) {
        glFinish();
        clear_window();
        require_cuda(
            cudaMemcpy(vertices, triangle(harness.frame), TRIANGLE_SIZE, cudaMemcpyHostToDevice));
        require_cuda(cudaDeviceSynchronize());
        choose_tile(0);
        draw_triangle(buffer);
        require_cuda(cudaMemcpyAsync(vertices + TRIANGLE_SIZE,
                                     triangle(harness.frame + SECOND_PICTURE), TRIANGLE_SIZE,
                                     cudaMemcpyHostToDevice, stream));
        require_cuda(cudaStreamSynchronize(stream));
        choose_tile(1);
        glDrawArrays(GL_TRIANGLES, 3, 3);
        harness_swap();
    }
    require_cuda(cudaGraphicsUnregisterResource(resource));
}

static void run_cuda_buffer_object(void) {
    harness_open_pbuffer(3);
    make_color_program();
    GLuint buffer = make_buffer(GL_ARRAY_BUFFER, TRIANGLE_SIZE, NULL);
    CUstream stream = make_stream();
    require_cuda(cudaGLRegisterBufferObject(buffer));
    while (harness_next_frame()) {
        clear_window();
        for (int i = 0; i < 2; i++) {
            void *vertices;
            require_cuda(i ? cudaGLMapBufferObjectAsync(&vertices, buffer, stream)
                           : cudaGLMapBufferObject(&vertices, buffer));
            require_cuda(cudaMemcpyAsync(vertices, triangle(harness.frame + i * SECOND_PICTURE),
                                         TRIANGLE_SIZE, cudaMemcpyHostToDevice, i ? stream : NULL));
            require_cuda(i ? cudaGLUnmapBufferObjectAsync(buffer, stream)
                           : cudaGLUnmapBufferObject(buffer));
            choose_tile(i);
            draw_triangle(buffer);
        }
        harness_swap();
    }
    require_cuda(cudaGLUnregisterBufferObject(buffer));
}

const struct program programs[] = {
    {"cuda_buffer", run_cuda_buffer, .is_portable = true},
    {"cuda_texture", run_cuda_texture, .is_portable = true},
    {"cuda_in_place", run_cuda_in_place, .is_portable = true},
    {"cuda_worker", run_cuda_worker, .is_portable = true},
    {"cuda_read_only", run_cuda_read_only, .is_portable = true},
    {"cuda_kept_pointer", run_cuda_kept_pointer, .is_portable = true},
    {"cuda_buffer_object", run_cuda_buffer_object, .is_portable = true},
    {0},
};
