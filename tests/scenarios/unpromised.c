// State that a debugger reads rightly on Mesa by luck, and elsewhere only by keeping to the letter
// of the specification.
#include "draw.h"

#include <stdint.h>
#include <string.h>

// Each constant changes type, before the range and in it, to numbers that read the same either way.
static void constants_change_type(int frame) {
    static GLuint programs[2];
    if (frame == 0) {
#define TINTED(first, second)                                                                      \
    GLSL "layout(location = 1) in " first " a;\nlayout(location = 2) in " second " b;\n"           \
         "layout(location = 3) in vec4 untouched;\nout vec2 uv;\n"                                 \
         "void main() {\n"                                                                         \
         "    uv = (vec2(a.xy) + vec2(b.xy)) * untouched.w / 16.0 + 0.25;\n"                       \
         "    gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) - 0.5, 0.0, 1.0);\n"      \
         "}\n"
        programs[0] = program_create(TINTED("vec4", "ivec4"), FRAGMENT("", "vec4(uv, 1.0, 1.0)"));
        programs[1] = program_create(TINTED("uvec4", "vec4"), FRAGMENT("", "vec4(1.0, uv, 1.0)"));
    }
    if (frame % 6 == 0) {
        glVertexAttribI4ui(1, 3, 1, 0, 1);
        glVertexAttrib4f(2, -2, 5, 0, 1);
    } else if (frame % 6 == 3) {
        glVertexAttrib2f(1, 3, 1);
        glVertexAttribI4iv(2, (GLint[]){-2, 5, 0, 1});
    }
    glUseProgram(programs[frame % 6 < 3]);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

static void clamp_to_border(void) {
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_BORDER);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
}

static void borders_change_type(int frame) {
    static GLuint program;
    if (frame == 0) {
        program = quad_program(
            FRAGMENT("layout(binding = 0) uniform sampler2D real;\n"
                     "layout(binding = 1) uniform highp isampler2D whole;",
                     "uv.y < 0.5 ? textureLod(real, uv * 3.0 - 1.0, 0.0)\n"
                     "    : vec4(abs(textureLod(whole, uv * 3.0 - 1.0, 0.0)) & 255) / 255.0"));
        noise_texture(4, 1);
        clamp_to_border();
        glTexParameterIiv(GL_TEXTURE_2D, GL_TEXTURE_BORDER_COLOR, (GLint[]){1, 0, 1, 1});
        // This one makes floats of its integers.
        glTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_BORDER_COLOR,
                         (GLint[]){INT32_MAX / 3, 0, INT32_MAX, INT32_MAX});
        // Texture 0, with integers that have the bits of ordinary floats.
        glActiveTexture(GL_TEXTURE1);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32I, 4, 4, 0, GL_RGBA_INTEGER, GL_INT, noise(2));
        clamp_to_border();
        glTexParameterIiv(GL_TEXTURE_2D, GL_TEXTURE_BORDER_COLOR,
                          (GLint[]){0x3f8000c1, -0x40000051, 0x3f000091, 0});
    }
    quad_draw(program, WHOLE);
    if (frame == RANGE_FIRST)
        glTexParameterIiv(GL_TEXTURE_2D, GL_TEXTURE_BORDER_COLOR, (GLint[]){-9, 200, 30, 255});
}

static void observe_buffer_state(const char *what, GLenum name) {
    GLint narrow = -1;
    GLint64 wide = -1;
    glGetBufferParameteriv(GL_UNIFORM_BUFFER, name, &narrow);
    glGetBufferParameteri64v(GL_UNIFORM_BUFFER, name, &wide);
    observe(what, narrow);
    observe(what, (long)wide);
}

// The program must not find out if a debugger adds the read bit.
static void maps_stay_write_only(int frame) {
    static const GLbitfield hints[] = {0, GL_MAP_UNSYNCHRONIZED_BIT, GL_MAP_INVALIDATE_RANGE_BIT};
    const GLbitfield lasting = GL_MAP_PERSISTENT_BIT_EXT | GL_MAP_COHERENT_BIT_EXT;
    LOAD(PFNGLBUFFERSTORAGEEXTPROC, glBufferStorageEXT);
    static GLuint buffers[3];
    static GLubyte *kept;
    for (int i = 0; i < COUNT(buffers); i++) {
        bool is_kept = i == 2;
        GLbitfield hint = is_kept ? GL_MAP_UNSYNCHRONIZED_BIT | lasting : hints[frame % 3];
        if (frame == 0)
            buffers[i] = buffer_create(GL_UNIFORM_BUFFER, PALETTE_BYTES, noise(i));
        glBindBuffer(GL_UNIFORM_BUFFER, buffers[i]);
        if (frame == 0 && i)
            glBufferStorageEXT(GL_UNIFORM_BUFFER, PALETTE_BYTES, noise(i),
                               GL_MAP_WRITE_BIT | (is_kept ? lasting : 0));
        if (i == 1) {
            observe("mapped to read", !!glMapBufferRange(GL_UNIFORM_BUFFER, 0, 4, GL_MAP_READ_BIT));
            expect_error(GL_INVALID_OPERATION);
        }
        glFinish();
        GLubyte *bytes =
            is_kept && kept ? kept
                            : glMapBufferRange(GL_UNIFORM_BUFFER, 32, 160, GL_MAP_WRITE_BIT | hint);
        require(bytes != NULL, "its buffer to map");
        observe_buffer_state("access", GL_BUFFER_ACCESS_FLAGS);
        observe_buffer_state("storage", GL_BUFFER_STORAGE_FLAGS_EXT);
        if (hint & GL_MAP_INVALIDATE_RANGE_BIT)
            memcpy(bytes, noise(frame), 160);
        memcpy(bytes + 8 + frame % 4 * 12, noise(frame + 20), 12);
        if (is_kept)
            kept = bytes;
        else
            glUnmapBuffer(GL_UNIFORM_BUFFER);
        show_buffer(buffers[i], (struct box){0, i * 21, SIZE, 20, 0});
    }
}

// The barriers serve the program's own next calls, and nobody's readback.
static void least_barriers(int frame) {
    static GLuint program, picture, palette;
    if (frame == 0) {
        program = glCreateProgram();
        program_attach(program, GL_COMPUTE_SHADER,
                       GLSL "layout(local_size_x = 8, local_size_y = 8) in;\n"
                            "layout(std430, binding = 1) buffer Palette { uint words[]; };\n"
                            "layout(rgba8, binding = 0) writeonly uniform highp image2D picture;\n"
                            "void main() {\n"
                            "    uint word = words[gl_LocalInvocationIndex] *= 5u;\n"
                            "    imageStore(picture, ivec2(gl_LocalInvocationID.xy),\n"
                            "               unpackUnorm4x8(~word));\n"
                            "}\n");
        program_link(program);
        picture = texture_create(GL_TEXTURE_2D);
        glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 8, 8);
        glBindImageTexture(0, picture, 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA8);
        palette = buffer_create(GL_SHADER_STORAGE_BUFFER, PALETTE_BYTES, noise(1));
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, palette);
    } else {
        show_texture(picture, (struct box){0, 0, 32, SIZE, 0});
        show_buffer(palette, (struct box){32, 0, 32, SIZE, 0});
    }
    glUseProgram(program);
    glDispatchCompute(1, 1, 1);
    glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT | GL_UNIFORM_BARRIER_BIT |
                    GL_SHADER_STORAGE_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
}

// Masks made with ~ do not fit a GLint.
static void inverted_stencil_masks(int frame) {
    if (frame == 0) {
        glEnable(GL_STENCIL_TEST);
        glStencilOp(GL_INVERT, GL_KEEP, GL_INVERT);
        glStencilFunc(GL_EQUAL, 0x0f, ~0x0fu);
        glStencilMask(~0xf0u);
    }
    for (int i = 0; i < 3; i++)
        paint((struct box){i * 8 + frame % 10, 0, 30, SIZE, 0}, frame_color(i));
}

// The plain query rounds the viewport, which moves each edge and each gradient.
static void fractional_viewport(int frame) {
    LOAD(PFNGLVIEWPORTINDEXEDFOESPROC, glViewportIndexedfOES);
    static GLuint program;
    if (frame == 0) {
        program = quad_program(FRAGMENT("", "vec4(fract(uv * 4.0), 1.0, 1.0)"));
        glViewportIndexedfOES(0, 2.25f, 3.75f, 50.5f, 40.25f);
    }
    quad_draw(program, (struct box){frame % 10, 0, 50, SIZE, 0});
}

// A deleted attachment can be read only by a blit, which one viewport's scissor test would clip.
static void first_viewport_scissored(int frame) {
    static GLuint framebuffer;
    if (frame == 0) {
        framebuffer = framebuffer_create();
        GLuint texture = attach_texture(GL_COLOR_ATTACHMENT0, GL_RGBA8);
        paint(WHOLE, GREEN);
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        glDeleteTextures(1, &texture);
    }
    glDisablei(GL_SCISSOR_TEST, 0);
    glClear(GL_COLOR_BUFFER_BIT);
    glScissor(frame % 10, 8, 40, 40);
    glEnablei(GL_SCISSOR_TEST, 0);
    show_framebuffer(framebuffer);
    observe("second viewport is scissored", glIsEnabledi(GL_SCISSOR_TEST, 1));
}

// Two contexts share a texture, and each has surfaces of its own format.
static void contexts_of_two_formats(int frame) {
    static EGLContext other;
    static EGLSurface pbuffer;
    static GLuint texture;
    if (frame == 0) {
        EGLConfig config;
        EGLint count = 0;
        eglChooseConfig(harness.display,
                        (EGLint[]){EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                                   EGL_OPENGL_ES3_BIT, EGL_ALPHA_SIZE, 8, EGL_DEPTH_SIZE, 0,
                                   EGL_NONE},
                        &config, 1, &count);
        require(count && config != harness.config, "a second config");
        other = eglCreateContext(harness.display, config, harness.context,
                                 (EGLint[]){EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE});
        pbuffer = eglCreatePbufferSurface(harness.display, config,
                                          (EGLint[]){EGL_WIDTH, SIZE, EGL_HEIGHT, SIZE, EGL_NONE});
        texture = noise_texture(SIZE, 1);
        glFinish();
    }
    harness_make_current(pbuffer, other);
    if (frame == 0)
        glClear(GL_COLOR_BUFFER_BIT);
    paint(bar(frame), frame_color(frame));
    glBindTexture(GL_TEXTURE_2D, texture);
    glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 0, 0, SIZE, SIZE / 2);
    glFinish();
    harness_make_current(harness.surface, harness.context);
    show_texture(texture, WHOLE);
}

const struct scenario unpromised_scenarios[] = {
    {"constants_change_type", .draw = constants_change_type},
    {"borders_change_type", .draw = borders_change_type},
    {"maps_stay_write_only", .draw = maps_stay_write_only},
    {"least_barriers", .draw = least_barriers},
    {"inverted_stencil_masks", .draw = inverted_stencil_masks},
    {"fractional_viewport", .draw = fractional_viewport},
    {"first_viewport_scissored", .draw = first_viewport_scissored},
    {"contexts_of_two_formats", .draw = contexts_of_two_formats},
    {0},
};
