#include "interposer/common/stalls.h"
#include "interposer/common/context.h"
#include <stdatomic.h>

static struct gl_api driver;
static _Atomic uint32_t counted[STALL_KIND_COUNT];

static void finish(void) {
    counted[STALL_FINISH]++;
    driver.Finish();
}

/* Pixels that go to a buffer are not waited for. An old context would raise an error if asked. */
static void count_read(void) {
    const struct context *context = this_thread.context;
    counted[STALL_READ] +=
        !context || context->kind.version < 30 || !gl_integer(GL_PIXEL_PACK_BUFFER_BINDING);
}

static void read_pixels(GLint x, GLint y, GLsizei width, GLsizei height, GLenum format, GLenum type,
                        void *pixels) {
    count_read();
    driver.ReadPixels(x, y, width, height, format, type, pixels);
}

static void get_image(GLenum target, GLint level, GLenum format, GLenum type, void *pixels) {
    count_read();
    driver.GetTexImage(target, level, format, type, pixels);
}

static void get_blocks(GLenum target, GLint level, void *blocks) {
    count_read();
    driver.GetCompressedTexImage(target, level, blocks);
}

static void get_part(GLuint texture, GLint level, GLint x, GLint y, GLint z, GLsizei width,
                     GLsizei height, GLsizei depth, GLenum format, GLenum type, GLsizei size,
                     void *pixels) {
    count_read();
    driver.GetTextureSubImage(texture, level, x, y, z, width, height, depth, format, type, size,
                              pixels);
}

static void get_buffer_data(GLenum target, GLintptr offset, GLsizeiptr size, void *data) {
    counted[STALL_READ]++;
    driver.GetBufferSubData(target, offset, size, data);
}

static void *map_buffer(GLenum target, GLintptr offset, GLsizeiptr size, GLbitfield access) {
    counted[STALL_MAP] += !(access & GL_MAP_UNSYNCHRONIZED_BIT);
    return driver.MapBufferRange(target, offset, size, access);
}

static GLenum await_fence(GLsync fence, GLbitfield flags, GLuint64 nanoseconds) {
    GLenum status = driver.ClientWaitSync(fence, flags, nanoseconds);
    counted[STALL_WAIT] += nanoseconds && status != GL_ALREADY_SIGNALED;
    return status;
}

static void count_query(GLuint query, GLenum name) {
    GLuint is_ready = true;
    if (name == GL_QUERY_RESULT)
        driver.GetQueryObjectuiv(query, GL_QUERY_RESULT_AVAILABLE, &is_ready);
    counted[STALL_WAIT] += !is_ready;
}

static void get_query(GLuint query, GLenum name, GLuint *value) {
    count_query(query, name);
    driver.GetQueryObjectuiv(query, name, value);
}

void stalls_watch_gl(void) {
    driver = gl;
#define WATCH(name, counter) gl.name = driver.name ? (counter) : NULL
    WATCH(Finish, finish);
    WATCH(ReadPixels, read_pixels);
    WATCH(GetTexImage, get_image);
    WATCH(GetCompressedTexImage, get_blocks);
    WATCH(GetTextureSubImage, get_part);
    WATCH(GetBufferSubData, get_buffer_data);
    WATCH(MapBufferRange, map_buffer);
    WATCH(ClientWaitSync, await_fence);
    WATCH(GetQueryObjectuiv, get_query);
#undef WATCH
}

void stalls_take(uint32_t counts[STALL_KIND_COUNT]) {
    for (int kind = 0; kind < STALL_KIND_COUNT; kind++)
        counts[kind] = atomic_exchange(&counted[kind], 0);
}

const void *stalls_map_finished(GLenum target, size_t size) {
    return driver.MapBufferRange(target, 0, (GLsizeiptr)size, GL_MAP_READ_BIT);
}
