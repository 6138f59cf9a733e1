/* libcuda.so.1. Device memory is host memory. A mapped GL object is a copy that unmapping writes
 * back; an EGLImage's frame is the dma-buf itself. */
#include "cuda.h"
#include "tests/tegra/stand_in.h"
#include <GLES3/gl32.h>
#include <stdlib.h>
#include <string.h>

struct CUarray_st {
    uint8_t *bytes; /* NULL unless mapped */
    struct gl_object object;
};

struct CUgraphicsResource_st {
    struct CUarray_st copy;
    EGLImage image;
    unsigned flags;
};

static struct CUctx_st { CUdevice device; } primary_context;

CUresult cuInit(unsigned flags) {
    if (flags)
        return CUDA_ERROR_INVALID_VALUE;
    return stand_in() ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
    *context = &primary_context;
    return device == primary_context.device ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuCtxSetCurrent(CUcontext context) {
    return !context || context == &primary_context ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

/* Every copy has ended by the time it returns. */
CUresult cuCtxSynchronize(void) {
    return CUDA_SUCCESS;
}

CUresult cuMemcpyHtoD_v2(CUdeviceptr to, const void *from, size_t size) {
    memcpy((void *)(uintptr_t)to, from, size);
    return CUDA_SUCCESS;
}

CUresult cuMemcpyDtoH_v2(void *to, CUdeviceptr from, size_t size) {
    memcpy(to, (void *)(uintptr_t)from, size);
    return CUDA_SUCCESS;
}

static uint8_t *copy_base(CUmemorytype type, const void *host, CUdeviceptr device, CUarray array,
                          size_t *pitch) {
    if (type != CU_MEMORYTYPE_ARRAY)
        return type == CU_MEMORYTYPE_HOST ? (uint8_t *)host : (uint8_t *)(uintptr_t)device;
    *pitch = (size_t)array->object.width * array->object.channels;
    return array->bytes;
}

CUresult cuMemcpy2D_v2(const CUDA_MEMCPY2D *copy) {
    size_t from_pitch = copy->srcPitch, to_pitch = copy->dstPitch;
    const uint8_t *from =
        copy_base(copy->srcMemoryType, copy->srcHost, copy->srcDevice, copy->srcArray, &from_pitch);
    uint8_t *to =
        copy_base(copy->dstMemoryType, copy->dstHost, copy->dstDevice, copy->dstArray, &to_pitch);
    if (!from || !to || copy->srcXInBytes + copy->WidthInBytes > from_pitch ||
        copy->dstXInBytes + copy->WidthInBytes > to_pitch)
        return CUDA_ERROR_INVALID_VALUE;
    for (size_t y = 0; y < copy->Height; y++)
        memcpy(to + (copy->dstY + y) * to_pitch + copy->dstXInBytes,
               from + (copy->srcY + y) * from_pitch + copy->srcXInBytes, copy->WidthInBytes);
    return CUDA_SUCCESS;
}

static CUresult keep(CUgraphicsResource *resource, const struct CUgraphicsResource_st *made) {
    *resource = malloc(sizeof *made);
    if (!*resource)
        return CUDA_ERROR_OUT_OF_MEMORY;
    **resource = *made;
    return CUDA_SUCCESS;
}

CUresult cuGraphicsGLRegisterImage(CUgraphicsResource *resource, unsigned image, unsigned target,
                                   unsigned flags) {
    struct CUgraphicsResource_st made = {.flags = flags};
    return stand_in()->object_find(&made.copy.object, target, image) ? keep(resource, &made)
                                                                     : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGraphicsGLRegisterBuffer(CUgraphicsResource *resource, unsigned buffer, unsigned flags) {
    return cuGraphicsGLRegisterImage(resource, buffer, GL_BUFFER, flags);
}

CUresult cuGraphicsEGLRegisterImage(CUgraphicsResource *resource, void *image, unsigned flags) {
    struct image_layout layout;
    return stand_in()->image_memory(image, &layout)
               ? keep(resource, &(struct CUgraphicsResource_st){.image = image, .flags = flags})
               : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGraphicsUnregisterResource(CUgraphicsResource resource) {
    if (!resource)
        return CUDA_ERROR_INVALID_HANDLE;
    free(resource->copy.bytes);
    free(resource);
    return CUDA_SUCCESS;
}

CUresult cuGraphicsMapResources(unsigned count, CUgraphicsResource *resources, CUstream stream) {
    (void)stream;
    for (unsigned i = 0; i < count; i++) {
        if (!resources[i] || resources[i]->image)
            return CUDA_ERROR_INVALID_HANDLE;
        struct CUarray_st *copy = &resources[i]->copy;
        if (copy->bytes)
            return CUDA_ERROR_ALREADY_MAPPED;
        copy->bytes = malloc(copy->object.size);
        if (!copy->bytes)
            return CUDA_ERROR_OUT_OF_MEMORY;
        stand_in()->object_read(&copy->object, copy->bytes);
    }
    return CUDA_SUCCESS;
}

CUresult cuGraphicsUnmapResources(unsigned count, CUgraphicsResource *resources, CUstream stream) {
    (void)stream;
    for (unsigned i = 0; i < count; i++) {
        if (!resources[i])
            return CUDA_ERROR_INVALID_HANDLE;
        struct CUarray_st *copy = &resources[i]->copy;
        if (!copy->bytes)
            return CUDA_ERROR_NOT_MAPPED;
        if (!(resources[i]->flags & CU_GRAPHICS_REGISTER_FLAGS_READ_ONLY))
            stand_in()->object_write(&copy->object, copy->bytes);
        free(copy->bytes);
        copy->bytes = NULL;
    }
    return CUDA_SUCCESS;
}

CUresult cuGraphicsResourceGetMappedPointer_v2(CUdeviceptr *pointer, size_t *size,
                                               CUgraphicsResource resource) {
    if (!resource->copy.bytes)
        return CUDA_ERROR_NOT_MAPPED;
    if (resource->copy.object.target != GL_BUFFER)
        return CUDA_ERROR_NOT_MAPPED_AS_POINTER;
    *pointer = (uintptr_t)resource->copy.bytes;
    if (size)
        *size = resource->copy.object.size;
    return CUDA_SUCCESS;
}

CUresult cuGraphicsSubResourceGetMappedArray(CUarray *array, CUgraphicsResource resource,
                                             unsigned index, unsigned level) {
    if (!resource->copy.bytes)
        return CUDA_ERROR_NOT_MAPPED;
    if (resource->copy.object.target == GL_BUFFER)
        return CUDA_ERROR_NOT_MAPPED_AS_ARRAY;
    *array = &resource->copy;
    return index || level ? CUDA_ERROR_INVALID_VALUE : CUDA_SUCCESS;
}

CUresult cuGraphicsResourceGetMappedEglFrame(CUeglFrame *frame, CUgraphicsResource resource,
                                             unsigned index, unsigned level) {
    struct image_layout layout;
    uint8_t *memory = stand_in()->image_memory(resource->image, &layout);
    if (!memory || index || level ||
        (layout.fourcc != FORMAT_NV12 && layout.fourcc != FORMAT_ABGR8888))
        return CUDA_ERROR_INVALID_VALUE;
    bool is_nv12 = layout.fourcc == FORMAT_NV12;
    *frame = (CUeglFrame){
        .frame.pPitch = {memory + layout.offset[0], is_nv12 ? memory + layout.offset[1] : NULL},
        .width = layout.width,
        .height = layout.height,
        .depth = 1,
        .pitch = layout.pitch[0],
        .planeCount = is_nv12 ? 2 : 1,
        .numChannels = is_nv12 ? 1 : 4,
        .frameType = CU_EGL_FRAME_TYPE_PITCH,
        .eglColorFormat =
            is_nv12 ? CU_EGL_COLOR_FORMAT_YUV420_SEMIPLANAR : CU_EGL_COLOR_FORMAT_RGBA,
        .cuFormat = CU_AD_FORMAT_UNSIGNED_INT8,
    };
    return CUDA_SUCCESS;
}
