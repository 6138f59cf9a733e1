/* What the workloads are made of. */
#pragma once
#include <GLES3/gl32.h>
#include <stddef.h>
#include <stdint.h>

#define MIB ((size_t)1 << 20)
#define SHADER(...) "#version 300 es\nprecision highp float;\n" #__VA_ARGS__

/* These leave what they make in use, or bound. */
GLuint use_shaders(const char *vertex, const char *fragment);
/* For fill_viewport. The fragment shader gets `place`, from 0 to 1. NULL shows unit 0's texture. */
GLuint use_filling_shaders(const char *fragment);
GLuint add_texture(GLenum format, int width, int height);
GLuint add_random_texture(int side);
GLuint add_buffer(GLenum target, size_t size, const void *data);

/* Moves the texture a little with each frame. */
void fill_viewport(int frame);
/* Zeros. */
uint8_t *allocate(size_t size);
/* Never the same twice, and the same in each run. */
uint8_t *random_bytes(size_t size);
/* Smooth shading with a sensor's noise in its lowest three bits, and opaque if it has 4 channels.
 */
uint8_t *photograph(int width, int height, int channels);
