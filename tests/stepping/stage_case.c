/* usage: stage_case FOLDER es|core|compatibility
 * Runs a program that has a shader for each file in FOLDER that is named after a stage, or after a
 * stage and a digit. The file `included` is the named string /included. If there is a file
 * `pipeline`, the vertex shaders make a program of their own.
 *
 * Frame 1's draw 1 is a dispatch of 2x2 groups, or else two instances of a strip or
 * a patch on 32x32 pixels, whose `position` runs over the corners.
 *
 * Texture unit 0 has 4x4 texels with (x, y, 0, 3) / 3 in them, and image unit 1 has 8x8 of RGBA32F.
 * Storage binding 2 has the floats from 0 to 63. Image unit 2 reads that same image, and binding 3
 * has the first half of that same buffer. See also make_labelled_textures. */
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *folder;

static void require(bool is_true, const char *what) {
    if (!is_true) {
        fprintf(stderr, "stage_case: %s\n", what);
        exit(1);
    }
}

static char text[1 << 20];

/* Into `text`. Returns its size, or -1. */
static GLint read_file(const char *name) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "rb");
    if (!file)
        return -1;
    GLint size = (GLint)fread(text, 1, sizeof text, file);
    fclose(file);
    return size;
}

static bool attach(GLuint program, GLenum stage, const char *name) {
    GLint size = read_file(name), is_compiled;
    if (size < 0)
        return false;
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &(const char *){text}, &size);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &is_compiled);
    glGetShaderInfoLog(shader, sizeof text, NULL, text);
    require(is_compiled, text);
    glAttachShader(program, shader);
    return true;
}

static void attach_all(GLuint program, GLenum stage, const char *name) {
    char numbered[32];
    attach(program, stage, name);
    for (int digit = 2; digit <= 9; digit++) {
        snprintf(numbered, sizeof numbered, "%s%d", name, digit);
        attach(program, stage, numbered);
    }
}

static void name_string(void) {
    PFNGLNAMEDSTRINGARBPROC named_string =
        (PFNGLNAMEDSTRINGARBPROC)eglGetProcAddress("glNamedStringARB");
    GLint size = read_file("included");
    if (size >= 0)
        named_string(GL_SHADER_INCLUDE_ARB, -1, "/included", size, text);
}

static void link_program(GLuint program) {
    GLint is_linked;
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &is_linked);
    glGetProgramInfoLog(program, sizeof text, NULL, text);
    require(is_linked, text);
}

static void use_pipeline(GLuint vertex, GLuint rest) {
    GLuint pipeline;
    glProgramParameteri(vertex, GL_PROGRAM_SEPARABLE, GL_TRUE);
    glProgramParameteri(rest, GL_PROGRAM_SEPARABLE, GL_TRUE);
    link_program(vertex);
    link_program(rest);
    glGenProgramPipelines(1, &pipeline);
    glUseProgramStages(pipeline, GL_ALL_SHADER_BITS, rest);
    glUseProgramStages(pipeline, GL_VERTEX_SHADER_BIT, vertex);
    glActiveShaderProgram(pipeline, rest);
    glBindProgramPipeline(pipeline);
}

/* For a desktop program with the uniform `mirrored`. Each texel holds its x, its y and its level.
 * Units 2 to 5 have 8x8 texels that mirror once, up to level 2: as they are, with no mipmap filter,
 * with a lowest level of 1, and with a bias of 1. Unit 6 has three layers of 1D. */
static void make_labelled_textures(void) {
    GLuint textures[2], samplers[3];
    GLfloat texels[4][64][3];
    for (int level = 0; level < 4; level++) {
        for (int side = 8 >> level, i = 0; i < side * side; i++) {
            int y = i / side;
            memcpy(texels[level][i], (GLfloat[]){(GLfloat)(i % side), (GLfloat)y, (GLfloat)level},
                   sizeof texels[level][i]);
        }
    }
    glGenTextures(2, textures);
    glGenSamplers(3, samplers);
    for (GLenum unit = GL_TEXTURE2; unit <= GL_TEXTURE5; unit++) {
        glActiveTexture(unit);
        glBindTexture(GL_TEXTURE_2D, textures[0]);
    }
    for (int level = 0; level < 4; level++)
        glTexImage2D(GL_TEXTURE_2D, level, GL_RGBA32F, 8 >> level, 8 >> level, 0, GL_RGB, GL_FLOAT,
                     texels[level]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 2);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_MIRROR_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    for (GLuint i = 0; i < 3; i++) {
        glBindSampler(3 + i, samplers[i]);
        glSamplerParameteri(samplers[i], GL_TEXTURE_MAG_FILTER, GL_NEAREST);
        glSamplerParameteri(samplers[i], GL_TEXTURE_MIN_FILTER,
                            i ? GL_NEAREST_MIPMAP_NEAREST : GL_NEAREST);
    }
    glSamplerParameterf(samplers[1], GL_TEXTURE_MIN_LOD, 1);
    glSamplerParameterf(samplers[2], GL_TEXTURE_LOD_BIAS, 1);
    glActiveTexture(GL_TEXTURE6);
    glBindTexture(GL_TEXTURE_1D_ARRAY, textures[1]);
    glTexImage2D(GL_TEXTURE_1D_ARRAY, 0, GL_RGBA32F, 8, 3, 0, GL_RGB, GL_FLOAT, texels[0]);
    glTexParameteri(GL_TEXTURE_1D_ARRAY, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_1D_ARRAY, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
}

/* What only the desktop lets a program choose from outside its shaders. */
static void set_desktop_inputs(GLuint program) {
    GLuint block = glGetProgramResourceIndex(program, GL_SHADER_STORAGE_BLOCK, "Unbound"),
           function = glGetSubroutineIndex(program, GL_FRAGMENT_SHADER, "chosen");
    glGetError();
    if (block != GL_INVALID_INDEX)
        glShaderStorageBlockBinding(program, block, 2);
    if (function != GL_INVALID_INDEX)
        glUniformSubroutinesuiv(GL_FRAGMENT_SHADER, 1, &function);
    glUniform1i(glGetUniformLocation(program, "unbound_image"), 1);
    glUniform1d(glGetUniformLocation(program, "wide"), 1 + 0x1p-40);
}

static void make_objects(void) {
    static const GLfloat corners[] = {-1, -1, 1, -1, -1, 1, 1, 1};
    GLubyte texels[16][4];
    GLfloat numbers[64];
    GLuint textures[2], buffers[2], array;
    for (int i = 0; i < 64; i++)
        numbers[i] = (GLfloat)i;
    for (int i = 0; i < 16; i++)
        memcpy(texels[i], (GLubyte[]){(GLubyte)(i % 4 * 85), (GLubyte)(i / 4 * 85), 0, 255}, 4);
    glGenTextures(2, textures);
    glBindTexture(GL_TEXTURE_2D, textures[1]);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA32F, 8, 8);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 8, 8, GL_RGBA, GL_FLOAT, (GLfloat[256]){0});
    glBindImageTexture(1, textures[1], 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA32F);
    glBindTexture(GL_TEXTURE_2D, textures[0]);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glGenBuffers(2, buffers);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 2, buffers[0]);
    glBufferData(GL_SHADER_STORAGE_BUFFER, sizeof numbers, numbers, GL_DYNAMIC_COPY);
    glBindBufferRange(GL_SHADER_STORAGE_BUFFER, 3, buffers[0], 0, sizeof numbers / 2);
    glBindImageTexture(2, textures[1], 0, GL_FALSE, 0, GL_READ_ONLY, GL_RGBA32F);
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glBindBuffer(GL_ARRAY_BUFFER, buffers[1]);
    glBufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
}

static EGLSurface open_context(EGLDisplay display, const char *profile) {
    bool is_es = strcmp(profile, "es") == 0;
    const EGLint wanted[] = {EGL_SURFACE_TYPE,
                             EGL_PBUFFER_BIT,
                             EGL_RENDERABLE_TYPE,
                             is_es ? EGL_OPENGL_ES3_BIT : EGL_OPENGL_BIT,
                             EGL_BUFFER_SIZE,
                             24,
                             EGL_NONE},
                 core[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_NONE},
                 es[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    EGLConfig config = NULL;
    EGLint found = 0;
    require(eglInitialize(display, NULL, NULL) &&
                eglBindAPI(is_es ? EGL_OPENGL_ES_API : EGL_OPENGL_API) &&
                eglChooseConfig(display, wanted, &config, 1, &found) && found,
            "no EGL");
    EGLSurface surface = eglCreatePbufferSurface(
        display, config, (EGLint[]){EGL_WIDTH, 32, EGL_HEIGHT, 32, EGL_NONE});
    EGLContext context = eglCreateContext(display, config, EGL_NO_CONTEXT,
                                          is_es                          ? es
                                          : strcmp(profile, "core") == 0 ? core
                                                                         : NULL);
    require(eglMakeCurrent(display, surface, surface, context), "no context");
    return surface;
}

int main(int count, char **words) {
    require(count == 3, "name a folder and a profile");
    folder = words[1];
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    EGLSurface surface = open_context(display, words[2]);
    GLuint program = glCreateProgram(),
           vertex = read_file("pipeline") < 0 ? program : glCreateProgram();
    name_string();
    bool is_desktop = strcmp(words[2], "es") != 0,
         is_compute = attach(program, GL_COMPUTE_SHADER, "compute"),
         has_patches = attach(program, GL_TESS_EVALUATION_SHADER, "evaluation");
    attach_all(vertex, GL_VERTEX_SHADER, "vertex");
    attach(program, GL_TESS_CONTROL_SHADER, "control");
    attach(program, GL_GEOMETRY_SHADER, "geometry");
    attach_all(program, GL_FRAGMENT_SHADER, "fragment");
    glBindAttribLocation(vertex, 0, "position");
    if (is_desktop) {
        glBindFragDataLocation(program, 0, "shown");
        glBindFragDataLocation(program, 1, "hidden");
    }
    if (vertex == program) {
        link_program(program);
        glUseProgram(program);
    } else {
        use_pipeline(vertex, program);
    }
    glUniform4f(glGetUniformLocation(program, "tint"), 0.25f, 0.5f, 0.75f, 1);
    if (is_desktop)
        set_desktop_inputs(program);
    make_objects();
    if (glGetUniformLocation(program, "mirrored") >= 0)
        make_labelled_textures();
    glPatchParameteri(GL_PATCH_VERTICES, 4);
    for (int frame = 0; frame < 2; frame++) {
        glClear(GL_COLOR_BUFFER_BIT);
        if (is_compute && frame)
            glDispatchCompute(2, 2, 1);
        else if (frame)
            glDrawArraysInstanced(has_patches ? GL_PATCHES : GL_TRIANGLE_STRIP, 0, 4, 2);
        eglSwapBuffers(display, surface);
    }
    require(!glGetError(), "a GL error");
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    return !eglTerminate(display);
}
