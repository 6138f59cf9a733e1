// Calls that read an unsaved image or map in a way that the call before them gives no sign of.
#include "sparing.h"

enum {
    SIDE = 128,
    MAP_BYTES = 1 << 19
};

// The mode is the second of two parameters, and the frames have replaced only the depth values.
static void stencil_sampled_later(int frame) {
    static GLuint texture, framebuffer, program;
    if (frame == 0) {
        texture = texture_create(GL_TEXTURE_2D);
        glTexStorage2D(GL_TEXTURE_2D, 1, GL_DEPTH24_STENCIL8, SIDE, SIDE);
        framebuffer = framebuffer_create();
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, GL_TEXTURE_2D, texture,
                               0);
        glClearBufferfi(GL_DEPTH_STENCIL, 0, 0.5f, 200);
        program = quad_program(
            FRAGMENT("uniform highp usampler2D s;", "vec4(float(texture(s, uv).r) / 255.0)"));
    }
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glClear(GL_DEPTH_BUFFER_BIT);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    for (int i = 0; i < 2; i++) {
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    }
    glTexParameteri(GL_TEXTURE_2D, GL_DEPTH_STENCIL_TEXTURE_MODE, GL_STENCIL_INDEX);
    quad_draw(program, cell(frame));
    glTexParameteri(GL_TEXTURE_2D, GL_DEPTH_STENCIL_TEXTURE_MODE, GL_DEPTH_COMPONENT);
}

#ifdef SCENARIO_DESKTOP
static GLubyte *map_create(GLenum target, GLuint *buffer) {
    const GLbitfield access = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    glGenBuffers(1, buffer);
    glBindBuffer(target, *buffer);
    glBufferStorage(target, MAP_BYTES, NULL, access);
    GLubyte *bytes = glMapBufferRange(target, 0, MAP_BYTES, access);
    require(bytes != NULL, "its buffer to map");
    return bytes;
}

// One call gives all six faces.
static void cube_from_map(int frame) {
    static GLuint buffer, cube, program;
    static GLubyte *bytes;
    if (!bytes) {
        cube = texture_create(GL_TEXTURE_CUBE_MAP);
        glTexStorage2D(GL_TEXTURE_CUBE_MAP, 1, GL_RGBA8, 16, 16);
        bytes = map_create(GL_PIXEL_UNPACK_BUFFER, &buffer);
        program = quad_program(FRAGMENT("uniform samplerCube s;", "texture(s, vec3(uv, -1))"));
    }
    memcpy(bytes, noise(frame), 6 * 16 * 16 * 4);
    glTextureSubImage3D(cube, 0, 0, 0, 0, 16, 16, 6, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    quad_draw(program, WHOLE);
    glFinish();
}

// Only the list's last binding leads to the map.
static void map_bound_by_list(int frame) {
    static GLuint list, program;
    if (frame == 0) {
        GLuint buffer, texels, plain = noise_texture(8, 1);
        memcpy(map_create(GL_TEXTURE_BUFFER, &buffer), noise(2), PALETTE_BYTES);
        glGenTextures(1, &texels);
        glBindTexture(GL_TEXTURE_BUFFER, texels);
        glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA8, buffer);
        glBindBuffer(GL_TEXTURE_BUFFER, 0);
        program = program_create("#version 150 compatibility\n"
                                 "void main() { gl_Position = gl_Vertex; }\n",
                                 "#version 150\nuniform samplerBuffer s;\nout vec4 color;\n"
                                 "void main() { color = texelFetch(s, int(gl_FragCoord.x)); }\n");
        glNewList(list = glGenLists(1), GL_COMPILE);
        glBindTexture(GL_TEXTURE_2D, 0);
        glBindTexture(GL_TEXTURE_2D, plain);
        glBindTexture(GL_TEXTURE_BUFFER, texels);
        glRecti(-1, -1, 1, 1);
        glBindTexture(GL_TEXTURE_BUFFER, 0);
        glEndList();
    }
    glUseProgram(program);
    glCallList(list);
}
#endif

static const struct scenario late_readers[] = {
    {"stencil_sampled_later", stencil_sampled_later, CONTEXT},
#ifdef SCENARIO_DESKTOP
    {"cube_from_map", cube_from_map, CONTEXT},
    {"map_bound_by_list", map_bound_by_list, CONTEXT},
#endif
    {0},
};
DESKTOP_THEME(late_readers)
