// The pixel store, pixel buffers, and the reads that put results in the log.
#include <stdio.h>

#include "desktop.h"

static GLubyte noise[PIXELS_SIZE];
static GLuint buffer;

void pixels_init(void) {
    random_fill_tame(noise, sizeof(noise));
    glCreateBuffers(1, &buffer);
    glNamedBufferData(buffer, sizeof(noise), noise, GL_STREAM_COPY);
}

const void *pixels_pick(void) {
    int offset = 16 * random_below(64);
    return get_integer(GL_PIXEL_UNPACK_BUFFER_BINDING) ? at_offset(offset) : noise + offset;
}

// No floats, since swapped bytes could spell a NaN.
void pixels_pick_layout(GLenum *layout, GLenum *type) {
    if (random_chance(25)) {
        *layout = ONE_OF(GL_RGBA, GL_BGRA);
        *type = ONE_OF(GL_UNSIGNED_INT_8_8_8_8, GL_UNSIGNED_SHORT_1_5_5_5_REV,
                       GL_UNSIGNED_INT_10_10_10_2, GL_UNSIGNED_SHORT_4_4_4_4_REV);
        return;
    }
    *layout = is_compatibility && random_chance(20) ? ONE_OF(GL_LUMINANCE, GL_LUMINANCE_ALPHA)
                                                    : ONE_OF(GL_RGBA, GL_BGRA, GL_BGR, GL_RG);
    *type = ONE_OF(GL_UNSIGNED_BYTE, GL_UNSIGNED_BYTE, GL_UNSIGNED_SHORT, GL_BYTE);
}

// Under the program's pixel store and transfer. A replay holds its own read against this one.
void pixels_read(const char *what) {
    GLubyte pixels[(SIDE + 4) * (SIDE + 4) * 4] = {0};
    GLuint framebuffer = get_integer(GL_READ_FRAMEBUFFER_BINDING);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
    glReadPixels(0, 0, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    output_hash(what, pixels, sizeof(pixels));
}

static void set_pixel_store(void) {
    static const GLenum rows[][4] = {
        {GL_UNPACK_ALIGNMENT, 1, 2, 8},   {GL_UNPACK_ROW_LENGTH, 0, 11, 13},
        {GL_UNPACK_SKIP_PIXELS, 0, 1, 3}, {GL_UNPACK_SKIP_ROWS, 0, 1, 2},
        {GL_UNPACK_SKIP_IMAGES, 0, 1, 2}, {GL_UNPACK_IMAGE_HEIGHT, 0, 10, 11},
        {GL_UNPACK_SWAP_BYTES, 0, 1, 1},  {GL_UNPACK_LSB_FIRST, 0, 1, 1},
        {GL_PACK_ALIGNMENT, 1, 2, 8},     {GL_PACK_ROW_LENGTH, 0, SIDE + 1, SIDE + 3},
        {GL_PACK_SKIP_ROWS, 0, 1, 2},     {GL_PACK_SWAP_BYTES, 0, 1, 1}};
    const GLenum *row = rows[random_below(LENGTH(rows))];
    GLint value = row[random_between(1, 3)];
    // Mesa 22 swaps bytes into a copy that is too small for anything skipped, and reads past it.
    for (int i = 0; row[0] == GL_UNPACK_SWAP_BYTES && rows[i] != row; i++)
        glPixelStorei(rows[i][0], rows[i][1]);
    glPixelStorei(GL_UNPACK_SWAP_BYTES, GL_FALSE);
    if (random_chance(80))
        glPixelStorei(row[0], value);
    else
        glPixelStoref(row[0], value);
}

static void bind_unpack_buffer(void) {
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, random_chance(50) ? buffer : 0);
}

static void read_texture_into_buffer(void) {
    glBindBuffer(GL_PIXEL_PACK_BUFFER, buffer);
    glGetTextureImage(texture_for_copy(), 0, GL_BGRA, GL_UNSIGNED_BYTE, PIXELS_SIZE, NULL);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
}

static void log_error(void) {
    printf("  error 0x%04x\n", glGetError());
}

const struct operation pixel_operations[] = {
    OPERATION(10, set_pixel_store),
    OPERATION(3, bind_unpack_buffer),
    OPERATION(2, read_texture_into_buffer),
    OPERATION(6, log_error),
    OPERATIONS_END,
};
