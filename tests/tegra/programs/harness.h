/* What the programs share. Any failure ends the program with a message and status 1. */
#pragma once
#include "tests/tegra/stand_in.h"
#include <GLES3/gl32.h>
#include <GLES2/gl2ext.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))
#define require(condition) ((condition) ? (void)0 : harness_fail(#condition, __FILE__, __LINE__))
/* An extension function, looked up anew as many samples do. */
#define PROC(name) ((__typeof__(name) *)harness_load(#name))

/* The window holds four tiles of a picture's size: 0 and 1 above, 2 and 3 below. */
enum {
    WIDTH = 30,
    HEIGHT = 22,
    WINDOW_WIDTH = 2 * WIDTH,
    WINDOW_HEIGHT = 2 * HEIGHT
};
enum {
    PITCH = WIDTH * 4,
    PICTURE_SIZE = PITCH * HEIGHT
};

struct program {
    const char *name;
    void (*run)(void);
    bool has_own_thread;
    bool is_portable; /* needs nothing that NVIDIA's desktop driver lacks */
};
/* Each executable defines it, with an empty last row. */
extern const struct program programs[];

extern struct harness {
    EGLDisplay display;
    EGLConfig config;
    EGLContext context;
    EGLSurface surface;
    int frame, frame_count;
} harness;

_Noreturn void harness_fail(const char *condition, const char *file, int line);
void *harness_load(const char *name);
const struct stand_in *harness_stand_in(void);

void harness_open_display(EGLDisplay display, EGLint surface_type);
EGLDisplay harness_device_display(void);
EGLContext harness_create_context(int version);
void harness_start(EGLSurface surface, int version);
void harness_open_window(int version);
void harness_open_pbuffer(int version);

/* Advances `frame`, and is false after the last. */
bool harness_next_frame(void);
/* Checks for errors and dumps the frame. */
void harness_finish_frame(void);
/* Does that, and swaps. */
void harness_swap(void);

/* pictures.c */
/* Numbers a frame's picture. Frames 6 to 8 of every ten repeat frame 5's. */
int held_seed(int frame);
enum {
    SECOND_PICTURE = 100
}; /* added to the seed for a second picture within a frame */
uint8_t picture_value(int seed, int x, int y, int channel);
/* Writes `channels` channels of each pixel, the top row first. */
void picture_fill(uint8_t *bytes, size_t pitch, int channels, int seed);
/* Y is channel 0; U and V are channels 1 and 2 at half the size. */
void picture_fill_nv12(uint8_t *luma, uint8_t *chroma, size_t pitch, int seed);
/* Valid until the next call. */
const uint8_t *picture_rgba(int seed);
/* A file of this size, mapped. */
uint8_t *shared_memory(size_t size, int *fd);

/* drawing.c */
extern const GLfloat quad_positions[8], quad_coordinates[8];
extern const char textured_vertex_shader[];
GLuint compile(GLenum stage, const char *source, GLint length);
void link_and_use(GLuint program);
/* Attributes "position" and "extra" are 0 and 1. The program is left in use. */
GLuint make_program(const char *vertex, const char *fragment);
/* Samples unit 0. */
GLuint make_texture_program(GLenum target);
/* The texture is left bound. */
GLuint make_texture(GLenum target, GLenum filter);
GLuint make_rgba_texture(void);
GLuint make_buffer(GLenum target, size_t size, const void *bytes);
void clear_window(void);
void choose_tile(int tile);
/* Fills a tile, from client-side arrays. */
void draw_tile(int tile);

/* A triangle over the lower left half of the viewport, in the colour of a picture's first pixel. */
struct vertex {
    GLfloat position[2], color[4];
};
enum {
    TRIANGLE_SIZE = 3 * sizeof(struct vertex)
};
/* Valid until the next call. */
const struct vertex *triangle(int seed);
GLuint make_color_program(void);
/* From the start of a buffer. It leaves no array buffer bound. */
void draw_triangle(GLuint buffer);
