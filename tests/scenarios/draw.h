// Shorthand for the ordinary GL that surrounds the awkward part of a scenario.
// Whatever makes an object leaves it bound; whatever draws leaves its program current.
#ifndef SCENARIOS_DRAW_H
#define SCENARIOS_DRAW_H

#include "harness.h"

#ifdef SCENARIO_DESKTOP
#define GLSL "#version 450\n"
#else
#define GLSL "#version 320 es\nprecision highp float;\nprecision highp int;\n"
#endif
// A fragment shader that colours each point `uv` of the unit square.
#define FRAGMENT(declarations, expression)                                                         \
    GLSL "in vec2 uv;\nout vec4 color;\n" declarations "\nvoid main() { color = " expression "; "  \
         "}\n"

// Colours are 0xRRGGBB.
enum {
    RED = 0xe04030,
    GREEN = 0x40c050,
    BLUE = 0x3070f0,
    YELLOW = 0xf0d040,
    WHITE = 0xffffff
};
enum {
    PALETTE_BYTES = 256
};

// In pixels of a SIZE x SIZE viewport; z is in clip space. A negative width faces backwards.
struct box {
    float x, y, width, height, z;
};

#define WHOLE ((struct box){0, 0, SIZE, SIZE, 0})
// One of 16 squares, in rows of four from the bottom left.
struct box cell(int index);
// One of 10 upright bars, so that each frame can touch its own part of a picture.
struct box bar(int frame);
unsigned frame_color(int frame);
// Bytes that differ with the seed, valid until this thread's next call. There are 16 KiB.
const GLubyte *noise(int seed);
// A buffer offset, as the pointer that GL takes.
void *at_offset(size_t offset);

// Draws a box from uniforms 0 and 1, with no attributes, as a strip of four vertices.
extern const char quad_vertex_source[];
GLuint shader_create(GLenum stage, const char *source);
void shader_recompile(GLuint shader, const char *source);
// Ends the program, with the log, unless the link works.
void program_link(GLuint program);
void program_attach(GLuint program, GLenum stage, const char *source);
GLuint program_create(const char *vertex_source, const char *fragment_source);
GLuint quad_program(const char *fragment_source);
// Attributes: 0 is a position in pixels, 1 a colour, 2 an offset in pixels.
GLuint mesh_program(void);
void quad_draw(GLuint program, struct box box);

GLuint buffer_create(GLenum target, size_t size, const void *data);
// With nearest filtering and no storage.
GLuint texture_create(GLenum target);
// A square RGBA8 texture of noise(seed), with level 0 only.
GLuint noise_texture(int size, int seed);
GLuint framebuffer_create(void);
// These attach new SIZE x SIZE storage to the bound framebuffer.
GLuint attach_texture(GLenum attachment, GLenum format);
GLuint attach_renderbuffer(GLenum attachment, GLenum format, int samples);

// These keep a program each, so they work only in the share group that first calls them.
void paint(struct box box, unsigned color);
void show_texture(GLuint texture, struct box box);
// Shows the first PALETTE_BYTES of a buffer as 8 x 8 colours, through uniform binding 0.
void show_buffer(GLuint buffer, struct box box);

// Copies the colour of a SIZE x SIZE framebuffer to the window, and binds the window.
void show_framebuffer(GLuint framebuffer);

#endif
