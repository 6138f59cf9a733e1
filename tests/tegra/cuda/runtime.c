/* The CUDA runtime. Like NVIDIA's, it opens libcuda.so.1 at its first call, and imports nothing
 * from it. It works over the real driver too. */
#include "cuda.h"
#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define DRIVER_CALLS(X)                                                                            \
    X(cuInit, )                                                                                    \
    X(cuDevicePrimaryCtxRetain, )                                                                  \
    X(cuCtxSetCurrent, )                                                                           \
    X(cuGraphicsGLRegisterBuffer, )                                                                \
    X(cuGraphicsGLRegisterImage, )                                                                 \
    X(cuGraphicsUnregisterResource, )                                                              \
    X(cuGraphicsMapResources, )                                                                    \
    X(cuGraphicsUnmapResources, )                                                                  \
    X(cuGraphicsResourceGetMappedPointer, _v2)                                                     \
    X(cuGraphicsSubResourceGetMappedArray, )                                                       \
    X(cuMemcpyHtoD, _v2)                                                                           \
    X(cuMemcpyDtoH, _v2)                                                                           \
    X(cuMemcpy2D, _v2)

#define MEMBER(name, suffix) __typeof__(name##suffix) *(name);
static struct { DRIVER_CALLS(MEMBER) } driver;
static CUcontext context;
static cudaError_t load_error = CUDA_ERROR_NO_DEVICE;

/* CUDA 10 uses dlsym. From 11.3 only the lookup function comes that way, and is asked for itself.
 */
static void *find(void *library, int major, const char *name, const char *symbol) {
    void *function = NULL;
    if (major < 11)
        return dlsym(library, symbol);
    if (major == 11) {
        __typeof__(cuGetProcAddress) *lookup = dlsym(library, "cuGetProcAddress");
        if (lookup && !lookup("cuGetProcAddress", (void **)&lookup, 11040, 0) && lookup)
            lookup(name, &function, 11040, 0);
    } else {
        __typeof__(cuGetProcAddress_v2) *lookup = dlsym(library, "cuGetProcAddress_v2");
        if (lookup && !lookup("cuGetProcAddress", (void **)&lookup, 12000, 0, NULL) && lookup)
            lookup(name, &function, 12000, 0, NULL);
    }
    return function;
}

static void load(void) {
    const char *setting = getenv("TEGRA_CUDART");
    int major = setting ? (int)strtol(setting, NULL, 10) : 12;
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    if (!library)
        return;
#define FIND(name, suffix)                                                                         \
    driver.name = find(library, major, #name, #name #suffix);                                      \
    if (!driver.name)                                                                              \
        return;
    DRIVER_CALLS(FIND)
    load_error = driver.cuInit(0);
    if (!load_error)
        load_error = driver.cuDevicePrimaryCtxRetain(&context, 0);
}

static cudaError_t enter(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return load_error ? load_error : driver.cuCtxSetCurrent(context);
}

#define FORWARD(call)                                                                              \
    cudaError_t error = enter();                                                                   \
    return error ? error : driver.call

cudaError_t cudaGraphicsGLRegisterBuffer(CUgraphicsResource *resource, unsigned buffer,
                                         unsigned flags) {
    FORWARD(cuGraphicsGLRegisterBuffer(resource, buffer, flags));
}

cudaError_t cudaGraphicsGLRegisterImage(CUgraphicsResource *resource, unsigned image,
                                        unsigned target, unsigned flags) {
    FORWARD(cuGraphicsGLRegisterImage(resource, image, target, flags));
}

cudaError_t cudaGraphicsUnregisterResource(CUgraphicsResource resource) {
    FORWARD(cuGraphicsUnregisterResource(resource));
}

cudaError_t cudaGraphicsMapResources(int count, CUgraphicsResource *resources, CUstream stream) {
    FORWARD(cuGraphicsMapResources(count, resources, stream));
}

cudaError_t cudaGraphicsUnmapResources(int count, CUgraphicsResource *resources, CUstream stream) {
    FORWARD(cuGraphicsUnmapResources(count, resources, stream));
}

cudaError_t cudaGraphicsResourceGetMappedPointer(void **pointer, size_t *size,
                                                 CUgraphicsResource resource) {
    FORWARD(cuGraphicsResourceGetMappedPointer((CUdeviceptr *)pointer, size, resource));
}

cudaError_t cudaGraphicsSubResourceGetMappedArray(CUarray *array, CUgraphicsResource resource,
                                                  unsigned index, unsigned level) {
    FORWARD(cuGraphicsSubResourceGetMappedArray(array, resource, index, level));
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t size, enum cudaMemcpyKind kind) {
    if (kind == cudaMemcpyDeviceToHost) {
        FORWARD(cuMemcpyDtoH(to, (uintptr_t)from, size));
    }
    FORWARD(cuMemcpyHtoD((uintptr_t)to, from, size));
}

cudaError_t cudaMemcpy2DToArray(CUarray to, size_t x, size_t y, const void *from, size_t pitch,
                                size_t width, size_t height, enum cudaMemcpyKind kind) {
    const CUDA_MEMCPY2D copy = {
        .srcMemoryType = kind == cudaMemcpyHostToDevice ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE,
        .srcHost = from,
        .srcDevice = (uintptr_t)from,
        .srcPitch = pitch,
        .dstMemoryType = CU_MEMORYTYPE_ARRAY,
        .dstArray = to,
        .dstXInBytes = x,
        .dstY = y,
        .WidthInBytes = width,
        .Height = height,
    };
    FORWARD(cuMemcpy2D(&copy));
}
