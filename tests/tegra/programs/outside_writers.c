/* A texture (tiles 0 and 1) and a vertex buffer (2 and 3) that change twice a frame outside GL. */
#include "programs.h"
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

struct scene {
    GLuint texture_program, color_program, buffer;
};

static struct scene make_scene(GLuint buffer) {
    return (struct scene){make_texture_program(GL_TEXTURE_2D), make_color_program(), buffer};
}

static void draw_column(const struct scene *scene, int column) {
    glUseProgram(scene->texture_program);
    draw_tile(column);
    glUseProgram(scene->color_program);
    choose_tile(2 + column);
    draw_triangle(scene->buffer);
}

static GLuint import_semaphore(int *fd) {
    GLuint semaphore;
    *fd = eventfd(0, EFD_CLOEXEC);
    PROC(glGenSemaphoresEXT)(1, &semaphore);
    PROC(glImportSemaphoreFdEXT)(semaphore, GL_HANDLE_TYPE_OPAQUE_FD_EXT, dup(*fd));
    return semaphore;
}

/* The CPU plays the part of Vulkan. */
void run_memory_objects(void) {
    enum {
        BUFFER_OFFSET = 4096,
        SIZE = BUFFER_OFFSET + TRIANGLE_SIZE
    };
    harness_stand_in();
    harness_open_pbuffer(3);
    int fd, ready_fd, done_fd;
    uint8_t *bytes = shared_memory(SIZE, &fd);
    GLuint memory, buffer, texture = make_texture(GL_TEXTURE_2D, GL_NEAREST);
    PROC(glCreateMemoryObjectsEXT)(1, &memory);
    PROC(glImportMemoryFdEXT)(memory, SIZE, GL_HANDLE_TYPE_OPAQUE_FD_EXT, fd);
    PROC(glTexStorageMem2DEXT)(GL_TEXTURE_2D, 1, GL_RGBA8, WIDTH, HEIGHT, memory, 0);
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    PROC(glBufferStorageMemEXT)(GL_ARRAY_BUFFER, TRIANGLE_SIZE, memory, BUFFER_OFFSET);
    GLuint ready = import_semaphore(&ready_fd), done = import_semaphore(&done_fd);
    const GLenum layout = GL_LAYOUT_GENERAL_EXT;
    struct scene scene = make_scene(buffer);
    while (harness_next_frame()) {
        clear_window();
        for (int i = 0; i < 2; i++) {
            int seed = harness.frame + i * SECOND_PICTURE;
            eventfd_t signals;
            picture_fill(bytes, PITCH, 4, seed);
            memcpy(bytes + BUFFER_OFFSET, triangle(seed), TRIANGLE_SIZE);
            require(eventfd_write(ready_fd, 1) == 0);
            PROC(glWaitSemaphoreEXT)(ready, 1, &buffer, 1, &texture, &layout);
            draw_column(&scene, i);
            PROC(glSignalSemaphoreEXT)(done, 1, &buffer, 1, &texture, &layout);
            require(eventfd_read(done_fd, &signals) == 0);
        }
        harness_swap();
    }
}

/* No call of any public interface tells of these writes. */
void run_hidden_writer(void) {
    const struct stand_in *board = harness_stand_in();
    harness_open_pbuffer(3);
    struct scene scene = make_scene(make_buffer(GL_ARRAY_BUFFER, TRIANGLE_SIZE, NULL));
    struct gl_object texture, buffer;
    require(board->object_find(&texture, GL_TEXTURE_2D, make_rgba_texture()));
    require(board->object_find(&buffer, GL_BUFFER, scene.buffer));
    while (harness_next_frame()) {
        clear_window();
        for (int i = 0; i < 2; i++) {
            int seed = harness.frame + i * SECOND_PICTURE;
            board->object_write(&texture, picture_rgba(seed));
            board->object_write(&buffer, triangle(seed));
            draw_column(&scene, i);
        }
        harness_swap();
    }
}
