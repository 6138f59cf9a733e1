/* The calls of NVIDIA's buffer library that renderers make. The structures hold only the members
 * that those use, so programs must be built against this header. Every call returns 0 or -1. */
#pragma once
#include <stdint.h>

typedef enum {
    NVBUF_COLOR_FORMAT_NV12 = 6,
    NVBUF_COLOR_FORMAT_RGBA = 19
} NvBufSurfaceColorFormat;

typedef struct {
    uint32_t width, height;
    NvBufSurfaceColorFormat colorFormat;
} NvBufSurfaceCreateParams;

typedef struct {
    uint32_t width, height, pitch, dataSize;
    NvBufSurfaceColorFormat colorFormat;
    uint64_t bufferDesc; /* the dma-buf */
    struct {
        void *addr[2]; /* the planes, which are always mapped */
        void *eglImage;
    } mappedAddr;
} NvBufSurfaceParams;

typedef struct {
    uint32_t batchSize;
    NvBufSurfaceParams *surfaceList;
} NvBufSurface;

/* The batch size must be 1. */
int NvBufSurfaceCreate(NvBufSurface **surface, uint32_t batch_size,
                       NvBufSurfaceCreateParams *params);
int NvBufSurfaceDestroy(NvBufSurface *surface);
int NvBufSurfaceMapEglImage(NvBufSurface *surface, int index);
int NvBufSurfaceUnMapEglImage(NvBufSurface *surface, int index);
