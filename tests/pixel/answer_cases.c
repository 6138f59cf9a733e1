/* usage: answer_cases NAME...
 * Draws that a redraw could get wrong. Each case but the last is one frame, in a new context with a
 * 16x16 window that draw 0 clears. tests/e2e/test_answers.py says what each should give. */
#include "setup.h"
#include <EGL/egl.h>
#include <GLES2/gl2ext.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SIDE 16
#define EXTENSION(type, name) ((PFN##type##PROC)eglGetProcAddress(name))
#define SHADER(extensions, code)                                                                   \
    "#version 320 es\n" extensions                                                                 \
    "precision highp float;\nprecision highp int;\nprecision highp image2D;\n" code "\n"
#define REQUIRE(name) "#extension GL_" name " : require\n"
/* Each three vertices cover the viewport counter-clockwise, and each such layer is nearer. */
#define COVER_CODE                                                                                 \
    "int corner = gl_VertexID % 3; layer = gl_VertexID / 3;"                                       \
    "gl_Position = vec4(vec2(corner & 1, corner >> 1) * 4.0 - 1.0, 0.5 - 0.25 * float(layer), 1);"
#define COVER_AND(extensions, code)                                                                \
    SHADER(extensions, "flat out int layer;\nvoid main() { " COVER_CODE code " }")
#define COVER COVER_AND("", "")
#define PAINT(declarations, code)                                                                  \
    SHADER("", "flat in int layer;\nout vec4 color;\n" declarations "\nvoid main() { " code " }")
#define OLD_COVER "attribute vec2 corner;\nvoid main() { gl_Position = vec4(corner, 0, 1); }\n"

static void use(const char *vertex, const char *fragment) {
    glUseProgram(program_create("case", vertex, fragment));
}

static void cover(int layers) {
    glDrawArrays(GL_TRIANGLES, 0, 3 * layers);
}

static void cover_old(int layers) {
    static const float corners[] = {-1, -1, 3, -1, -1, 3, -1, -1, 3, -1, -1, 3};
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, corners);
    glEnableVertexAttribArray(0);
    cover(layers);
}

/* Objects have the names that the cases give them, which ES allows. */
static void make_buffer(GLenum target, GLuint index, GLuint name, GLuint word) {
    glBindBufferBase(target, index, name);
    glBufferData(target, 16, (GLuint[4]){word}, GL_DYNAMIC_COPY);
}

static void make_texture(GLuint name, GLenum format) {
    glBindTexture(GL_TEXTURE_2D, name);
    glTexStorage2D(GL_TEXTURE_2D, 1, format, SIDE, SIDE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
}

static void attach(GLenum point, GLenum format, int samples) {
    GLuint renderbuffer;
    glBindFramebuffer(GL_FRAMEBUFFER, 1);
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, SIDE, SIDE);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, point, GL_RENDERBUFFER, renderbuffer);
}

static void clear(void) {
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
}

static GLuint add_stage(GLenum stage, GLbitfield bit, const char *source) {
    GLuint program = glCreateShaderProgramv(stage, 1, &source);
    glUseProgramStages(1, bit, program);
    glActiveShaderProgram(1, program);
    return program;
}

static void begin_pipeline(void) {
    glGenProgramPipelines(1, &(GLuint){0});
    glBindProgramPipeline(1);
}

/* The two programs give the same names and locations to different things. */
static void shared_names(void) {
    begin_pipeline();
    make_buffer(GL_UNIFORM_BUFFER, 0, 1, 2);
    make_buffer(GL_UNIFORM_BUFFER, 1, 2, 3);
    add_stage(GL_VERTEX_SHADER, GL_VERTEX_SHADER_BIT,
              SHADER("", "layout(location = 0) uniform float x;\nuniform Sizes { int size; };\n"
                         "flat out int layer;\n"
                         "void main() { " COVER_CODE " gl_Position.xy *= x * float(size); }"));
    glUniform1f(0, 0.5f);
    GLuint fragment = add_stage(
        GL_FRAGMENT_SHADER, GL_FRAGMENT_SHADER_BIT,
        PAINT(
            "layout(location = 0) uniform vec2 x;\nuniform Sizes { uint size; };\n"
            "struct Pair { float x, size; };",
            "Pair pair = Pair(x.x, float(size)); color = vec4(pair.x, x.y, pair.size / 4.0, 1);"));
    glUniform2f(0, 0.25f, 0.5f);
    glUniformBlockBinding(fragment, 0, 1);
    cover(1);
}

/* The programs meet by location, under names that cross, and each has its own "Data". */
static void crossed_names(void) {
    begin_pipeline();
    make_buffer(GL_SHADER_STORAGE_BUFFER, 0, 1, 1);
    make_buffer(GL_SHADER_STORAGE_BUFFER, 1, 2, 3);
    add_stage(GL_VERTEX_SHADER, GL_VERTEX_SHADER_BIT,
              SHADER("", "layout(location = 0) out float a;\nlayout(location = 1) out float b;\n"
                         "layout(binding = 0) readonly buffer Data { int n; } data;\n"
                         "void main() { int layer; " COVER_CODE
                         " a = 0.25 * float(data.n); b = 0.5; }"));
    add_stage(GL_FRAGMENT_SHADER, GL_FRAGMENT_SHADER_BIT,
              SHADER("", "layout(location = 0) in float b;\nlayout(location = 1) in float a;\n"
                         "layout(binding = 1) readonly buffer Data { uint n[2]; } data;\n"
                         "out vec4 color;\n"
                         "void main() { color = vec4(b, a, float(data.n[0]) / 4.0, 1); }"));
    cover(1);
}

static void early_tests(void) {
    use(COVER,
        PAINT("layout(early_fragment_tests) in;", "if (layer == 1) discard; color = vec4(1);"));
    glEnable(GL_DEPTH_TEST);
    cover(2);
    cover(2);
}

/* Two layers cross along x = 8.5, so the samples of that column see different ones in front. */
static void crossing_samples(void) {
    attach(GL_COLOR_ATTACHMENT0, GL_RGBA8, 4);
    attach(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, 4);
    clear();
    use(COVER_AND("", "gl_Position.z = (gl_Position.x - 0.0625) * (float(layer) - 0.5) * 0.5;"),
        PAINT("", "color = vec4(layer, gl_FragCoord.x / 16.0, 0, 1);"));
    glEnable(GL_DEPTH_TEST);
    cover(2);
}

static void shaded_samples(void) {
    attach(GL_COLOR_ATTACHMENT0, GL_RGBA8, 4);
    clear();
    use(COVER,
        PAINT("", "color = vec4(gl_SampleID) / 4.0; gl_SampleMask[0] = layer > 0 ? 1 : 15;"));
    cover(2);
}

static void alpha_to_coverage(void) {
    attach(GL_COLOR_ATTACHMENT0, GL_RGBA8, 4);
    clear();
    use(COVER, PAINT("", "color = vec4(layer, 0, 0, 1 - layer);"));
    glEnable(GL_SAMPLE_ALPHA_TO_COVERAGE);
    cover(2);
}

/* The triangle is in the lower left half of clip space. */
static void upper_left(void) {
    EXTENSION(GLCLIPCONTROLEXT, "glClipControlEXT")(GL_UPPER_LEFT_EXT, GL_ZERO_TO_ONE_EXT);
    use(COVER_AND("", "gl_Position.xy = gl_Position.xy * 0.45 - 0.45;"),
        PAINT("", "color = vec4(gl_FragCoord.z, gl_FrontFacing, 0, 1);"));
    glEnable(GL_CULL_FACE);
    cover(1);
}

static void depth_clamp(void) {
    use(COVER_AND("", "gl_Position.z = 3.0;"), PAINT("", "color = vec4(1);"));
    glDepthRangef(0.25f, 0.75f);
    glEnable(GL_DEPTH_CLAMP_EXT);
    glEnable(GL_DEPTH_TEST);
    cover(2);
}

static void clip_distance(void) {
    use(COVER_AND(
            REQUIRE("EXT_clip_cull_distance"),
            "gl_Position.xy = gl_Position.xy * 0.4 - 0.4; gl_ClipDistance[0] = gl_Position.x;"),
        PAINT("", "color = vec4(1);"));
    glEnable(GL_CLIP_DISTANCE0_EXT);
    cover(1);
}

/* Texture 2 is level 1 and layer 1 of texture 1, in another format. */
static void views(void) {
    GLuint names[2];
    glGenTextures(2, names);
    glBindTexture(GL_TEXTURE_2D_ARRAY, 1);
    glTexStorage3D(GL_TEXTURE_2D_ARRAY, 2, GL_RGBA8, 2 * SIDE, 2 * SIDE, 2);
    glTexSubImage3D(GL_TEXTURE_2D_ARRAY, 1, 0, 0, 1, 1, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                    "\1\1\1\1");
    EXTENSION(GLTEXTUREVIEWOES, "glTextureViewOES")(2, GL_TEXTURE_2D, 1, GL_R32UI, 1, 1, 1, 1);
    glBindTexture(GL_TEXTURE_2D, 2);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RED_INTEGER, GL_UNSIGNED_INT, "\2\2\2\2");
    glBindFramebuffer(GL_FRAMEBUFFER, 1);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, 2, 0);
    use(COVER, SHADER("", "out highp uint word;\nvoid main() { word = 0x06050403u; }"));
    cover(1);
}

/* It reads the pixel after it has written its colour. */
static void old_fetch(void) {
    use(OLD_COVER,
        REQUIRE("EXT_shader_framebuffer_fetch") "precision highp float;\n"
                                                "void main() {\n"
                                                "    gl_FragColor = vec4(0.2);\n"
                                                "    gl_FragColor += gl_LastFragData[0];\n"
                                                "}\n");
    cover_old(2);
}

static void noncoherent_fetch(void) {
    use(OLD_COVER,
        REQUIRE("EXT_shader_framebuffer_fetch_non_coherent") "layout(noncoherent) highp vec4 "
                                                             "gl_LastFragData[gl_MaxDrawBuffers];\n"
                                                             "void main() { gl_FragColor = "
                                                             "gl_LastFragData[0].abgr; }\n");
    cover_old(1);
}

static void old_outputs(void) {
    attach(GL_COLOR_ATTACHMENT0, GL_RGBA4, 0);
    attach(GL_COLOR_ATTACHMENT1, GL_R11F_G11F_B10F, 0);
    glDrawBuffers(2, (GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1});
    clear();
    use(OLD_COVER, REQUIRE("EXT_draw_buffers") "precision highp float;\n"
                                               "void main() { gl_FragData[0] = vec4(0.25); "
                                               "gl_FragData[1] = vec4(-1, 3, 70, 0); }\n");
    cover_old(1);
}

static void fetch(void) {
    use(COVER, SHADER(REQUIRE("EXT_shader_framebuffer_fetch"),
                      "inout vec4 color;\n"
                      "void main() { if (color.r > 0.5) discard; color.r += 0.2; }"));
    cover(3);
}

static void fetch_from_samples(void) {
    attach(GL_COLOR_ATTACHMENT0, GL_RGBA8, 4);
    clear();
    use(COVER,
        SHADER(REQUIRE("EXT_shader_framebuffer_fetch"),
               "inout vec4 color;\nvoid main() { color.r += float(gl_SampleID + 1) / 8.0; }"));
    cover(1);
}

static void advanced_blending(void) {
    static const GLenum equations[] = {
        GL_MULTIPLY,   GL_SCREEN,    GL_OVERLAY,   GL_DARKEN,         GL_LIGHTEN,
        GL_COLORDODGE, GL_COLORBURN, GL_HARDLIGHT, GL_SOFTLIGHT,      GL_DIFFERENCE,
        GL_EXCLUSION,  GL_HSL_HUE,   GL_HSL_COLOR, GL_HSL_SATURATION, GL_HSL_LUMINOSITY};
    use(COVER_AND("", "gl_Position.xy = gl_Position.xy * 0.45 - 0.45;"),
        PAINT("layout(blend_support_all_equations) out;", "color = vec4(0.7, 0.1, 0.3, 0.8);"));
    glEnable(GL_BLEND);
    for (size_t i = 0; i < COUNT_OF(equations); i++) {
        glBlendEquation(equations[i]);
        cover(1);
        clear();
    }
}

static void second_source(void) {
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC1_COLOR_EXT, GL_ONE_MINUS_SRC1_ALPHA_EXT);
    use(COVER, SHADER(REQUIRE("EXT_blend_func_extended"),
                      "layout(location = 0, index = 1) out vec4 weight;\n"
                      "layout(location = 0, index = 0) out vec4 color;\n"
                      "void main() { color = vec4(0.8); weight = vec4(0.1, 0.5, 0.9, 0.7); }"));
    cover(2);
    use(OLD_COVER, REQUIRE("EXT_blend_func_extended") "void main() { gl_FragColor = vec4(0.4); "
                                                      "gl_SecondaryFragColorEXT = vec4(0.9); }\n");
    cover_old(1);
}

static void srgb(void) {
    attach(GL_COLOR_ATTACHMENT0, GL_SRGB8_ALPHA8, 0);
    clear();
    use(COVER, PAINT("", "color = vec4(0.1, 0.5, 0.9, 0.5);"));
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    cover(2);
    glDisable(GL_FRAMEBUFFER_SRGB_EXT);
    cover(2);
}

/* Layer 0 goes to a viewport with no scissor test, and layer 1 to one that keeps four columns. */
static void viewports(void) {
    begin_pipeline();
    add_stage(GL_VERTEX_SHADER, GL_VERTEX_SHADER_BIT,
              SHADER("", "void main() { int layer; " COVER_CODE " }"));
    add_stage(GL_GEOMETRY_SHADER, GL_GEOMETRY_SHADER_BIT,
              SHADER(REQUIRE("OES_viewport_array"),
                     "layout(triangles) in;\nlayout(triangle_strip, max_vertices = 3) out;\n"
                     "flat out int layer;\n"
                     "void main() {\n"
                     "    for (int i = 0; i < 3; i++) {\n"
                     "        gl_ViewportIndex = gl_PrimitiveID = layer = gl_PrimitiveIDIn;\n"
                     "        gl_Position = gl_in[i].gl_Position;\n"
                     "        EmitVertex();\n"
                     "    }\n"
                     "}"));
    add_stage(GL_FRAGMENT_SHADER, GL_FRAGMENT_SHADER_BIT,
              PAINT("", "color = vec4(layer, 0, 0, 1);"));
    EXTENSION(GLVIEWPORTINDEXEDFOES, "glViewportIndexedfOES")(0, 0.25f, 0, SIDE, SIDE / 2.0f);
    EXTENSION(GLSCISSORINDEXEDOES, "glScissorIndexedOES")(1, 0, 0, 4, SIDE);
    glEnablei(GL_SCISSOR_TEST, 1);
    cover(2);
    cover(2);
}

/* The driver lists the last extension, but GLSL has no macro for it. */
static void macros(void) {
    use(OLD_COVER, "#define HERE __LINE__\n"
                   "void main() {\n"
                   "    gl_FragColor.r = float(HERE) / 10.0;\n"
                   "#line 40 7\n"
                   "    gl_FragColor.g = float(__LINE__ + __FILE__) / float(__VERSION__);\n"
                   "    gl_FragColor.ba = vec2(0, 1);\n"
                   "#if defined(GL_OES_standard_derivatives) && !defined(GL_OES_mapbuffer)\n"
                   "    gl_FragColor.b = 0.8;\n"
                   "#endif\n"
                   "}\n");
    cover_old(1);
}

static void dispatch(const char *source) {
    glUseProgram(glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &source));
    glDispatchCompute(1, 1, 1);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
}

#define STORING(code)                                                                              \
    SHADER("", "layout(local_size_x = 1) in;\n"                                                    \
               "layout(r32f, binding = 1) uniform image2D images[2];\n"                            \
               "void main() { ivec2 at = ivec2(3, 15); " code " }")

/* Draws 1, 2, 5 and 6 store 0.5 to the pixel 3,0 of texture 1. */
static void stores(void) {
    for (GLuint name = 2; name; name--) {
        make_texture(name, GL_R32F);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 3, 15, 1, 1, GL_RED, GL_FLOAT, &(float){0});
        glBindImageTexture(3 - name, name, 0, GL_FALSE, 0, GL_READ_WRITE, GL_R32F);
    }
    dispatch(STORING("imageStore(images[1], at, vec4(0.5));"));
    glDispatchCompute(1, 1, 1);
    dispatch(STORING("imageStore(images[0], at, imageLoad(images[1], at));"));
    dispatch(STORING("if (imageLoad(images[1], at).r != 0.5) imageStore(images[1], at, vec4(0.5));"
                     "imageStore(images[1], at + 1, vec4(0.5));"));
    dispatch(STORING("imageAtomicExchange(images[1], ivec2(min(at.x, 9), at.y), 0.5);"));
    use(COVER, PAINT("layout(r32f, binding = 2) uniform image2D image;",
                     "imageStore(image, ivec2(gl_FragCoord.xy), color = vec4(0.5));"));
    cover(1);
}

/* Which image a function is given cannot be told from the store. */
static void store_in_function(void) {
    for (GLuint name = 1; name <= 2; name++) {
        make_texture(name, GL_R32F);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 3, 15, 1, 1, GL_RED, GL_FLOAT, &(float){0});
        glBindImageTexture(name, name, 0, GL_FALSE, 0, GL_READ_WRITE, GL_R32F);
    }
    dispatch(SHADER("",
                    "layout(local_size_x = 1) in;\n"
                    "layout(r32f, binding = 1) writeonly uniform image2D images[2];\n"
                    "void put(writeonly image2D to) { imageStore(to, ivec2(3, 15), vec4(0)); }\n"
                    "void main() { put(images[0]); put(images[1]); }"));
}

/* The window's colour is from the frame before, and no call needs it before the draw. */
static void kept_window(void) {
    window_swap();
    glClear(GL_DEPTH_BUFFER_BIT);
    use(COVER, PAINT("", "color = vec4(1);"));
    cover(1);
}

static void name_used_again(void) {
    for (int i = 0; i < 2; i++) {
        glDeleteTextures(1, &(GLuint){1});
        make_texture(1, GL_R8);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 15, 1, 1, GL_RED, GL_UNSIGNED_BYTE, &(GLubyte){7 + i});
    }
}

/* Each fragment's colour counts those before it, which a redraw of one pixel cannot know. */
static void counting_fragments(void) {
    make_buffer(GL_SHADER_STORAGE_BUFFER, 0, 1, 0);
    use(COVER, PAINT("layout(binding = 0) buffer Tally { uint count; };",
                     "color = vec4(float(atomicAdd(count, 1u)) / 255.0);"));
    cover(1);
}

/* The corners go by the order in which they are shaded, and the mesh shades every index from the
 * lowest to the highest. */
static void counting_vertices(void) {
    make_buffer(GL_SHADER_STORAGE_BUFFER, 0, 1, 0);
    use(SHADER("", "layout(binding = 0) buffer Tally { uint count; };\nflat out int layer;\n"
                   "void main() {\n"
                   "    uint corner = atomicAdd(count, 1u);\n"
                   "    layer = 0;\n"
                   "    gl_Position = vec4(vec2(corner & 1u, corner >> 1) * 4.0 - 1.0, 0, 1);\n"
                   "}"),
        PAINT("", "color = vec4(1);"));
    glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_SHORT, (GLushort[]){0, 8, 4});
}

/* jgfx does not follow this extension of Mesa's, and looks for the draw at the other side. */
static void upside_down(void) {
    attach(GL_COLOR_ATTACHMENT0, GL_RGBA8, 0);
    clear();
    glFramebufferParameteri(GL_FRAMEBUFFER, GL_FRAMEBUFFER_FLIP_Y_MESA, GL_TRUE);
    use(COVER, PAINT("", "color = vec4(1);"));
    glViewport(0, 0, SIDE, 4);
    cover(1);
}

#define CASE(name)                                                                                 \
    { #name, name }

static const struct {
    const char *name;
    void (*run)(void);
} cases[] = {CASE(shared_names),
             CASE(early_tests),
             CASE(crossing_samples),
             CASE(alpha_to_coverage),
             CASE(upper_left),
             CASE(depth_clamp),
             CASE(clip_distance),
             CASE(views),
             CASE(old_fetch),
             CASE(fetch),
             CASE(fetch_from_samples),
             CASE(advanced_blending),
             CASE(second_source),
             CASE(srgb),
             CASE(viewports),
             CASE(macros),
             CASE(stores),
             CASE(counting_fragments),
             CASE(counting_vertices),
             CASE(upside_down),
             CASE(crossed_names),
             CASE(shaded_samples),
             CASE(noncoherent_fetch),
             CASE(old_outputs),
             CASE(store_in_function),
             CASE(name_used_again),
             CASE(kept_window)};

int main(int argc, char **argv) {
    for (int word = 1; word < argc; word++) {
        size_t i = 0;
        while (i < COUNT_OF(cases) && strcmp(cases[i].name, argv[word]) != 0)
            i++;
        window_open(SIDE, SIDE);
        glClearColor(0.2f, 0.4f, 0.6f, 0.8f);
        clear();
        if (i < COUNT_OF(cases))
            cases[i].run();
        if (i == COUNT_OF(cases) || glGetError()) {
            fprintf(stderr, "the case %s is unknown, or raises a GL error.\n", argv[word]);
            return EXIT_FAILURE;
        }
        window_swap();
    }
    return 0;
}
