/* cuGetProcAddress takes names without their version suffix. The library is linked with -Bsymbolic,
 * so that, like NVIDIA's, it hands out its own functions and never a preloaded library's. */
#include "cuda.h"
#include <string.h>

#define ENTRY(name, suffix)                                                                        \
    { #name, (void *)name##suffix }

static const struct {
    const char *name;
    void *function;
} entries[] = {
    ENTRY(cuCtxSetCurrent, ),
    ENTRY(cuCtxSynchronize, ),
    ENTRY(cuDevicePrimaryCtxRetain, ),
    ENTRY(cuGetProcAddress, ),
    ENTRY(cuGraphicsEGLRegisterImage, ),
    ENTRY(cuGraphicsGLRegisterBuffer, ),
    ENTRY(cuGraphicsGLRegisterImage, ),
    ENTRY(cuGraphicsMapResources, ),
    ENTRY(cuGraphicsResourceGetMappedEglFrame, ),
    ENTRY(cuGraphicsResourceGetMappedPointer, _v2),
    ENTRY(cuGraphicsSubResourceGetMappedArray, ),
    ENTRY(cuGraphicsUnmapResources, ),
    ENTRY(cuGraphicsUnregisterResource, ),
    ENTRY(cuInit, ),
    ENTRY(cuMemcpy2D, _v2),
    ENTRY(cuMemcpyDtoH, _v2),
    ENTRY(cuMemcpyHtoD, _v2),
};

CUresult cuGetProcAddress(const char *name, void **function, int version, uint64_t flags) {
    (void)flags;
    *function = NULL;
    for (size_t i = 0; i < sizeof entries / sizeof *entries; i++)
        if (strcmp(entries[i].name, name) == 0)
            *function = entries[i].function;
    if (*function == (void *)cuGetProcAddress && version >= 12000)
        *function = (void *)cuGetProcAddress_v2;
    return *function ? CUDA_SUCCESS : CUDA_ERROR_NOT_FOUND;
}

CUresult cuGetProcAddress_v2(const char *name, void **function, int version, uint64_t flags,
                             int *status) {
    CUresult result = cuGetProcAddress(name, function, version, flags);
    if (status)
        *status = result != CUDA_SUCCESS;
    return CUDA_SUCCESS;
}
