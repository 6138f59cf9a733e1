/* GL objects and EGLImages that are registered. A GL object's memory is a copy, which GL gets back
 * when the unmap has run, and after each later write. An EGLImage's frame is the dma-buf itself. */
#include "parts.h"
#include <GLES3/gl32.h>
#include <stdlib.h>

static struct CUgraphicsResource_st {
    struct CUarray_st memory;
    EGLImage image;
    unsigned flags;
    unsigned buffer_object; /* the program's name, if the buffer object calls registered it */
    bool is_mapped;
    bool is_held; /* from the map until the unmap has run */
    struct CUgraphicsResource_st *next;
} * resources;

static CUgraphicsResource unheld_at(const uint8_t *address) {
    CUgraphicsResource resource = resources;
    while (resource &&
           (uintptr_t)address - (uintptr_t)resource->memory.bytes >= resource->memory.object.size)
        resource = resource->next;
    return resource && !resource->is_held ? resource : NULL;
}

void resources_before_access(const uint8_t *address) {
    CUgraphicsResource resource = unheld_at(address);
    if (resource)
        stand_in()->object_read(&resource->memory.object, resource->memory.bytes);
}

void resources_after_write(const uint8_t *address) {
    CUgraphicsResource resource = unheld_at(address);
    if (resource && !(resource->flags & CU_GRAPHICS_REGISTER_FLAGS_READ_ONLY))
        stand_in()->object_write(&resource->memory.object, resource->memory.bytes);
}

static void run_unmap(void *data) {
    CUgraphicsResource resource = data;
    resource->is_held = false;
    resources_after_write(resource->memory.bytes);
}

/* GL work waits for the unmaps before it, and so for their streams, and for nothing else. */
static void run_unmaps(void) {
    queue_run_kind(run_unmap);
}

static CUresult keep(CUgraphicsResource *resource, const struct CUgraphicsResource_st *made) {
    *resource = malloc(sizeof *made + made->memory.object.size);
    if (!*resource)
        return CUDA_ERROR_OUT_OF_MEMORY;
    **resource = *made;
    (*resource)->memory.bytes = (uint8_t *)(*resource + 1);
    door->lock();
    (*resource)->next = resources;
    resources = *resource;
    door->watch_gl_work(run_unmaps);
    door->unlock();
    return CUDA_SUCCESS;
}

CUresult cuGraphicsGLRegisterImage(CUgraphicsResource *resource, unsigned image, unsigned target,
                                   unsigned flags) {
    struct CUgraphicsResource_st made = {.flags = flags};
    return stand_in()->object_find(&made.memory.object, target, image) ? keep(resource, &made)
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
    CUgraphicsResource *link = &resources;
    if (!resource)
        return CUDA_ERROR_INVALID_HANDLE;
    door->lock();
    cuCtxSynchronize();
    while (*link != resource)
        link = &(*link)->next;
    *link = resource->next;
    door->unlock();
    free(resource);
    return CUDA_SUCCESS;
}

CUresult cuGraphicsMapResources(unsigned count, CUgraphicsResource *list, CUstream stream) {
    (void)stream;
    run_unmaps();
    for (unsigned i = 0; i < count; i++) {
        if (!list[i] || list[i]->image)
            return CUDA_ERROR_INVALID_HANDLE;
        if (list[i]->is_mapped)
            return CUDA_ERROR_ALREADY_MAPPED;
        door->lock();
        resources_before_access(list[i]->memory.bytes);
        list[i]->is_mapped = list[i]->is_held = true;
        door->unlock();
    }
    return CUDA_SUCCESS;
}

CUresult cuGraphicsUnmapResources(unsigned count, CUgraphicsResource *list, CUstream stream) {
    for (unsigned i = 0; i < count; i++) {
        if (!list[i])
            return CUDA_ERROR_INVALID_HANDLE;
        if (!list[i]->is_mapped)
            return CUDA_ERROR_NOT_MAPPED;
        list[i]->is_mapped = false;
        queue_add(stream, run_unmap, list[i]);
    }
    return CUDA_SUCCESS;
}

CUresult cuGraphicsMapResources_ptsz(unsigned count, CUgraphicsResource *list, CUstream stream) {
    return cuGraphicsMapResources(count, list, per_thread(stream));
}

CUresult cuGraphicsUnmapResources_ptsz(unsigned count, CUgraphicsResource *list, CUstream stream) {
    return cuGraphicsUnmapResources(count, list, per_thread(stream));
}

CUresult cuGraphicsResourceGetMappedPointer_v2(CUdeviceptr *pointer, size_t *size,
                                               CUgraphicsResource resource) {
    if (!resource->is_mapped)
        return CUDA_ERROR_NOT_MAPPED;
    if (resource->memory.object.target != GL_BUFFER)
        return CUDA_ERROR_NOT_MAPPED_AS_POINTER;
    *pointer = (uintptr_t)resource->memory.bytes;
    if (size)
        *size = resource->memory.object.size;
    return CUDA_SUCCESS;
}

CUresult cuGraphicsSubResourceGetMappedArray(CUarray *array, CUgraphicsResource resource,
                                             unsigned index, unsigned level) {
    if (!resource->is_mapped)
        return CUDA_ERROR_NOT_MAPPED;
    if (resource->memory.object.target == GL_BUFFER)
        return CUDA_ERROR_NOT_MAPPED_AS_ARRAY;
    *array = &resource->memory;
    return index || level ? CUDA_ERROR_INVALID_VALUE : CUDA_SUCCESS;
}

static CUgraphicsResource buffer_object(unsigned buffer) {
    door->lock();
    CUgraphicsResource resource = resources;
    while (resource && resource->buffer_object != buffer)
        resource = resource->next;
    door->unlock();
    return buffer ? resource : NULL;
}

CUresult cuGLRegisterBufferObject(unsigned buffer) {
    CUgraphicsResource resource;
    CUresult result = cuGraphicsGLRegisterBuffer(&resource, buffer, 0);
    if (!result)
        resource->buffer_object = buffer;
    return result;
}

CUresult cuGLUnregisterBufferObject(unsigned buffer) {
    return cuGraphicsUnregisterResource(buffer_object(buffer));
}

CUresult cuGLMapBufferObjectAsync_v2(CUdeviceptr *pointer, size_t *size, unsigned buffer,
                                     CUstream stream) {
    CUgraphicsResource resource = buffer_object(buffer);
    CUresult result = cuGraphicsMapResources(1, &resource, stream);
    return result ? result : cuGraphicsResourceGetMappedPointer_v2(pointer, size, resource);
}

CUresult cuGLMapBufferObjectAsync_v2_ptsz(CUdeviceptr *pointer, size_t *size, unsigned buffer,
                                          CUstream stream) {
    return cuGLMapBufferObjectAsync_v2(pointer, size, buffer, per_thread(stream));
}

CUresult cuGLMapBufferObject_v2(CUdeviceptr *pointer, size_t *size, unsigned buffer) {
    return cuGLMapBufferObjectAsync_v2(pointer, size, buffer, CU_STREAM_LEGACY);
}

CUresult cuGLMapBufferObject_v2_ptds(CUdeviceptr *pointer, size_t *size, unsigned buffer) {
    return cuGLMapBufferObjectAsync_v2(pointer, size, buffer, CU_STREAM_PER_THREAD);
}

CUresult cuGLUnmapBufferObjectAsync(unsigned buffer, CUstream stream) {
    return cuGraphicsUnmapResources(1, &(CUgraphicsResource){buffer_object(buffer)}, stream);
}

CUresult cuGLUnmapBufferObject(unsigned buffer) {
    return cuGLUnmapBufferObjectAsync(buffer, CU_STREAM_LEGACY);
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
