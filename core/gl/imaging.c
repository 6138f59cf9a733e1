#include "core/gl/imaging.h"

static const GLenum switches[] = {
    GL_COLOR_TABLE,
    GL_POST_CONVOLUTION_COLOR_TABLE,
    GL_POST_COLOR_MATRIX_COLOR_TABLE,
    GL_CONVOLUTION_1D,
    GL_CONVOLUTION_2D,
    GL_SEPARABLE_2D,
    GL_HISTOGRAM,
    GL_MINMAX,
};
static const GLfloat identity[16] = {[0] = 1, [5] = 1, [10] = 1, [15] = 1};

/* After the convolution and after the matrix come four scales and four biases, numbered in turn. */
static GLenum factor_name(unsigned index) {
    return (index < 8 ? GL_POST_CONVOLUTION_RED_SCALE : GL_POST_COLOR_MATRIX_RED_SCALE) + index % 8;
}

static GLfloat plain_factor(unsigned index) {
    return index % 8 < 4 ? 1 : 0;
}

struct imaging imaging_get(void) {
    struct imaging imaging = {.is_present = gl_has_extension("GL_ARB_imaging")};
    if (!imaging.is_present)
        return imaging;
    for (unsigned i = 0; i < COUNT_OF(switches); i++)
        imaging.enabled |= gl.IsEnabled(switches[i]) ? 1u << i : 0;
    for (unsigned i = 0; i < IMAGING_FACTOR_COUNT; i++) {
        imaging.factors[i] = plain_factor(i);
        gl.GetFloatv(factor_name(i), &imaging.factors[i]);
    }
    gl.GetFloatv(GL_COLOR_MATRIX, imaging.matrix);
    for (size_t i = 0; i < COUNT_OF(identity); i++)
        imaging.has_matrix |= imaging.matrix[i] != identity[i];
    return imaging;
}

void imaging_apply(const struct imaging *imaging, bool is_applied) {
    if (!imaging->is_present)
        return;
    for (unsigned i = 0; i < COUNT_OF(switches); i++) {
        if (imaging->enabled >> i & 1)
            gl_set_enabled(switches[i], is_applied);
    }
    for (unsigned i = 0; i < IMAGING_FACTOR_COUNT; i++) {
        if (imaging->factors[i] != plain_factor(i))
            gl.PixelTransferf(factor_name(i), is_applied ? imaging->factors[i] : plain_factor(i));
    }
    if (imaging->has_matrix) {
        GLenum mode = (GLenum)gl_integer(GL_MATRIX_MODE);
        gl.MatrixMode(GL_COLOR);
        gl.LoadMatrixf(is_applied ? imaging->matrix : identity);
        gl.MatrixMode(mode);
    }
}
