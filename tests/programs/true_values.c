/* Images of 5x40 pixels whose values a PNG cannot hold. Channel c of the pixel at x in GL's row y
 * has the number n = 4 * (5 * y + x) + c, and each texture makes its value of that. The one draw
 * clears a framebuffer's depth to 0.3 and its stencil to 200. */
#include "paint.h"
#include "setting.h"
#include "target.h"

#define COLUMNS 5
#define ROWS 40

static const struct {
    GLenum stored, format, type;
    int channels;
    double scale, bias;
} textures[] = {
    {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, 4, 0.25, 0},
    {GL_RGBA16F, GL_RGBA, GL_FLOAT, 4, 0.25, -10},
    {GL_RGB32F, GL_RGB, GL_FLOAT, 3, 1000.1, -1e-9},
    {GL_RG32UI, GL_RG_INTEGER, GL_UNSIGNED_INT, 2, 1, 4000000000},
    {GL_R32I, GL_RED_INTEGER, GL_INT, 1, -3, 100},
    {GL_R32I, GL_RED_INTEGER, GL_INT, 1, 1, -2000000001},
    {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT, 1, 0.001, 0},
    {GL_ALPHA, GL_ALPHA, GL_UNSIGNED_BYTE, 1, 0.25, 1},
};

static void make_texture(GLuint name) {
    union {
        GLubyte bytes[COLUMNS * ROWS * 4];
        GLfloat floats[COLUMNS * ROWS * 4];
        GLuint words[COLUMNS * ROWS * 4];
    } data;
    GLenum type = textures[name - 1].type;
    int channels = textures[name - 1].channels;
    for (int i = 0; i < COLUMNS * ROWS * channels; i++) {
        int number = i / channels * 4 + i % channels;
        double value = number * textures[name - 1].scale + textures[name - 1].bias;
        if (type == GL_UNSIGNED_BYTE)
            data.bytes[i] = (GLubyte)value;
        else if (type == GL_FLOAT)
            data.floats[i] = (GLfloat)value;
        else
            data.words[i] = (GLuint)(long long)value;
    }
    glBindTexture(GL_TEXTURE_2D, name);
    glTexImage2D(GL_TEXTURE_2D, 0, (GLint)textures[name - 1].stored, COLUMNS, ROWS, 0,
                 textures[name - 1].format, type, &data);
}

int main(int argc, char **argv) {
    (void)argc;
    settings_init(argv);
    load_api();
    struct target target = target_open();
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    for (GLuint name = 1; name <= sizeof textures / sizeof *textures; name++)
        make_texture(name);
    glBindRenderbuffer(GL_RENDERBUFFER, 1);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH32F_STENCIL8, COLUMNS, ROWS);
    glBindFramebuffer(GL_FRAMEBUFFER, 1);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, GL_RENDERBUFFER, 1);
    glClearDepthf(0.3f);
    glClearStencil(200);
    glClear(GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    require(glGetError() == GL_NO_ERROR, "making the images");
    eglSwapBuffers(target.display, target.surface);
    target_close(&target);
    return 0;
}
