// Plain state of the core profile, set in frame 0 and never again.
#include "draw.h"

// Desktop OpenGL starts with the conversion off, and OpenGL ES with it on.
static void srgb_conversion_left_on(int frame) {
    static GLuint framebuffer, texture;
    if (frame == 0) {
        framebuffer = framebuffer_create();
        texture = attach_texture(GL_COLOR_ATTACHMENT0, GL_SRGB8_ALPHA8);
        glEnable(GL_FRAMEBUFFER_SRGB);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glClear(GL_COLOR_BUFFER_BIT);
    paint(bar(frame), GREEN);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    show_texture(texture, WHOLE);
}

static void points_and_logic_once(int frame) {
    if (frame == 0) {
        program_create(GLSL "flat out int id;\nvoid main() {\n"
                            "    id = gl_VertexID;\n"
                            "    gl_Position = vec4(id % 2 - 0.5, id / 2 - 0.5, 0, 1);\n}\n",
                       GLSL "flat in int id;\nout vec4 color;\n"
                            "void main() { color = vec4(gl_PointCoord, id / 3.0, 1); }\n");
        glPointSize(11);
        glPointParameteri(GL_POINT_SPRITE_COORD_ORIGIN, GL_LOWER_LEFT);
        glProvokingVertex(GL_FIRST_VERTEX_CONVENTION);
        glEnable(GL_COLOR_LOGIC_OP);
        glLogicOp(GL_XOR);
        glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    }
    glDrawArrays(GL_POINTS, 0, 4);
    glDrawArrays(GL_TRIANGLES, 1, 3);
    glPointSize(4.0f + (float)frame);
}

static void extensions_listed(int frame) {
    GLint count = 0;
    glGetIntegerv(GL_NUM_EXTENSIONS, &count);
    for (GLuint i = 0; frame == 0 && i < (GLuint)count; i++) {
        observe((const char *)glGetStringi(GL_EXTENSIONS, i), 1);
    }
}

static void extensions_listed_as_one_text(int frame) {
    if (frame == 0) {
        observe((const char *)glGetString(GL_EXTENSIONS), 1);
        observe("has a function", eglGetProcAddress("glGenFragmentShadersATI") != NULL);
    }
}

static const struct scenario scenarios[] = {
    {"srgb_conversion_left_on", .draw = srgb_conversion_left_on},
    {"points_and_logic_once", .draw = points_and_logic_once},
    {"extensions_listed", .draw = extensions_listed},
    {"extensions_listed_as_one_text", .draw = extensions_listed_as_one_text,
     .context = CONTEXT_COMPATIBILITY},
    {0},
};
DESKTOP_THEME(scenarios)
