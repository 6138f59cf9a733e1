/* What a board reaches through hardware or the kernel, and so without a GL or EGL call. */
#pragma once
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <dlfcn.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define FOURCC(a, b, c, d) ((a) | (b) << 8 | (c) << 16 | (d) << 24)
enum {
    FORMAT_ABGR8888 = FOURCC('A', 'B', '2', '4'),
    FORMAT_XRGB8888 = FOURCC('X', 'R', '2', '4'),
    FORMAT_R8 = FOURCC('R', '8', ' ', ' '),
    FORMAT_GR88 = FOURCC('G', 'R', '8', '8'),
    FORMAT_NV12 = FOURCC('N', 'V', '1', '2'),
};

/* Where an image lies in its memory. Only NV12 has a second plane. */
struct image_layout {
    int fourcc, width, height;
    size_t offset[2], pitch[2];
};

/* The native window, in the place of a gbm_surface or an X window. */
struct native_window {
    int width, height;
    int buffers; /* 1 to 3 */
};

/* A buffer, a renderbuffer or level 0 of a 2D texture. Images have 8 bits a channel. */
struct gl_object {
    struct group *group;
    unsigned target, name; /* GL_BUFFER, GL_RENDERBUFFER or GL_TEXTURE_2D, and Mesa's name */
    int width, height, channels;
    size_t size;
};

struct stand_in {
    /* Finds an object of the current context by the program's name for it. */
    bool (*object_find)(struct gl_object *object, unsigned target, unsigned name);
    void (*object_read)(const struct gl_object *object, void *bytes);
    void (*object_write)(const struct gl_object *object, const void *bytes);

    EGLImage (*image_import)(int fd, const struct image_layout *layout);
    bool (*image_destroy)(EGLImage image);
    /* NULL unless the image is a dma-buf's. */
    uint8_t *(*image_memory)(EGLImage image, struct image_layout *layout);

    /* Connects a camera as the stream's producer if it has none, and inserts a frame. */
    bool (*camera_present)(EGLStreamKHR stream, int width, int height, const uint8_t *rgba);
};

/* NULL when libEGL.so.1 is not the stand-in's. */
static inline const struct stand_in *stand_in(void) {
    void *library = dlopen("libEGL.so.1", RTLD_LAZY);
    return library ? dlsym(library, "tegra_stand_in") : NULL;
}
