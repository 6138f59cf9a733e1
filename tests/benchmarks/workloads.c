#include "workloads.h"
#include "../programs/setting.h"
#include "workload_parts.h"
#include <EGL/egl.h>
#include <GLES2/gl2ext.h>
#include <stdlib.h>
#include <string.h>

#define SIDE 256
#define HD_WIDTH 1920
#define HD_HEIGHT 1080
#define RING_BYTES (32 * MIB)
#define TARGET_COUNT 6
#define SPRITE_TEXTURES 64
/* A camera's frames are this many different cuts of one tall picture. */
#define CAMERA_CUTS 256

static GLuint textures[128], others[TARGET_COUNT];
static uint8_t *memory, *chroma;
static GLint placing, tinting;
static int camera_width = HD_WIDTH, camera_height = HD_HEIGHT;

/* From -1 to 1, scattered. */
static float scatter(unsigned number) {
    return (float)(number * 2654435761u >> 22) / 512 - 1;
}

static void feed_corners(void) {
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
}

static void prepare_sprite_shaders(void) {
    GLuint program = use_shaders(
        SHADER(layout(location = 0) in vec2 corner; uniform mat4 placing; out vec2 place;
               void main() { gl_Position = placing * vec4(place = corner, 0, 1); }),
        SHADER(uniform sampler2D picture; uniform vec4 tint; in vec2 place; out vec4 color;
               void main() { color = tint * texture(picture, place); }));
    placing = glGetUniformLocation(program, "placing");
    tinting = glGetUniformLocation(program, "tint");
}

static void prepare_ring(void) {
    const GLbitfield flags = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT_EXT | GL_MAP_COHERENT_BIT_EXT;
    add_buffer(GL_ARRAY_BUFFER, 0, NULL);
    ((PFNGLBUFFERSTORAGEEXTPROC)eglGetProcAddress("glBufferStorageEXT"))(GL_ARRAY_BUFFER,
                                                                         RING_BYTES, NULL, flags);
    memory = glMapBufferRange(GL_ARRAY_BUFFER, 0, RING_BYTES, flags);
    require(memory, "mapping");
    feed_corners();
    use_shaders(
        SHADER(layout(location = 0) in vec2 corner; out vec2 place;
               void main() { gl_Position = vec4(place = corner, 0, 1); }),
        SHADER(in vec2 place; out vec4 color; void main() { color = vec4(place * place, 1, 1); }));
}

static void draw_ring(int frame) {
    glClear(GL_COLOR_BUFFER_BIT);
    for (unsigned sprite = 0; sprite < 2000; sprite++) {
        unsigned number = (unsigned)frame * 2000 + sprite;
        float left = scatter(number), low = scatter(sprite * sprite), size = 0.02f;
        const float corners[] = {left, low,        left + size, low,
                                 left, low + size, left + size, low + size};
        size_t slot = number % (RING_BYTES / sizeof corners);
        memcpy(memory + slot * sizeof corners, corners, sizeof corners);
        glDrawArrays(GL_TRIANGLE_STRIP, (GLint)slot * 4, 4);
    }
}

static void prepare_damage(void) {
    memory = allocate((size_t)16 * HD_WIDTH * HD_HEIGHT);
    add_texture(GL_RGBA8, 2 * HD_WIDTH, 2 * HD_HEIGHT);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 2 * HD_WIDTH, 2 * HD_HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE,
                    memory);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 2 * HD_WIDTH);
    use_filling_shaders(NULL);
}

static void draw_damage(int frame) {
    const int side = 32;
    for (unsigned number = (unsigned)frame * 100, end = number + 100; number < end; number++) {
        int x = (int)((scatter(number) + 1) * (float)(HD_WIDTH - side)),
            y = (int)((scatter(number * number) + 1) * (float)(HD_HEIGHT - side));
        for (int line = y; line < y + side; line++)
            memset(memory + 4 * ((size_t)line * 2 * HD_WIDTH + (size_t)x), frame + line,
                   4 * (size_t)side);
        glPixelStorei(GL_UNPACK_SKIP_ROWS, y);
        glPixelStorei(GL_UNPACK_SKIP_PIXELS, x);
        glTexSubImage2D(GL_TEXTURE_2D, 0, x, y, side, side, GL_RGBA, GL_UNSIGNED_BYTE, memory);
    }
    fill_viewport(0);
}

static void prepare_passes(void) {
    textures[0] = add_random_texture(512);
    glGenFramebuffers(TARGET_COUNT, others);
    for (int pass = 0; pass < TARGET_COUNT; pass++) {
        textures[pass + 1] = add_texture(GL_RGBA16F, HD_WIDTH, HD_HEIGHT);
        glBindFramebuffer(GL_FRAMEBUFFER, others[pass]);
        glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, textures[pass + 1], 0);
    }
    use_filling_shaders(NULL);
}

static void copy_to(GLuint framebuffer, int width, int height, GLuint source, int frame) {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glClear(GL_COLOR_BUFFER_BIT);
    glViewport(0, 0, width, height);
    glBindTexture(GL_TEXTURE_2D, source);
    fill_viewport(frame);
}

static void draw_passes(int frame) {
    for (int pass = 0; pass < TARGET_COUNT; pass++)
        copy_to(others[pass], HD_WIDTH, HD_HEIGHT, textures[pass], frame);
    copy_to(0, SIDE, SIDE, textures[TARGET_COUNT], frame);
}

static void prepare_pattern(void) {
    add_random_texture(16);
    placing = glGetUniformLocation(use_filling_shaders(NULL), "drift");
}

static void prepare_churn(void) {
    prepare_pattern();
    memory = allocate(MIB);
    glGenVertexArrays(1, others);
}

/* The default vertex array still holds the buffer when it is deleted. */
static void draw_churn(int frame) {
    GLuint buffer = add_buffer(GL_ARRAY_BUFFER, MIB, memory);
    glBindVertexArray(0);
    feed_corners();
    fill_viewport(frame);
    glBindVertexArray(others[0]);
    fill_viewport(frame);
    glDeleteBuffers(1, &buffer);
    glFinish();
}

static void draw_calls(int frame) {
    for (int calls = 0; calls < 100000; calls += 4) {
        glActiveTexture(GL_TEXTURE0);
        glDepthFunc(GL_LEQUAL);
        glUniform1f(placing, (float)calls);
        glDisable(GL_CULL_FACE);
    }
    fill_viewport(frame);
}

static void prepare_draws(void) {
    static const float triangle[] = {0, 0, 0, 1, 1, 0};
    prepare_sprite_shaders();
    add_buffer(GL_ARRAY_BUFFER, sizeof triangle, triangle);
    feed_corners();
    for (int i = 0; i < SPRITE_TEXTURES; i++)
        textures[i] = add_random_texture(16);
}

static void draw_draws(int frame) {
    float matrix[4][4] = {{0.02f}, {0, 0.02f}, {0, 0, 1}, {0, 0, 0, 1}};
    glClear(GL_COLOR_BUFFER_BIT);
    for (int sprite = 0; sprite < 5000; sprite++) {
        matrix[3][0] = (float)((sprite + frame) % 100) / 50 - 1;
        matrix[3][1] = (float)(sprite - sprite % 100) / 2500 - 1;
        glUniformMatrix4fv(placing, 1, GL_FALSE, matrix[0]);
        glUniform4f(tinting, (float)(sprite % 5) / 4, 1, 1, 1);
        glBindTexture(GL_TEXTURE_2D, textures[(sprite >> 4) % SPRITE_TEXTURES]);
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }
}

static void prepare_stream(void) {
    memory = photograph(camera_width, camera_height + CAMERA_CUTS, 4);
    add_texture(GL_RGBA8, camera_width, camera_height);
    use_filling_shaders(NULL);
}

static const uint8_t *camera_cut(const uint8_t *picture, int frame, int row_size) {
    return picture + (size_t)(frame % CAMERA_CUTS) * (size_t)row_size;
}

static void upload_and_show(const void *pixels) {
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, camera_width, camera_height, GL_RGBA, GL_UNSIGNED_BYTE,
                    pixels);
    fill_viewport(0);
}

static void draw_stream(int frame) {
    upload_and_show(camera_cut(memory, frame, 4 * camera_width));
}

static void prepare_stream_4k(void) {
    camera_width *= 2;
    camera_height *= 2;
    prepare_stream();
}

static void prepare_pixel_buffers(void) {
    prepare_stream();
    for (int i = 0; i < 2; i++)
        others[i] = add_buffer(GL_PIXEL_UNPACK_BUFFER, (size_t)4 * HD_WIDTH * HD_HEIGHT, NULL);
}

static void draw_pixel_buffers(int frame) {
    const size_t size = (size_t)4 * HD_WIDTH * HD_HEIGHT;
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, others[frame % 2]);
    void *mapped = glMapBufferRange(GL_PIXEL_UNPACK_BUFFER, 0, (GLsizeiptr)size,
                                    GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT);
    require(mapped, "mapping");
    memcpy(mapped, camera_cut(memory, frame, 4 * HD_WIDTH), size);
    glUnmapBuffer(GL_PIXEL_UNPACK_BUFFER);
    upload_and_show(NULL);
}

static void prepare_nv12(void) {
    memory = photograph(HD_WIDTH, HD_HEIGHT + CAMERA_CUTS, 1);
    chroma = photograph(HD_WIDTH / 2, HD_HEIGHT / 2 + CAMERA_CUTS, 2);
    add_texture(GL_R8, HD_WIDTH, HD_HEIGHT);
    glActiveTexture(GL_TEXTURE1);
    add_texture(GL_RG8, HD_WIDTH / 2, HD_HEIGHT / 2);
    GLuint program = use_filling_shaders(SHADER(
        uniform sampler2D luma, chroma; in vec2 place; out vec4 color; void main() {
            vec2 uv = texture(chroma, place).rg - 0.5;
            vec3 tint = vec3(1.4 * uv.y, -0.34 * uv.x - 0.71 * uv.y, 1.77 * uv.x);
            color = vec4(texture(luma, place).r + tint, 1);
        }));
    glUniform1i(glGetUniformLocation(program, "chroma"), 1);
}

static void draw_nv12(int frame) {
    glActiveTexture(GL_TEXTURE0);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, HD_WIDTH, HD_HEIGHT, GL_RED, GL_UNSIGNED_BYTE,
                    camera_cut(memory, frame, HD_WIDTH));
    glActiveTexture(GL_TEXTURE1);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, HD_WIDTH / 2, HD_HEIGHT / 2, GL_RG, GL_UNSIGNED_BYTE,
                    camera_cut(chroma, frame, HD_WIDTH));
    fill_viewport(0);
}

static void prepare_resident(void) {
    for (size_t i = 0; i < sizeof textures / sizeof *textures; i++) {
        textures[i] = add_random_texture(1024);
        if (i % 4)
            continue;
        uint8_t *vertices = random_bytes(4 * MIB);
        add_buffer(GL_ARRAY_BUFFER, 4 * MIB, vertices);
        free(vertices);
    }
    use_filling_shaders(NULL);
}

static void draw_resident(int frame) {
    for (int low = 0; low < SIDE; low += SIDE / 2) {
        glBindTexture(GL_TEXTURE_2D, textures[low ? 100 : 40]);
        glViewport(0, low, SIDE, SIDE / 2);
        fill_viewport(frame);
    }
}

const struct workload workloads[] = {
    {"ring", SIDE, SIDE, prepare_ring, draw_ring},
    {"damage", SIDE, SIDE, prepare_damage, draw_damage},
    {"passes", SIDE, SIDE, prepare_passes, draw_passes},
    {"churn", SIDE, SIDE, prepare_churn, draw_churn},
    {"calls", SIDE, SIDE, prepare_pattern, draw_calls},
    {"draws", SIDE, SIDE, prepare_draws, draw_draws},
    {"stream", SIDE, SIDE, prepare_stream, draw_stream},
    {"resident", SIDE, SIDE, prepare_resident, draw_resident},
    {"nv12", SIDE, SIDE, prepare_nv12, draw_nv12},
    {"pixel_buffers", SIDE, SIDE, prepare_pixel_buffers, draw_pixel_buffers},
    {"stream_4k", SIDE, SIDE, prepare_stream_4k, draw_stream},
    {"full_window", HD_WIDTH, HD_HEIGHT, prepare_stream, draw_stream},
    {0},
};
