/* The part of CUDA's driver and runtime interfaces that the tests use, with NVIDIA's ABI. */
#pragma once
#include <stddef.h>
#include <stdint.h>

typedef enum {
    CUDA_SUCCESS = 0,
    CUDA_ERROR_INVALID_VALUE = 1,
    CUDA_ERROR_OUT_OF_MEMORY = 2,
    CUDA_ERROR_NO_DEVICE = 100,
    CUDA_ERROR_ALREADY_MAPPED = 208,
    CUDA_ERROR_NOT_MAPPED = 211,
    CUDA_ERROR_NOT_MAPPED_AS_ARRAY = 212,
    CUDA_ERROR_NOT_MAPPED_AS_POINTER = 213,
    CUDA_ERROR_INVALID_HANDLE = 400,
    CUDA_ERROR_NOT_FOUND = 500,
} CUresult;

typedef int CUdevice;
typedef unsigned long long CUdeviceptr;
typedef struct CUctx_st *CUcontext;
typedef struct CUstream_st *CUstream;
typedef struct CUarray_st *CUarray;
typedef struct CUgraphicsResource_st *CUgraphicsResource;

#define CU_STREAM_LEGACY ((CUstream)1)
#define CU_STREAM_PER_THREAD ((CUstream)2)
enum {
    CU_STREAM_NON_BLOCKING = 1,
    CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM = 2
};
enum {
    CU_GRAPHICS_REGISTER_FLAGS_READ_ONLY = 1,
    CU_GRAPHICS_REGISTER_FLAGS_WRITE_DISCARD = 2
};
typedef enum {
    CU_MEMORYTYPE_HOST = 1,
    CU_MEMORYTYPE_DEVICE,
    CU_MEMORYTYPE_ARRAY
} CUmemorytype;

typedef struct {
    size_t srcXInBytes, srcY;
    CUmemorytype srcMemoryType;
    const void *srcHost;
    CUdeviceptr srcDevice;
    CUarray srcArray;
    size_t srcPitch;
    size_t dstXInBytes, dstY;
    CUmemorytype dstMemoryType;
    void *dstHost;
    CUdeviceptr dstDevice;
    CUarray dstArray;
    size_t dstPitch;
    size_t WidthInBytes, Height;
} CUDA_MEMCPY2D;

enum {
    CU_EGL_FRAME_TYPE_PITCH = 1,
    CU_AD_FORMAT_UNSIGNED_INT8 = 1
};
enum {
    CU_EGL_COLOR_FORMAT_YUV420_SEMIPLANAR = 1,
    CU_EGL_COLOR_FORMAT_RGBA = 7
};
typedef struct {
    union {
        CUarray pArray[3];
        void *pPitch[3];
    } frame;
    unsigned width, height, depth, pitch, planeCount, numChannels;
    int frameType, eglColorFormat, cuFormat;
} CUeglFrame;

CUresult cuInit(unsigned flags);
CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device);
CUresult cuCtxSetCurrent(CUcontext context);
CUresult cuCtxSynchronize(void);
CUresult cuStreamCreate(CUstream *stream, unsigned flags);
CUresult cuStreamSynchronize(CUstream stream);
CUresult cuMemAlloc_v2(CUdeviceptr *pointer, size_t size);
CUresult cuMemcpy2DAsync_v2(const CUDA_MEMCPY2D *copy, CUstream stream);
CUresult cuMemcpyHtoDAsync_v2(CUdeviceptr to, const void *from, size_t size, CUstream stream);
CUresult cuMemcpyHtoD_v2(CUdeviceptr to, const void *from, size_t size);
CUresult cuMemcpy2D_v2(const CUDA_MEMCPY2D *copy);
CUresult cuGetProcAddress(const char *name, void **function, int version, uint64_t flags);
CUresult cuGetProcAddress_v2(const char *name, void **function, int version, uint64_t flags,
                             int *status);

CUresult cuGraphicsGLRegisterBuffer(CUgraphicsResource *resource, unsigned buffer, unsigned flags);
CUresult cuGraphicsGLRegisterImage(CUgraphicsResource *resource, unsigned image, unsigned target,
                                   unsigned flags);
CUresult cuGraphicsEGLRegisterImage(CUgraphicsResource *resource, void *image, unsigned flags);
CUresult cuGraphicsUnregisterResource(CUgraphicsResource resource);
CUresult cuGraphicsMapResources(unsigned count, CUgraphicsResource *resources, CUstream stream);
CUresult cuGraphicsUnmapResources(unsigned count, CUgraphicsResource *resources, CUstream stream);
CUresult cuGraphicsResourceGetMappedPointer_v2(CUdeviceptr *pointer, size_t *size,
                                               CUgraphicsResource resource);
CUresult cuGraphicsSubResourceGetMappedArray(CUarray *array, CUgraphicsResource resource,
                                             unsigned index, unsigned level);
CUresult cuGraphicsResourceGetMappedEglFrame(CUeglFrame *frame, CUgraphicsResource resource,
                                             unsigned index, unsigned level);

/* The buffer object calls of CUDA 2, which are deprecated and still offered. */
CUresult cuGLRegisterBufferObject(unsigned buffer);
CUresult cuGLUnregisterBufferObject(unsigned buffer);
CUresult cuGLMapBufferObject_v2(CUdeviceptr *pointer, size_t *size, unsigned buffer);
CUresult cuGLMapBufferObjectAsync_v2(CUdeviceptr *pointer, size_t *size, unsigned buffer,
                                     CUstream stream);
CUresult cuGLUnmapBufferObject(unsigned buffer);
CUresult cuGLUnmapBufferObjectAsync(unsigned buffer, CUstream stream);

/* For these, the default stream is the calling thread's own. */
__typeof__(cuStreamSynchronize) cuStreamSynchronize_ptsz;
__typeof__(cuMemcpyHtoD_v2) cuMemcpyHtoD_v2_ptds;
__typeof__(cuMemcpy2D_v2) cuMemcpy2D_v2_ptds;
__typeof__(cuMemcpy2DAsync_v2) cuMemcpy2DAsync_v2_ptsz;
__typeof__(cuMemcpyHtoDAsync_v2) cuMemcpyHtoDAsync_v2_ptsz;
__typeof__(cuGraphicsMapResources) cuGraphicsMapResources_ptsz, cuGraphicsUnmapResources_ptsz;
__typeof__(cuGLMapBufferObject_v2) cuGLMapBufferObject_v2_ptds;
__typeof__(cuGLMapBufferObjectAsync_v2) cuGLMapBufferObjectAsync_v2_ptsz;

/* Every call of the driver's: CALL(name, version suffix, suffix of its form for each thread). */
#define CUDA_DRIVER_CALLS(CALL)                                                                    \
    CALL(cuInit, , )                                                                               \
    CALL(cuDevicePrimaryCtxRetain, , )                                                             \
    CALL(cuCtxSetCurrent, , )                                                                      \
    CALL(cuCtxSynchronize, , )                                                                     \
    CALL(cuStreamCreate, , )                                                                       \
    CALL(cuStreamSynchronize, , _ptsz)                                                             \
    CALL(cuMemAlloc, _v2, )                                                                        \
    CALL(cuMemcpyHtoD, _v2, _ptds)                                                                 \
    CALL(cuMemcpyHtoDAsync, _v2, _ptsz)                                                            \
    CALL(cuMemcpy2D, _v2, _ptds)                                                                   \
    CALL(cuMemcpy2DAsync, _v2, _ptsz)                                                              \
    CALL(cuGraphicsGLRegisterBuffer, , )                                                           \
    CALL(cuGraphicsGLRegisterImage, , )                                                            \
    CALL(cuGraphicsEGLRegisterImage, , )                                                           \
    CALL(cuGraphicsUnregisterResource, , )                                                         \
    CALL(cuGraphicsMapResources, , _ptsz)                                                          \
    CALL(cuGraphicsUnmapResources, , _ptsz)                                                        \
    CALL(cuGraphicsResourceGetMappedPointer, _v2, )                                                \
    CALL(cuGraphicsResourceGetMappedEglFrame, , )                                                  \
    CALL(cuGraphicsSubResourceGetMappedArray, , )                                                  \
    CALL(cuGLRegisterBufferObject, , )                                                             \
    CALL(cuGLUnregisterBufferObject, , )                                                           \
    CALL(cuGLMapBufferObject, _v2, _ptds)                                                          \
    CALL(cuGLMapBufferObjectAsync, _v2, _ptsz)                                                     \
    CALL(cuGLUnmapBufferObject, , )                                                                \
    CALL(cuGLUnmapBufferObjectAsync, , )

/* The runtime. Its errors and handles have the driver's values. */
typedef CUresult cudaError_t;
enum cudaMemcpyKind {
    cudaMemcpyHostToDevice = 1,
    cudaMemcpyDeviceToHost = 2,
    cudaMemcpyDeviceToDevice = 3
};

cudaError_t cudaGraphicsGLRegisterBuffer(CUgraphicsResource *resource, unsigned buffer,
                                         unsigned flags);
cudaError_t cudaGraphicsGLRegisterImage(CUgraphicsResource *resource, unsigned image,
                                        unsigned target, unsigned flags);
cudaError_t cudaGraphicsUnregisterResource(CUgraphicsResource resource);
cudaError_t cudaGraphicsMapResources(int count, CUgraphicsResource *resources, CUstream stream);
cudaError_t cudaGraphicsUnmapResources(int count, CUgraphicsResource *resources, CUstream stream);
cudaError_t cudaGraphicsResourceGetMappedPointer(void **pointer, size_t *size,
                                                 CUgraphicsResource resource);
cudaError_t cudaGraphicsSubResourceGetMappedArray(CUarray *array, CUgraphicsResource resource,
                                                  unsigned index, unsigned level);
cudaError_t cudaMemcpy(void *to, const void *from, size_t size, enum cudaMemcpyKind kind);
cudaError_t cudaMemcpy2DToArray(CUarray to, size_t x, size_t y, const void *from, size_t pitch,
                                size_t width, size_t height, enum cudaMemcpyKind kind);
cudaError_t cudaMalloc(void **pointer, size_t size);
cudaError_t cudaStreamCreateWithFlags(CUstream *stream, unsigned flags);
cudaError_t cudaStreamSynchronize(CUstream stream);
cudaError_t cudaDeviceSynchronize(void);
cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t size, enum cudaMemcpyKind kind,
                            CUstream stream);
cudaError_t cudaMemcpy2DToArrayAsync(CUarray to, size_t x, size_t y, const void *from, size_t pitch,
                                     size_t width, size_t height, enum cudaMemcpyKind kind,
                                     CUstream stream);
cudaError_t cudaMemcpy2DFromArrayAsync(void *to, size_t pitch, CUarray from, size_t x, size_t y,
                                       size_t width, size_t height, enum cudaMemcpyKind kind,
                                       CUstream stream);
cudaError_t cudaGLRegisterBufferObject(unsigned buffer);
cudaError_t cudaGLUnregisterBufferObject(unsigned buffer);
cudaError_t cudaGLMapBufferObject(void **pointer, unsigned buffer);
cudaError_t cudaGLMapBufferObjectAsync(void **pointer, unsigned buffer, CUstream stream);
cudaError_t cudaGLUnmapBufferObject(unsigned buffer);
cudaError_t cudaGLUnmapBufferObjectAsync(unsigned buffer, CUstream stream);
