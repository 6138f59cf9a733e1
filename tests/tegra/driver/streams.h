/* Shared by the EGLStream object and its consumers. */
#pragma once
#include "driver.h"

/* EXT_stream_acquire_mode is not in the registry. */
#define EGL_CONSUMER_AUTO_ACQUIRE_EXT 0x332B

struct frame {
    int width, height;
    struct frame *next;
    uint8_t rgba[];
};

struct stream {
    EGLDisplay display; /* NULL in a free slot */
    EGLint state, fifo_length, latency, acquire_timeout, auto_acquire;
    struct frame *waiting, *latched;
    EGLuint64KHR produced, consumed;
    struct group *group; /* with `textures`, the consumer; NULL for an output layer */
    GLuint textures[3];
    int planes; /* 0 for RGB */
};

struct stream *stream_find(EGLStreamKHR handle);
/* Moves the oldest waiting frame, if any, to `latched`. */
void stream_latch(struct stream *stream);
/* The registry's name for a stream call that NVIDIA calls otherwise, or `name`. */
const char *stream_listed_name(const char *name);
