/* The program's start and end, its data, its messages and its pictures. */
#include "private.h"

#include "checksum.h"
#include "core/gl/bindings.h"
#include "core/gl/picture.h"
#include "core/base/text.h"
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static struct {
    const uint8_t *data;
    size_t data_size;
    char *extensions;
    unsigned frame;
    GLenum reported_error; /* in this frame */
    bool makes_failed_calls, lacks_picture;
} run;

_Noreturn void give_up(const char *what, const char *why) {
    fprintf(stderr, "repro: %s: %s.\n", what, why);
    exit(EXIT_FAILURE);
}

void complain(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "repro: frame %u: ", run.frame);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
}

void check_errors(void) {
    GLenum error = has_context() ? gl_take_error() : GL_NO_ERROR;
    if (!error || error == run.reported_error)
        return;
    complain("a call raised GL error 0x%04x, which it did not on the device.", error);
    run.reported_error = error;
}

void host_load_functions(api_function (*lookup)(const char *name), enum gl_profile profile) {
    gl_load(lookup);
    if (profile != PROFILE_ES)
        return;
    free(run.extensions);
    run.extensions = strdup(gl_extensions());
}

api_function extension_function(const char *name, const char *extension) {
    if (run.extensions && word_is_among(extension, run.extensions))
        return host_get()->lookup(name);
    give_up(extension, "the calls need this extension, and the driver lacks it");
}

static void map_data(void) {
    static const char name[] = "data.bin";
    char path[PATH_MAX + sizeof name] = "";
    char *slash = readlink("/proc/self/exe", path, PATH_MAX - 1) > 0 ? strrchr(path, '/') : NULL;
    memcpy(slash ? slash + 1 : path, name, sizeof name);
    int fd = open(path, O_RDONLY);
    off_t size = fd < 0 ? -1 : lseek(fd, 0, SEEK_END);
    run.data = size > 0 ? mmap(NULL, (size_t)size, PROT_READ, MAP_PRIVATE, fd, 0) : (void *)"";
    if (size < 0 || run.data == MAP_FAILED)
        give_up("cannot read data.bin, which belongs beside the program", strerror(errno));
    run.data_size = (size_t)size;
    close(fd);
}

const void *data(size_t offset, size_t size) {
    if (offset > run.data_size || size > run.data_size - offset)
        give_up("data.bin", "it is cut short, or from another export");
    return run.data + offset;
}

GLfloat float_from_bits(uint32_t bits) {
    GLfloat value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

GLdouble double_from_bits(uint64_t bits) {
    GLdouble value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

void start(int argc, char **argv) {
    run.makes_failed_calls = argc == 2 && strcmp(argv[1], "--failed-calls") == 0;
    if (argc > 1 && !run.makes_failed_calls)
        give_up("usage", "./repro [--failed-calls]");
    /* What was printed must survive a crash in the driver. */
    setvbuf(stdout, NULL, _IOLBF, 0);
    map_data();
    const struct host *host = host_get();
    if (!host)
        give_up("EGL", "no device gives an OpenGL ES 3 context");
    printf("%s, %s\n", host->renderer, host->version);
}

int finish(void) {
    destroy_contexts();
    return run.lacks_picture ? EXIT_FAILURE : EXIT_SUCCESS;
}

void begin_frame(unsigned number) {
    check_errors();
    run.frame = number;
    run.reported_error = GL_NO_ERROR;
}

void allow_errors(void) {
    check_errors();
}

void forbid_errors(void) {
    gl_take_error();
}

bool begin_failed_call(void) {
    if (run.makes_failed_calls)
        check_errors();
    return run.makes_failed_calls;
}

void end_failed_call(const char *error_on_device) {
    complain("a call that raised %s on the device gives 0x%04x here.", error_on_device,
             gl_take_error());
}

static bool read_picture(enum shown shown, int width, int height, struct bytes *pixels) {
    bool is_elsewhere = shown == DRAW_SURFACE && draw_surface() != read_surface(), was_read = false;
    if (has_context() && (!is_elsewhere || enter_spare(draw_surface()))) {
        struct bindings bindings;
        bindings_enter(&bindings);
        was_read = picture_read(shown != READ_FRAMEBUFFER, width, height, pixels);
        bindings_leave(&bindings);
    }
    if (is_elsewhere)
        leave_spare();
    return was_read;
}

static bool write_ppm(const char *path, int width, int height, const uint8_t *pixels) {
    FILE *file = fopen(path, "wb");
    if (!file)
        return false;
    fprintf(file, "P6\n%d %d\n255\n", width, height);
    for (size_t y = (size_t)height; y--;) {
        for (size_t x = 0; x < (size_t)width; x++)
            fwrite(pixels + 4 * (y * (size_t)width + x), 1, 3, file);
    }
    bool has_failed = ferror(file);
    return fclose(file) == 0 && !has_failed;
}

void present(enum shown shown, int width, int height, uint64_t device_checksum) {
    struct bytes pixels = {0};
    char path[32];
    snprintf(path, sizeof path, "frame-%u.ppm", run.frame);
    check_errors();
    if (!read_picture(shown, width, height, &pixels)) {
        complain("cannot read the picture.");
        run.lacks_picture = true;
    } else if (!write_ppm(path, width, height, pixels.data)) {
        complain("cannot write %s: %s.", path, strerror(errno));
        run.lacks_picture = true;
    } else {
        printf("%s: %s\n", path,
               !device_checksum ? "no device picture to compare"
               : picture_checksum(pixels.data, pixels.size) == device_checksum
                   ? "the same as on the device"
                   : "differs from the device's");
    }
    bytes_finish(&pixels);
}
