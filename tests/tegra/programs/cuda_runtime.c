/* Programs that link the CUDA runtime. A copy from the host takes the place of a kernel. */
#include "harness.h"
#include "tests/tegra/cuda/cuda.h"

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

const struct program programs[] = {
    {"cuda_buffer", run_cuda_buffer, .is_portable = true},
    {"cuda_texture", run_cuda_texture, .is_portable = true},
    {0},
};
