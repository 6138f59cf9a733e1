/* As much of the CUDA driver as kernels.c uses. A kernel sleeps for as many nanoseconds as its
 * argument says. With STAND_IN_NO_INJECTION, cuInit loads no tool. */
#include "stand_in.h"
#include <dlfcn.h>
#include <stdlib.h>
#include <unistd.h>

#define DEFAULT_STREAM 7

void (*stand_in_listener)(const struct stand_in_work *work);

static int perform(struct stand_in_work work, uint64_t nanoseconds) {
    work.stream = work.stream ? work.stream : DEFAULT_STREAM;
    usleep(100);
    work.start = stand_in_now();
    usleep((useconds_t)(nanoseconds / 1000));
    work.end = stand_in_now();
    usleep(100);
    if (stand_in_listener)
        stand_in_listener(&work);
    return 0;
}

int cuInit(void) {
    const char *path = getenv("STAND_IN_NO_INJECTION") ? NULL : getenv("CUDA_INJECTION64_PATH");
    void *tool = path ? dlopen(path, RTLD_NOW) : NULL;
    int (*start)(void) = tool ? dlsym(tool, "InitializeInjection") : NULL;
    return start && !start();
}

#define SUCCEEDS(name)                                                                             \
    int name(void) {                                                                               \
        return 0;                                                                                  \
    }
SUCCEEDS(cuDevicePrimaryCtxRetain)
SUCCEEDS(cuCtxSetCurrent)
SUCCEEDS(cuCtxSynchronize)
SUCCEEDS(cuModuleLoadData)
SUCCEEDS(cuMemAlloc_v2)

int cuStreamCreate(uintptr_t *stream) {
    *stream = 13;
    return 0;
}

int cuModuleGetFunction(const char **function, void *module, const char *name) {
    (void)module;
    *function = name;
    return 0;
}

int cuMemcpyHtoD_v2(uintptr_t to, const void *from, size_t size) {
    (void)to, (void)from;
    return perform((struct stand_in_work){.direction = 1, .bytes = size}, 50000);
}

int cuMemsetD8_v2(uintptr_t to, unsigned char value, size_t size) {
    (void)to, (void)value;
    return perform((struct stand_in_work){.bytes = size}, 50000);
}

int cuLaunchKernel(const char *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                   unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared,
                   uintptr_t stream, void **arguments) {
    (void)shared;
    return perform((struct stand_in_work){function, .stream = (uint32_t)stream,
                                          .grid = grid_x * grid_y * grid_z,
                                          .block = block_x * block_y * block_z},
                   *(uint64_t *)arguments[0]);
}
