/* cuGetProcAddress takes names without their version suffix. The library is linked with -Bsymbolic,
 * so that, like NVIDIA's, it hands out its own functions and never a preloaded library's. */
#include "cuda.h"
#include <string.h>

#define ENTRY(name, version, per_thread)                                                           \
    {#name, {(void *)name##version, (void *)name##version##per_thread}},

static const struct {
    const char *name;
    void *functions[2];
} entries[] = {CUDA_DRIVER_CALLS(ENTRY) ENTRY(cuGetProcAddress, , )};

CUresult cuGetProcAddress(const char *name, void **function, int version, uint64_t flags) {
    *function = NULL;
    for (size_t i = 0; i < sizeof entries / sizeof *entries; i++)
        if (strcmp(entries[i].name, name) == 0)
            *function =
                entries[i].functions[flags == CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM];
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
