/* libcuda.so.1: its context, memory and copies. */
#include "parts.h"
#include <stdlib.h>
#include <string.h>

const struct cuda_door *door;
static struct CUctx_st { CUdevice device; } primary_context;

CUresult cuInit(unsigned flags) {
    if (flags)
        return CUDA_ERROR_INVALID_VALUE;
    door = stand_in() ? dlsym(dlopen("libEGL.so.1", RTLD_LAZY), "tegra_cuda_door") : NULL;
    return door ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
    *context = &primary_context;
    return device == primary_context.device ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuCtxSetCurrent(CUcontext context) {
    return !context || context == &primary_context ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuMemAlloc_v2(CUdeviceptr *pointer, size_t size) {
    *pointer = (uintptr_t)malloc(size);
    return *pointer ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

struct rows {
    uint8_t *first;
    size_t pitch;
};

struct copy {
    struct rows from, to;
    size_t width, height;
    uint8_t staged[]; /* what came from the host, which may reuse its memory at once */
};

static struct rows rows_of(CUmemorytype type, const void *host, CUdeviceptr device, CUarray array,
                           size_t pitch, size_t x, size_t y) {
    if (type == CU_MEMORYTYPE_ARRAY)
        pitch = (size_t)array->object.width * array->object.channels;
    uint8_t *base = type == CU_MEMORYTYPE_ARRAY  ? array->bytes
                    : type == CU_MEMORYTYPE_HOST ? (uint8_t *)host
                                                 : (uint8_t *)(uintptr_t)device;
    return (struct rows){base ? base + y * pitch + x : NULL, pitch};
}

static void copy_rows(struct rows to, const struct copy *copy) {
    for (size_t y = 0; y < copy->height; y++)
        memcpy(to.first + y * to.pitch, copy->from.first + y * copy->from.pitch, copy->width);
}

static void run_copy(void *data) {
    struct copy *copy = data;
    resources_before_access(copy->from.first);
    resources_before_access(copy->to.first);
    copy_rows(copy->to, copy);
    resources_after_write(copy->to.first);
    free(copy);
}

CUresult cuMemcpy2DAsync_v2(const CUDA_MEMCPY2D *asked, CUstream stream) {
    struct rows from = rows_of(asked->srcMemoryType, asked->srcHost, asked->srcDevice,
                               asked->srcArray, asked->srcPitch, asked->srcXInBytes, asked->srcY);
    struct rows to = rows_of(asked->dstMemoryType, asked->dstHost, asked->dstDevice,
                             asked->dstArray, asked->dstPitch, asked->dstXInBytes, asked->dstY);
    if (!from.first || !to.first || asked->srcXInBytes + asked->WidthInBytes > from.pitch ||
        asked->dstXInBytes + asked->WidthInBytes > to.pitch)
        return CUDA_ERROR_INVALID_VALUE;
    struct copy *copy = malloc(sizeof *copy + asked->WidthInBytes * asked->Height);
    if (!copy)
        return CUDA_ERROR_OUT_OF_MEMORY;
    *copy = (struct copy){from, to, asked->WidthInBytes, asked->Height};
    if (asked->srcMemoryType == CU_MEMORYTYPE_HOST) {
        struct rows staged = {copy->staged, copy->width};
        copy_rows(staged, copy);
        copy->from = staged;
    }
    queue_add(stream, run_copy, copy);
    /* Only a copy to the host has ended by the time it returns, whatever the call's name. */
    return asked->dstMemoryType == CU_MEMORYTYPE_HOST ? cuStreamSynchronize(stream) : CUDA_SUCCESS;
}

CUresult cuMemcpy2DAsync_v2_ptsz(const CUDA_MEMCPY2D *copy, CUstream stream) {
    return cuMemcpy2DAsync_v2(copy, per_thread(stream));
}

CUresult cuMemcpy2D_v2(const CUDA_MEMCPY2D *copy) {
    return cuMemcpy2DAsync_v2(copy, CU_STREAM_LEGACY);
}

CUresult cuMemcpy2D_v2_ptds(const CUDA_MEMCPY2D *copy) {
    return cuMemcpy2DAsync_v2(copy, CU_STREAM_PER_THREAD);
}

CUresult cuMemcpyHtoDAsync_v2(CUdeviceptr to, const void *from, size_t size, CUstream stream) {
    const CUDA_MEMCPY2D copy = {.srcMemoryType = CU_MEMORYTYPE_HOST,
                                .srcHost = from,
                                .srcPitch = size,
                                .dstMemoryType = CU_MEMORYTYPE_DEVICE,
                                .dstDevice = to,
                                .dstPitch = size,
                                .WidthInBytes = size,
                                .Height = 1};
    return cuMemcpy2DAsync_v2(&copy, stream);
}

CUresult cuMemcpyHtoDAsync_v2_ptsz(CUdeviceptr to, const void *from, size_t size, CUstream stream) {
    return cuMemcpyHtoDAsync_v2(to, from, size, per_thread(stream));
}

CUresult cuMemcpyHtoD_v2(CUdeviceptr to, const void *from, size_t size) {
    return cuMemcpyHtoDAsync_v2(to, from, size, CU_STREAM_LEGACY);
}

CUresult cuMemcpyHtoD_v2_ptds(CUdeviceptr to, const void *from, size_t size) {
    return cuMemcpyHtoDAsync_v2(to, from, size, CU_STREAM_PER_THREAD);
}
