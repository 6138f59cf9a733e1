#include "output.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "operations.h"

static void write_file(const char *directory, const char *name, const char *header,
                       const void *data, size_t size) {
    char path[4096];
    if (snprintf(path, sizeof(path), "%s/%s", directory, name) >= (int)sizeof(path))
        fail("the path %s is too long", directory);
    FILE *file = fopen(path, "wb");
    if (!file || fputs(header, file) < 0 || fwrite(data, 1, size, file) != size || fclose(file))
        fail("cannot write %s: %s", path, strerror(errno));
}

static GLint get_integer(GLenum name) {
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

static void read_window(void *pixels) {
    static const GLenum settings[] = {GL_PACK_ROW_LENGTH, GL_PACK_SKIP_PIXELS, GL_PACK_SKIP_ROWS};
    GLint saved[LENGTH(settings)];
    GLint framebuffer = get_integer(GL_READ_FRAMEBUFFER_BINDING);
    GLint pack_buffer = get_integer(GL_PIXEL_PACK_BUFFER_BINDING);
    for (int i = 0; i < LENGTH(settings); i++) {
        saved[i] = get_integer(settings[i]);
        glPixelStorei(settings[i], 0);
    }
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);

    glReadPixels(0, 0, WINDOW_SIZE, WINDOW_SIZE, GL_RGBA, GL_UNSIGNED_BYTE, pixels);

    glBindBuffer(GL_PIXEL_PACK_BUFFER, pack_buffer);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    for (int i = 0; i < LENGTH(settings); i++)
        glPixelStorei(settings[i], saved[i]);
}

void output_picture(const char *directory, int frame) {
    uint8_t rgba[WINDOW_SIZE][WINDOW_SIZE][4] = {0}, rgb[WINDOW_SIZE][WINDOW_SIZE][3];
    read_window(rgba);
    for (int y = 0; y < WINDOW_SIZE; y++)
        for (int x = 0; x < WINDOW_SIZE; x++)
            memcpy(rgb[y][x], rgba[WINDOW_SIZE - 1 - y][x], 3);

    char name[32], header[32];
    snprintf(name, sizeof(name), "%d.ppm", frame);
    snprintf(header, sizeof(header), "P6\n%d %d\n255\n", WINDOW_SIZE, WINDOW_SIZE);
    write_file(directory, name, header, rgb, sizeof(rgb));
    output_hash("picture", rgba, sizeof(rgba));
}

static void write_buffer(const char *directory, int frame, const struct buffer *buffer) {
    GLint saved = get_integer(GL_COPY_READ_BUFFER_BINDING);
    glBindBuffer(GL_COPY_READ_BUFFER, buffer->name);
    const void *data = glMapBufferRange(GL_COPY_READ_BUFFER, 0, buffer->size, GL_MAP_READ_BIT);
    if (!data)
        fail("cannot map buffer %u to read it back in frame %d", buffer->name, frame);

    char name[64];
    snprintf(name, sizeof(name), "%d-buffer-%u.bin", frame, buffer->name);
    write_file(directory, name, "", data, buffer->size);
    output_hash("buffer", data, buffer->size);
    glUnmapBuffer(GL_COPY_READ_BUFFER);
    glBindBuffer(GL_COPY_READ_BUFFER, saved);
}

void output_buffers(const char *directory, int frame) {
    int wanted = random_between(1, 2);
    int start = random_below(LENGTH(current->buffers));
    for (int i = 0; i < LENGTH(current->buffers) && wanted > 0; i++) {
        const struct buffer *buffer = current->buffers[(start + i) % LENGTH(current->buffers)];
        if (buffer && !buffer->map && !buffer->reserved) {
            write_buffer(directory, frame, buffer);
            wanted--;
        }
    }
}
