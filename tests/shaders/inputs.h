/* Gives whatever a program takes a value of its own. */
#pragma once
#include <EGL/egl.h>
#include <GLES3/gl32.h>

/* Fills the first texture units, each with a different 2D texture and external texture. */
void inputs_make_textures(EGLDisplay display, EGLContext context);
/* Leaves a uniform alone if its name has "kept" in it, and sets it to 0 if "zeroed". */
void inputs_set_uniforms(GLuint program);
/* `position` covers the target with a strip of four vertices. */
void inputs_set_attributes(GLuint program);
