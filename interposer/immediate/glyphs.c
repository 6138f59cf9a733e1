/* glXUseXFont makes its lists inside the driver. Each is one glBitmap, which is found by drawing
 * it, when the range first calls it. */
#include "core/gl/bindings.h"
#include "core/gl/own_program.h"
#include "core/gl/state_table.h"
#include "interposer/immediate/parts.h"

/* The glyph's origin is in the middle. */
#define SIDE 512

struct glyph {
    int left, bottom, right, top; /* of the pixels that it sets; the last two are past them */
    GLfloat advance[2];
    struct bytes pixels;
};

/* Whatever could keep a bitmap's fragments from the canvas, or make them black. */
static void clear_the_way(void) {
    static const GLenum switches[] = {
        GL_ALPHA_TEST,         GL_BLEND,        GL_COLOR_LOGIC_OP,       GL_COLOR_SUM,
        GL_DEPTH_TEST,         GL_FOG,          GL_FRAGMENT_PROGRAM_ARB, GL_LIGHTING,
        GL_RASTERIZER_DISCARD, GL_SCISSOR_TEST, GL_STENCIL_TEST,         GL_VERTEX_PROGRAM_ARB};
    static const GLenum targets[] = {GL_TEXTURE_1D, GL_TEXTURE_2D, GL_TEXTURE_3D,
                                     GL_TEXTURE_CUBE_MAP, GL_TEXTURE_RECTANGLE};
    for (size_t i = 0; i < COUNT_OF(switches); i++)
        gl.Disable(switches[i]);
    for (GLint unit = 0; unit < gl_integer(GL_MAX_TEXTURE_UNITS); unit++) {
        gl.ActiveTexture(GL_TEXTURE0 + (GLenum)unit);
        for (size_t i = 0; i < COUNT_OF(targets); i++)
            gl.Disable(targets[i]);
    }
    gl.UseProgram(0);
    gl.ColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    gl.Color4f(1, 1, 1, 1);
    gl_take_error();
}

static bool draw_and_read(GLuint name, struct glyph *glyph) {
    GLfloat position[4] = {0};
    gl.ClearBufferfv(GL_COLOR, 0, position);
    gl.WindowPos2i(SIDE / 2, SIDE / 2);
    gl.CallList(name);
    gl.GetFloatv(GL_CURRENT_RASTER_POSITION, position);
    glyph->advance[0] = position[0] - SIDE / 2.0f;
    glyph->advance[1] = position[1] - SIDE / 2.0f;
    gl.ReadPixels(0, 0, SIDE, SIDE, GL_RED, GL_UNSIGNED_BYTE, glyph->pixels.data);
    return !gl_take_error();
}

static bool draw_on_canvas(GLuint name, struct glyph *glyph) {
    struct borrowed_program borrowed;
    struct bindings bindings;
    struct state_value rectangles;
    GLuint framebuffer, canvas;
    if (gl_integer(GL_ATTRIB_STACK_DEPTH) >= gl_integer(GL_MAX_ATTRIB_STACK_DEPTH) ||
        gl_integer(GL_RENDER_MODE) != GL_RENDER || !own_program_borrow(&borrowed))
        return false;
    bool was_discarding = gl.IsEnabled(GL_RASTERIZER_DISCARD);
    bindings_enter(&bindings);
    window_rectangles_lift(&rectangles);
    gl.PushAttrib(GL_ENABLE_BIT | GL_CURRENT_BIT | GL_COLOR_BUFFER_BIT | GL_LIGHTING_BIT |
                  GL_FOG_BIT | GL_SCISSOR_BIT);
    gl.GenFramebuffers(1, &framebuffer);
    gl.GenRenderbuffers(1, &canvas);
    gl.BindRenderbuffer(GL_RENDERBUFFER, canvas);
    gl.RenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, SIDE, SIDE);
    gl.BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    gl.FramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, canvas);
    clear_the_way();
    bool was_read = draw_and_read(name, glyph);
    /* The draw buffers that were pushed go back to the framebuffer that is bound. */
    gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)bindings.draw_framebuffer);
    gl.PopAttrib();
    gl_set_enabled(GL_RASTERIZER_DISCARD, was_discarding);
    gl.DeleteFramebuffers(1, &framebuffer);
    gl.DeleteRenderbuffers(1, &canvas);
    window_rectangles_restore(&rectangles);
    bindings_leave(&bindings);
    own_program_return(&borrowed);
    return was_read;
}

/* False if the glyph may reach past the canvas. */
static bool find_bounds(struct glyph *glyph) {
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            if (!glyph->pixels.data[y * SIDE + x])
                continue;
            glyph->left = x < glyph->left ? x : glyph->left;
            glyph->right = x < glyph->right ? glyph->right : x + 1;
            glyph->bottom = y < glyph->bottom ? y : glyph->bottom;
            glyph->top = y + 1;
        }
    }
    if (!glyph->top)
        glyph->left = glyph->right = glyph->bottom = glyph->top = SIDE / 2;
    return glyph->left && glyph->bottom && glyph->right < SIDE && glyph->top < SIDE;
}

/* Under a new context's unpack state. */
static void keep_bitmap(GLuint name, const struct glyph *glyph) {
    int width = glyph->right - glyph->left, height = glyph->top - glyph->bottom;
    size_t stride = (size_t)(width + 31) / 32 * 4;
    struct bytes bits = {0}, calls = {0};
    if (!bytes_resize(&bits, stride * (size_t)height))
        return;
    memset(bits.data, 0, bits.size);
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            if (glyph->pixels.data[(glyph->bottom + y) * SIDE + glyph->left + x])
                bits.data[(size_t)y * stride + (size_t)x / 8] |= 0x80 >> x % 8;
        }
    }
    struct call bitmap = {&call_table[CALL_glBitmap],
                          .args = {{.i = width},
                                   {.i = height},
                                   {.f = SIDE / 2.0f - (float)glyph->left},
                                   {.f = SIDE / 2.0f - (float)glyph->bottom},
                                   {.f = glyph->advance[0]},
                                   {.f = glyph->advance[1]},
                                   {.p = bits.data}},
                          .sizes[6] = bits.size};
    lists_append(&calls, &bitmap);
    lists_define(name, 0, &calls);
    bytes_finish(&calls);
    bytes_finish(&bits);
}

void glyph_read(GLuint name) {
    struct glyph glyph = {.left = SIDE, .bottom = SIDE};
    quiet_begin();
    if (bytes_resize(&glyph.pixels, (size_t)SIDE * SIDE) && draw_on_canvas(name, &glyph) &&
        find_bounds(&glyph))
        keep_bitmap(name, &glyph);
    quiet_end();
    bytes_finish(&glyph.pixels);
}
