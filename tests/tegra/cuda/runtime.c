/* The CUDA runtime. Like NVIDIA's, it opens libcuda.so.1 at its first call, and imports nothing
 * from it. It works over the real driver too. */
#include "cuda.h"
#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define MEMBER(name, version, per_thread) __typeof__(name##version) *(name);
static struct { CUDA_DRIVER_CALLS(MEMBER) } driver;
static CUcontext context;
static cudaError_t load_error = CUDA_ERROR_NO_DEVICE;

/* CUDA 10 uses dlsym. From 11.3 only the lookup function comes that way, and is asked for itself.
 */
static void *find(void *library, int major, const char *name, const char *symbol, uint64_t flags) {
    void *function = NULL;
    if (major < 11)
        return dlsym(library, symbol);
    if (major == 11) {
        __typeof__(cuGetProcAddress) *lookup = dlsym(library, "cuGetProcAddress");
        if (lookup && !lookup("cuGetProcAddress", (void **)&lookup, 11040, 0) && lookup)
            lookup(name, &function, 11040, flags);
    } else {
        __typeof__(cuGetProcAddress_v2) *lookup = dlsym(library, "cuGetProcAddress_v2");
        if (lookup && !lookup("cuGetProcAddress", (void **)&lookup, 12000, 0, NULL) && lookup)
            lookup(name, &function, 12000, flags, NULL);
    }
    return function;
}

static void load(void) {
    const char *setting = getenv("TEGRA_CUDART");
    int major = setting ? (int)strtol(setting, NULL, 10) : 12;
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    if (!library)
        return;
    uint64_t flags = getenv("TEGRA_PER_THREAD") ? CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM : 0;
#define FIND(name, version, per_thread)                                                            \
    driver.name =                                                                                  \
        find(library, major, #name,                                                                \
             (const char *[]){#name #version, #name #version #per_thread}[flags != 0], flags);
    CUDA_DRIVER_CALLS(FIND)
    if (!driver.cuInit || !driver.cuDevicePrimaryCtxRetain || !driver.cuCtxSetCurrent)
        return;
    load_error = driver.cuInit(0);
    if (!load_error)
        load_error = driver.cuDevicePrimaryCtxRetain(&context, 0);
}

static cudaError_t enter(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return load_error ? load_error : driver.cuCtxSetCurrent(context);
}

#define FORWARD(name, ...)                                                                         \
    cudaError_t error = enter();                                                                   \
    return error ? error : driver.name ? driver.name(__VA_ARGS__) : CUDA_ERROR_NOT_FOUND

cudaError_t cudaGraphicsGLRegisterBuffer(CUgraphicsResource *resource, unsigned buffer,
                                         unsigned flags) {
    FORWARD(cuGraphicsGLRegisterBuffer, resource, buffer, flags);
}

cudaError_t cudaGraphicsGLRegisterImage(CUgraphicsResource *resource, unsigned image,
                                        unsigned target, unsigned flags) {
    FORWARD(cuGraphicsGLRegisterImage, resource, image, target, flags);
}

cudaError_t cudaGraphicsUnregisterResource(CUgraphicsResource resource) {
    FORWARD(cuGraphicsUnregisterResource, resource);
}

cudaError_t cudaGraphicsMapResources(int count, CUgraphicsResource *resources, CUstream stream) {
    FORWARD(cuGraphicsMapResources, count, resources, stream);
}

cudaError_t cudaGraphicsUnmapResources(int count, CUgraphicsResource *resources, CUstream stream) {
    FORWARD(cuGraphicsUnmapResources, count, resources, stream);
}

cudaError_t cudaGraphicsResourceGetMappedPointer(void **pointer, size_t *size,
                                                 CUgraphicsResource resource) {
    FORWARD(cuGraphicsResourceGetMappedPointer, (CUdeviceptr *)pointer, size, resource);
}

cudaError_t cudaGraphicsSubResourceGetMappedArray(CUarray *array, CUgraphicsResource resource,
                                                  unsigned index, unsigned level) {
    FORWARD(cuGraphicsSubResourceGetMappedArray, array, resource, index, level);
}

cudaError_t cudaMalloc(void **pointer, size_t size) {
    FORWARD(cuMemAlloc, (CUdeviceptr *)pointer, size);
}

cudaError_t cudaStreamCreateWithFlags(CUstream *stream, unsigned flags) {
    FORWARD(cuStreamCreate, stream, flags);
}

cudaError_t cudaStreamSynchronize(CUstream stream) {
    FORWARD(cuStreamSynchronize, stream);
}

cudaError_t cudaDeviceSynchronize(void) {
    FORWARD(cuCtxSynchronize, );
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t size, enum cudaMemcpyKind kind) {
    if (kind != cudaMemcpyHostToDevice)
        return CUDA_ERROR_INVALID_VALUE;
    FORWARD(cuMemcpyHtoD, (uintptr_t)to, from, size);
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t size, enum cudaMemcpyKind kind,
                            CUstream stream) {
    if (kind != cudaMemcpyHostToDevice)
        return CUDA_ERROR_INVALID_VALUE;
    FORWARD(cuMemcpyHtoDAsync, (uintptr_t)to, from, size, stream);
}

static CUDA_MEMCPY2D to_array(CUarray to, size_t x, size_t y, const void *from, size_t pitch,
                              size_t width, size_t height, enum cudaMemcpyKind kind) {
    return (CUDA_MEMCPY2D){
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
}

cudaError_t cudaMemcpy2DToArray(CUarray to, size_t x, size_t y, const void *from, size_t pitch,
                                size_t width, size_t height, enum cudaMemcpyKind kind) {
    const CUDA_MEMCPY2D copy = to_array(to, x, y, from, pitch, width, height, kind);
    FORWARD(cuMemcpy2D, &copy);
}

cudaError_t cudaMemcpy2DToArrayAsync(CUarray to, size_t x, size_t y, const void *from, size_t pitch,
                                     size_t width, size_t height, enum cudaMemcpyKind kind,
                                     CUstream stream) {
    const CUDA_MEMCPY2D copy = to_array(to, x, y, from, pitch, width, height, kind);
    FORWARD(cuMemcpy2DAsync, &copy, stream);
}

cudaError_t cudaMemcpy2DFromArrayAsync(void *to, size_t pitch, CUarray from, size_t x, size_t y,
                                       size_t width, size_t height, enum cudaMemcpyKind kind,
                                       CUstream stream) {
    const CUDA_MEMCPY2D copy = {
        .srcMemoryType = CU_MEMORYTYPE_ARRAY,
        .srcArray = from,
        .srcXInBytes = x,
        .srcY = y,
        .dstMemoryType = kind == cudaMemcpyDeviceToHost ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE,
        .dstHost = to,
        .dstDevice = (uintptr_t)to,
        .dstPitch = pitch,
        .WidthInBytes = width,
        .Height = height,
    };
    FORWARD(cuMemcpy2DAsync, &copy, stream);
}

cudaError_t cudaGLRegisterBufferObject(unsigned buffer) {
    FORWARD(cuGLRegisterBufferObject, buffer);
}

cudaError_t cudaGLUnregisterBufferObject(unsigned buffer) {
    FORWARD(cuGLUnregisterBufferObject, buffer);
}

cudaError_t cudaGLMapBufferObject(void **pointer, unsigned buffer) {
    FORWARD(cuGLMapBufferObject, (CUdeviceptr *)pointer, &(size_t){0}, buffer);
}

cudaError_t cudaGLMapBufferObjectAsync(void **pointer, unsigned buffer, CUstream stream) {
    FORWARD(cuGLMapBufferObjectAsync, (CUdeviceptr *)pointer, &(size_t){0}, buffer, stream);
}

cudaError_t cudaGLUnmapBufferObject(unsigned buffer) {
    FORWARD(cuGLUnmapBufferObject, buffer);
}

cudaError_t cudaGLUnmapBufferObjectAsync(unsigned buffer, CUstream stream) {
    FORWARD(cuGLUnmapBufferObjectAsync, buffer, stream);
}
