// The raster position, pixel transfer, and the calls that draw pixels.
#include "desktop.h"

static void set_raster_position(void) {
    const GLfloat *at = random_vector(0, 1);
    if (random_chance(60)) {
        glWindowPos3f(at[0] * 14, at[1] * 14, at[2]);
        return;
    }
    glRasterPos3f(at[0] * 1.5f - 1.05f, at[1] - 0.9f, at[2] - 0.5f);
}

static void set_pixel_transfer(void) {
    const GLfloat *values = random_vector(0.3f, 1);
    if (random_chance(30))
        glPixelZoom(values[0] * 3, values[1] * 3);
    else if (random_chance(40))
        glPixelTransferf(ONE_OF(GL_RED_SCALE, GL_ALPHA_SCALE, GL_DEPTH_SCALE), values[0]);
    else if (random_chance(40))
        glPixelTransferf(ONE_OF(GL_GREEN_BIAS, GL_BLUE_BIAS), values[0] / 4);
    else if (random_chance(50))
        glPixelTransferi(GL_INDEX_OFFSET, random_below(3));
    else if (!get_integer(GL_PIXEL_UNPACK_BUFFER_BINDING)) {
        for (GLenum map = GL_PIXEL_MAP_R_TO_R; map <= GL_PIXEL_MAP_A_TO_A; map++)
            glPixelMapfv(map, 16, random_vector(0, 1));
        glPixelTransferi(GL_MAP_COLOR, random_chance(50));
    }
}

const struct operation raster_settings[] = {
    OPERATION(10, set_raster_position),
    OPERATION(8, set_pixel_transfer),
    OPERATIONS_END,
};

static void draw_pixels(void) {
    GLenum layout, type;
    pixels_pick_layout(&layout, &type);
    if (random_chance(20)) {
        layout = ONE_OF(GL_DEPTH_COMPONENT, GL_STENCIL_INDEX);
        type = GL_UNSIGNED_SHORT;
    }
    glDrawPixels(7, 8, layout, type, pixels_pick());
}

static void draw_bitmaps(void) {
    for (int i = 0; i < 2; i++)
        glBitmap(7, 8, 0.5f, 1, 3.25f, 1, pixels_pick());
}

static void copy_pixels(void) {
    struct rectangle area = random_rectangle(SIDE / 2, SIDE / 2);
    glCopyPixels(area.x, area.y, area.width, area.height, GL_COLOR);
}

const struct operation raster_draws[] = {
    OPERATION(7, draw_pixels),
    OPERATION(7, draw_bitmaps),
    OPERATION(3, copy_pixels),
    OPERATIONS_END,
};
