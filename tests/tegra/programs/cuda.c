/* Programs that link the CUDA driver. A copy from the host takes the place of a kernel. */
#include "tests/tegra/cuda/cuda.h"
#include "video.h"

#define require_cuda(call) require((call) == CUDA_SUCCESS)

static void start_cuda(void) {
    CUcontext context;
    require_cuda(cuInit(0));
    require_cuda(cuDevicePrimaryCtxRetain(&context, 0));
    require_cuda(cuCtxSetCurrent(context));
}

static CUDA_MEMCPY2D copy_of_picture(int seed) {
    return (CUDA_MEMCPY2D){.srcMemoryType = CU_MEMORYTYPE_HOST,
                           .srcHost = picture_rgba(seed),
                           .srcPitch = PITCH,
                           .WidthInBytes = PITCH,
                           .Height = HEIGHT};
}

/* nveglglessink with CUDA memory as its input. */
static void run_sink_cuda(void) {
    harness_open_pbuffer(2);
    start_cuda();
    make_texture_program(GL_TEXTURE_2D);
    GLuint texture = make_rgba_texture();
    CUgraphicsResource resource;
    require_cuda(cuGraphicsGLRegisterImage(&resource, texture, GL_TEXTURE_2D, 0));
    sink_prepare_quad();
    while (harness_next_frame()) {
        CUDA_MEMCPY2D copy = copy_of_picture(held_seed(harness.frame));
        copy.dstMemoryType = CU_MEMORYTYPE_ARRAY;
        glBindTexture(GL_TEXTURE_2D, texture);
        require_cuda(cuGraphicsMapResources(1, &resource, NULL));
        require_cuda(cuGraphicsSubResourceGetMappedArray(&copy.dstArray, resource, 0, 0));
        require_cuda(cuMemcpy2D_v2(&copy));
        require_cuda(cuGraphicsUnmapResources(1, &resource, NULL));
        sink_draw_quad();
        harness_swap();
    }
    require_cuda(cuGraphicsUnregisterResource(resource));
}

/* CUDA fills an unpack buffer, and GL uploads from it. */
static void run_cuda_unpack(void) {
    harness_open_pbuffer(3);
    start_cuda();
    make_texture_program(GL_TEXTURE_2D);
    make_rgba_texture();
    CUgraphicsResource resource;
    require_cuda(cuGraphicsGLRegisterBuffer(
        &resource, make_buffer(GL_PIXEL_UNPACK_BUFFER, PICTURE_SIZE, NULL), 0));
    while (harness_next_frame()) {
        CUdeviceptr pixels;
        size_t size;
        require_cuda(cuGraphicsMapResources(1, &resource, NULL));
        require_cuda(cuGraphicsResourceGetMappedPointer_v2(&pixels, &size, resource));
        require_cuda(cuMemcpyHtoD_v2(pixels, picture_rgba(harness.frame), PICTURE_SIZE));
        require_cuda(cuGraphicsUnmapResources(1, &resource, NULL));
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
        clear_window();
        draw_tile(0);
        harness_swap();
    }
    require_cuda(cuGraphicsUnregisterResource(resource));
}

/* The same with two buffers: GL uploads from the one that CUDA filled in the frame before. */
static void run_cuda_late(void) {
    harness_open_pbuffer(3);
    start_cuda();
    make_texture_program(GL_TEXTURE_2D);
    make_rgba_texture();
    CUgraphicsResource resources[2];
    GLuint buffers[2];
    for (int i = 0; i < 2; i++) {
        buffers[i] = make_buffer(GL_PIXEL_UNPACK_BUFFER, PICTURE_SIZE, picture_rgba(0));
        require_cuda(cuGraphicsGLRegisterBuffer(&resources[i], buffers[i], 0));
    }
    while (harness_next_frame()) {
        CUgraphicsResource *next = &resources[harness.frame % 2];
        CUdeviceptr pixels;
        size_t size;
        require_cuda(cuGraphicsMapResources(1, next, NULL));
        require_cuda(cuGraphicsResourceGetMappedPointer_v2(&pixels, &size, *next));
        require_cuda(cuMemcpyHtoD_v2(pixels, picture_rgba(harness.frame + 1), PICTURE_SIZE));
        require_cuda(cuGraphicsUnmapResources(1, next, NULL));
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffers[(harness.frame + 1) % 2]);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
        clear_window();
        draw_tile(0);
        harness_swap();
    }
}

/* Twice a frame, with no map or unmap, into an image that was bound once. */
static void run_cuda_egl_image(void) {
    harness_open_window(2);
    start_cuda();
    make_texture_program(GL_TEXTURE_EXTERNAL_OES);
    make_texture(GL_TEXTURE_EXTERNAL_OES, GL_NEAREST);
    EGLImage image = video_map_image(video_buffer(NVBUF_COLOR_FORMAT_RGBA));
    PROC(glEGLImageTargetTexture2DOES)(GL_TEXTURE_EXTERNAL_OES, image);
    while (harness_next_frame()) {
        clear_window();
        for (int i = 0; i < 2; i++) {
            CUgraphicsResource resource;
            CUeglFrame frame;
            require_cuda(cuGraphicsEGLRegisterImage(&resource, image, 0));
            require_cuda(cuGraphicsResourceGetMappedEglFrame(&frame, resource, 0, 0));
            CUDA_MEMCPY2D copy = copy_of_picture(harness.frame + i * SECOND_PICTURE);
            copy.dstMemoryType = CU_MEMORYTYPE_DEVICE;
            copy.dstDevice = (uintptr_t)frame.frame.pPitch[0];
            copy.dstPitch = frame.pitch;
            require_cuda(cuMemcpy2D_v2(&copy));
            require_cuda(cuCtxSynchronize());
            require_cuda(cuGraphicsUnregisterResource(resource));
            draw_tile(i);
            glFinish();
        }
        harness_swap();
    }
}

/* Found by dlsym in odd frames, and linked in even ones. */
#define EITHER_WAY(name) (harness.frame % 2 ? (__typeof__(name) *)dlsym(library, #name) : (name))

/* The two maps of a frame take their turn at the four forms. */
static void run_cuda_legacy(void) {
    harness_open_pbuffer(3);
    start_cuda();
    make_color_program();
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    GLuint buffers[2];
    CUstream stream;
    require_cuda(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
    for (int i = 0; i < 2; i++)
        buffers[i] = make_buffer(GL_ARRAY_BUFFER, TRIANGLE_SIZE, NULL);
    require_cuda(cuGLRegisterBufferObject(buffers[0]));
    require_cuda(((__typeof__(cuGLRegisterBufferObject) *)dlsym(
        library, "cuGLRegisterBufferObject"))(buffers[1]));
    while (harness_next_frame()) {
        GLuint buffer = buffers[harness.frame % 2];
        bool is_per_thread = harness.frame / 2 % 2;
        CUdeviceptr vertices;
        size_t size;
        clear_window();
        require_cuda((is_per_thread
                          ? EITHER_WAY(cuGLMapBufferObject_v2_ptds)
                          : EITHER_WAY(cuGLMapBufferObject_v2))(&vertices, &size, buffer));
        require_cuda((is_per_thread ? cuMemcpyHtoD_v2_ptds
                                    : cuMemcpyHtoD_v2)(vertices, triangle(harness.frame), size));
        require_cuda(EITHER_WAY(cuGLUnmapBufferObject)(buffer));
        choose_tile(0);
        draw_triangle(buffer);
        require_cuda((is_per_thread ? EITHER_WAY(cuGLMapBufferObjectAsync_v2_ptsz)
                                    : EITHER_WAY(cuGLMapBufferObjectAsync_v2))(&vertices, &size,
                                                                               buffer, stream));
        require_cuda(
            cuMemcpyHtoDAsync_v2(vertices, triangle(harness.frame + SECOND_PICTURE), size, stream));
        require_cuda(EITHER_WAY(cuGLUnmapBufferObjectAsync)(buffer, stream));
        choose_tile(1);
        draw_triangle(buffer);
        harness_swap();
    }
    for (int i = 0; i < 2; i++)
        require_cuda(cuGLUnregisterBufferObject(buffers[i]));
}

const struct program programs[] = {
    {"sink_cuda", run_sink_cuda, .has_own_thread = true, .is_portable = true},
    {"cuda_unpack", run_cuda_unpack, .is_portable = true},
    {"cuda_late", run_cuda_late, .is_portable = true},
    {"cuda_egl_image", run_cuda_egl_image, .is_portable = false},
    {"cuda_legacy", run_cuda_legacy, .is_portable = true},
    {0},
};
