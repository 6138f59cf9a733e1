// Images that hold noise when the frames begin. Their labels tell the tests what they are.
#include "sparing.h"

enum {
    SIDE = 128
};

#ifndef SCENARIO_DESKTOP
#define glClearTexImage ((PFNGLCLEARTEXIMAGEEXTPROC)harness_load("glClearTexImageEXT"))
#define glTextureView ((PFNGLTEXTUREVIEWOESPROC)harness_load("glTextureViewOES"))
#define glBeginConditionalRender                                                                   \
    ((PFNGLBEGINCONDITIONALRENDERNVPROC)harness_load("glBeginConditionalRenderNV"))
#define glEndConditionalRender                                                                     \
    ((PFNGLENDCONDITIONALRENDERNVPROC)harness_load("glEndConditionalRenderNV"))
#define GL_QUERY_WAIT GL_QUERY_WAIT_NV
#endif

struct target {
    GLuint texture, framebuffer;
};

static const void *pixels(int seed) {
    static GLubyte bytes[SIDE * SIDE * 4];
    fill_with_noise(bytes, sizeof bytes, seed);
    return bytes;
}

static struct target target_create(const char *label, int levels) {
    struct target target = {texture_create(GL_TEXTURE_2D), framebuffer_create()};
    glObjectLabel(GL_TEXTURE, target.texture, -1, label);
    glTexStorage2D(GL_TEXTURE_2D, levels, GL_RGBA8, SIDE, SIDE);
    for (int level = 0; level < levels; level++)
        glTexSubImage2D(GL_TEXTURE_2D, level, 0, 0, SIDE >> level, SIDE >> level, GL_RGBA,
                        GL_UNSIGNED_BYTE, pixels((int)target.texture + level));
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, target.texture, 0);
    return target;
}

static void attach_depth(const char *label, int side) {
    GLuint name;
    glGenRenderbuffers(1, &name);
    glBindRenderbuffer(GL_RENDERBUFFER, name);
    glObjectLabel(GL_RENDERBUFFER, name, -1, label);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH24_STENCIL8, side, side);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, GL_RENDERBUFFER, name);
    glClearBufferfi(GL_DEPTH_STENCIL, 0, 0.75f, 7);
}

static void clear(struct target target, int frame) {
    glBindFramebuffer(GL_FRAMEBUFFER, target.framebuffer);
    glClearBufferfv(GL_COLOR, 0, (GLfloat[]){frame / 10.f, 0.5f, 0.25f, 1});
}

static void show_all(const struct target *targets, int count) {
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    for (int i = 0; i < count; i++)
        show_texture(targets[i].texture, cell(i));
}

// Nothing reads what any of these held before the frames.
static void overwritten_targets(int frame) {
    enum {
        CLEARED,
        BLITTED,
        COPIED,
        READ_BACK,
        UPLOADED,
        FILLED,
        INVALIDATED,
        MIPMAPPED,
        TARGET_COUNT
    };
    static const char *const labels[] = {"cleared",  "blitted", "copied",      "read back",
                                         "uploaded", "filled",  "invalidated", "mipmapped"};
    static struct target targets[TARGET_COUNT];
    static GLuint layers, layers_program;
    if (frame == 0) {
        for (int i = TARGET_COUNT; i--;)
            targets[i] = target_create(labels[i], i == MIPMAPPED ? 8 : 1);
        attach_depth("depth", SIDE);
        layers = texture_create(GL_TEXTURE_2D_ARRAY);
        glObjectLabel(GL_TEXTURE, layers, -1, "layers");
        glTexStorage3D(GL_TEXTURE_2D_ARRAY, 1, GL_RGBA8, SIDE, SIDE, 2);
        layers_program =
            quad_program(FRAGMENT("uniform highp sampler2DArray s;", "texture(s, vec3(uv, uv.x))"));
    }
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    if (frame < RANGE_FIRST)
        return;
    glBindFramebuffer(GL_FRAMEBUFFER, targets[CLEARED].framebuffer);
    glClearColor(0.25f, frame / 10.f, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    paint(bar(frame), RED);
    glDisable(GL_DEPTH_TEST);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, targets[BLITTED].framebuffer);
    glBlitFramebuffer(0, 0, SIZE, SIZE, 0, SIDE, SIDE, 0, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glCopyImageSubData(targets[BLITTED].texture, GL_TEXTURE_2D, 0, 0, 0, 0, targets[COPIED].texture,
                       GL_TEXTURE_2D, 0, 0, 0, 0, SIDE, SIDE, 1);
    glBindTexture(GL_TEXTURE_2D, targets[READ_BACK].texture);
    glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 0, 0, SIDE, SIDE);
    static GLubyte grey[SIDE * SIDE * 4];
    memset(grey, 20 * frame, sizeof grey);
    glBindTexture(GL_TEXTURE_2D, targets[UPLOADED].texture);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, grey);
    glClearTexImage(targets[FILLED].texture, 0, GL_RGBA, GL_UNSIGNED_BYTE, grey);
    glBindFramebuffer(GL_FRAMEBUFFER, targets[INVALIDATED].framebuffer);
    glInvalidateFramebuffer(GL_FRAMEBUFFER, 1, (GLenum[]){GL_COLOR_ATTACHMENT0});
    glViewport(0, 0, SIDE, SIDE);
    paint(WHOLE, frame_color(frame));
    glViewport(0, 0, SIZE, SIZE);
    clear(targets[MIPMAPPED], frame);
    glBindTexture(GL_TEXTURE_2D, targets[MIPMAPPED].texture);
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexSubImage3D(GL_TEXTURE_2D_ARRAY, 0, 0, 0, 0, SIDE, SIDE, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                    grey);
    glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, layers, 0, 1);
    clear(targets[MIPMAPPED], frame);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                           targets[MIPMAPPED].texture, 0);
    show_all(targets, TARGET_COUNT);
    quad_draw(layers_program, cell(15));
}

// Each of these is all but overwritten, so something of what it held shows.
static void nearly_overwritten_targets(int frame) {
    enum {
        SCISSORED,
        MASKED,
        DISCARDED,
        CONDITIONAL,
        FAILED,
        CRAMPED,
        OFF_SOURCE,
        SHORT_UPLOAD,
        VIEWED,
        STENCILLED,
        LOWER_LEVEL,
        ORPHANED,
        LISTED,
        TARGET_COUNT
    };
    static struct target targets[TARGET_COUNT];
    static GLuint query, view;
    if (frame == 0) {
        for (int i = 0; i < TARGET_COUNT; i++) {
            targets[i] = target_create("kept", i == LOWER_LEVEL ? 2 : 1);
            if (i == CRAMPED || i == STENCILLED)
                attach_depth("kept", i == CRAMPED ? SIDE / 2 : SIDE);
        }
        glGenTextures(1, &view);
        glGenQueries(1, &query);
    }
    if (frame != RANGE_FIRST) {
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        return;
    }
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, 0, SIDE, SIDE / 2);
    clear(targets[SCISSORED], frame);
    glDisable(GL_SCISSOR_TEST);
    glColorMask(GL_TRUE, GL_FALSE, GL_TRUE, GL_TRUE);
    clear(targets[MASKED], frame);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glEnable(GL_RASTERIZER_DISCARD);
    clear(targets[DISCARDED], frame);
    glDisable(GL_RASTERIZER_DISCARD);
    glBeginQuery(GL_ANY_SAMPLES_PASSED, query);
    glEndQuery(GL_ANY_SAMPLES_PASSED);
    glBeginConditionalRender(query, GL_QUERY_WAIT);
    clear(targets[CONDITIONAL], frame);
    glEndConditionalRender();
    glBindFramebuffer(GL_FRAMEBUFFER, targets[FAILED].framebuffer);
    glClear(GL_COLOR_BUFFER_BIT | 1);
    expect_error(GL_INVALID_VALUE);
    clear(targets[CRAMPED], frame);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, targets[SCISSORED].framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, targets[OFF_SOURCE].framebuffer);
    glBlitFramebuffer(SIDE / 2, 0, SIDE / 2 + SIDE, SIDE, 0, 0, SIDE, SIDE, GL_COLOR_BUFFER_BIT,
                      GL_NEAREST);
    glBindTexture(GL_TEXTURE_2D, targets[SHORT_UPLOAD].texture);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, SIDE, SIDE / 2, GL_RGBA, GL_UNSIGNED_BYTE, pixels(99));
    glTextureView(view, GL_TEXTURE_2D, targets[VIEWED].texture, GL_RGBA8, 0, 1, 0, 1);
    targets[VIEWED].texture = view;

    // The stencil test comes on between two draws that are otherwise alike.
    clear(targets[STENCILLED], frame);
    glClear(GL_DEPTH_BUFFER_BIT);
    glStencilFunc(GL_EQUAL, 7, 0xff);
    paint(bar(1), BLUE);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    glEnable(GL_STENCIL_TEST);
    paint(bar(4), YELLOW);
    glDisable(GL_STENCIL_TEST);

    clear(targets[LOWER_LEVEL], frame);
    glBindTexture(GL_TEXTURE_2D, targets[LOWER_LEVEL].texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, 1);
#ifdef SCENARIO_DESKTOP
    GLuint list = glGenLists(1);
    glNewList(list, GL_COMPILE);
    glEnable(GL_SCISSOR_TEST);
    glClear(GL_COLOR_BUFFER_BIT);
    glDisable(GL_SCISSOR_TEST);
    glEndList();
    glBindFramebuffer(GL_FRAMEBUFFER, targets[LISTED].framebuffer);
    glCallList(list);
#endif
    glBindFramebuffer(GL_FRAMEBUFFER, targets[ORPHANED].framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glDeleteTextures(1, &targets[ORPHANED].texture);
    targets[ORPHANED].texture = 0;
    show_all(targets, TARGET_COUNT);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, targets[ORPHANED].framebuffer);
    glBlitFramebuffer(0, 0, 16, 16, 48, 48, 64, 64, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

static const struct scenario targets[] = {
    {"overwritten_targets", overwritten_targets, CONTEXT},
    {"nearly_overwritten_targets", nearly_overwritten_targets, CONTEXT},
    {0},
};
DESKTOP_THEME(targets)
