/* The functions of stand_in.h. */
#include "driver.h"

#define LOCKED(statement)                                                                          \
    do {                                                                                           \
        driver_lock();                                                                             \
        statement;                                                                                 \
        driver_unlock();                                                                           \
    } while (0)

static bool find_object(struct gl_object *object, unsigned target, unsigned name) {
    bool found;
    LOCKED(found = object_describe(object, target, scramble(name)));
    return found;
}

static void read_object(const struct gl_object *object, void *bytes) {
    LOCKED(object_read(object, bytes));
}

static void write_object(const struct gl_object *object, const void *bytes) {
    LOCKED(object_write(object, bytes));
}

static EGLImage import_image(int fd, const struct image_layout *layout) {
    EGLImage image;
    LOCKED(image = image_import(display_last_initialized(), fd, layout));
    return image;
}

static bool destroy_image(EGLImage image) {
    bool existed;
    LOCKED(existed = image_destroy(image));
    return existed;
}

static uint8_t *find_image_memory(EGLImage image, struct image_layout *layout) {
    uint8_t *memory;
    LOCKED(memory = image_memory(image, layout));
    return memory;
}

static bool present(EGLStreamKHR stream, int width, int height, const uint8_t *rgba) {
    bool is_inserted;
    LOCKED(is_inserted = stream_present(stream, width, height, rgba));
    return is_inserted;
}

EXPORT const struct stand_in tegra_stand_in = {
    .object_find = find_object,
    .object_read = read_object,
    .object_write = write_object,
    .image_import = import_image,
    .image_destroy = destroy_image,
    .image_memory = find_image_memory,
    .camera_present = present,
};
