/* Small programs for desktop OpenGL, about which the tests ask for histories, meshes and findings.
 *
 * A case runs in a cleared SIZE x SIZE window with depth and stencil. A compatibility context has a
 * projection that counts in pixels, with the eye's z from 1 (near) to -1 (far). */
#pragma once
#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
#include <GL/glext.h>
#include <stdbool.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define SIZE 32

struct desktop_case {
    const char *name;
    void (*run)(void);
    bool is_core;
    int samples;
};

#define CASE(function, ...)                                                                        \
    { #function, .run = function, __VA_ARGS__ }

/* Each ends with a row that has no name. */
extern const struct desktop_case fault_cases[], mesh_cases[], pixel_cases[];

void swap(void);
/* Between glBegin and glEnd, counter-clockwise. */
void corners(float left, float bottom, float right, float top, float z);
/* As a block of GL_QUADS. */
void quad(float left, float bottom, float right, float top, float z);
/* Of 2 x 2 texels: the left ones opaque red, and the right ones green with alpha 0. It is bound to
 * GL_TEXTURE_2D, which is enabled. */
void use_texture(void);
/* Over the whole window, with texture coordinates from 0 to 1. */
void textured_quad(void);
/* From pairs of a stage and its source, up to a 0. */
GLuint use_program(GLenum stage, ...);
void use_arb_program(GLenum target, const char *text);
