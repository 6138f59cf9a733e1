// Calls that change nothing by the specification, but make Mesa 22 bring its hidden state in line
// with GL's. A program that draws otherwise with one of them shows a fault of the driver's.
#include "desktop.h"

void nudge_after_operation(void) {
    // A bitmap depends on the arrays of the latest draw, until a vertex array is bound.
    if (is_on_command_line("+arrays")) {
        glPushClientAttrib(GL_CLIENT_VERTEX_ARRAY_BIT);
        glPopClientAttrib();
    }
    // Mesa gathers current values only when it must, and a pop or a raster call misses the others.
    if (is_on_command_line("+queries"))
        glGetFloatv(GL_CURRENT_COLOR, (GLfloat[4]){0});
}

// A pop brings a current value back, but shaders get only as many components as the last call gave.
static void give_all_components(void) {
    glPushAttrib(GL_CURRENT_BIT | GL_LIGHTING_BIT);
    glColor4f(0.1f, 0.2f, 0.3f, 0.4f);
    glVertexAttrib4f(ATTRIBUTE_COLOR, 0.1f, 0.2f, 0.3f, 0.4f);
    for (int unit = 0; unit < SAMPLED_UNITS; unit++)
        glMultiTexCoord4f(GL_TEXTURE0 + unit, 0.1f, 0.2f, 0.3f, 0.4f);
    glWindowPos2i(0, 0);
    glPopAttrib();
}

// A pop brings a texture's swizzle and last level back, but it is still sampled with the old ones.
// No operation sets the two parameters that are set here.
static void touch_textures(void) {
    static const GLenum targets[] = {GL_TEXTURE_1D, GL_TEXTURE_2D, GL_TEXTURE_3D,
                                     GL_TEXTURE_CUBE_MAP, GL_TEXTURE_RECTANGLE};
    glPushAttrib(GL_TEXTURE_BIT);
    for (int unit = 0; unit <= SPARE_UNIT; unit++) {
        glActiveTexture(GL_TEXTURE0 + unit);
        for (int i = 0; i < LENGTH(targets); i++) {
            glTexParameteri(targets[i], GL_TEXTURE_SWIZZLE_A, GL_ZERO);
            glTexParameteri(targets[i], GL_TEXTURE_SWIZZLE_A, GL_ALPHA);
            glTexParameteri(targets[i], GL_TEXTURE_BASE_LEVEL, targets[i] != GL_TEXTURE_RECTANGLE);
            glTexParameteri(targets[i], GL_TEXTURE_BASE_LEVEL, 0);
        }
    }
    glPopAttrib();
}

// A pop brings a clip plane back, but fixed function clips by the old one.
static void touch_projection(void) {
    glPushAttrib(GL_TRANSFORM_BIT);
    glMatrixMode(GL_PROJECTION);
    glTranslatef(0, 0, 0);
    glPopAttrib();
}

void nudge_after_pop(void) {
    if (is_on_command_line("+planes"))
        touch_projection();
    if (is_on_command_line("+sizes"))
        give_all_components();
    if (is_on_command_line("+textures"))
        touch_textures();
}
