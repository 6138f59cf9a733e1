#include "nvbufsurface.h"
#include "tests/tegra/stand_in.h"
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    PITCH_ALIGNMENT = 256
};

struct allocation {
    NvBufSurface surface;
    NvBufSurfaceParams params;
    struct image_layout layout;
};

int NvBufSurfaceCreate(NvBufSurface **surface, uint32_t batch_size,
                       NvBufSurfaceCreateParams *params) {
    bool is_nv12 = params->colorFormat == NVBUF_COLOR_FORMAT_NV12;
    uint32_t pitch = (params->width * (is_nv12 ? 1 : 4) / PITCH_ALIGNMENT + 1) * PITCH_ALIGNMENT;
    uint32_t first_size = pitch * params->height;
    uint32_t size = first_size + (is_nv12 ? pitch * ((params->height + 1) / 2) : 0);
    struct allocation *made = batch_size == 1 ? malloc(sizeof *made) : NULL;
    int fd = memfd_create("nvmap", MFD_CLOEXEC);
    uint8_t *memory = made && ftruncate(fd, size) == 0
                          ? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0)
                          : MAP_FAILED;
    if (!made || memory == MAP_FAILED) {
        close(fd);
        free(made);
        return -1;
    }
    *made = (struct allocation){
        .surface = {.batchSize = 1, .surfaceList = &made->params},
        .params = {.width = params->width,
                   .height = params->height,
                   .pitch = pitch,
                   .dataSize = size,
                   .colorFormat = params->colorFormat,
                   .bufferDesc = fd,
                   .mappedAddr.addr = {memory, is_nv12 ? memory + first_size : NULL}},
        .layout = {.fourcc = is_nv12 ? FORMAT_NV12 : FORMAT_ABGR8888,
                   .width = (int)params->width,
                   .height = (int)params->height,
                   .offset = {0, first_size},
                   .pitch = {pitch, pitch}},
    };
    *surface = &made->surface;
    return 0;
}

int NvBufSurfaceDestroy(NvBufSurface *surface) {
    munmap(surface->surfaceList->mappedAddr.addr[0], surface->surfaceList->dataSize);
    close((int)surface->surfaceList->bufferDesc);
    free(surface);
    return 0;
}

int NvBufSurfaceMapEglImage(NvBufSurface *surface, int index) {
    struct allocation *own = (struct allocation *)surface;
    if (index > 0 || !stand_in())
        return -1;
    void **image = &own->params.mappedAddr.eglImage;
    if (!*image)
        *image = stand_in()->image_import((int)own->params.bufferDesc, &own->layout);
    return *image ? 0 : -1;
}

int NvBufSurfaceUnMapEglImage(NvBufSurface *surface, int index) {
    void **image = &surface->surfaceList->mappedAddr.eglImage;
    if (index > 0 || !*image || !stand_in()->image_destroy(*image))
        return -1;
    *image = NULL;
    return 0;
}
