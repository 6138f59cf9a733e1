/* What the calls of desktop OpenGL and ES 1 need, to run on a pbuffer. */
#include "private.h"

#include "core/gl/buffer.h"
#include "core/gl/fixed_arrays.h"
#include "core/gl/window_buffer.h"
#include "replay/player/accumulator.h"
#include "replay/player/es1_arrays.h"
#include "replay/player/host_profile.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_ACCUMULATORS 16
#define MAX_DRAW_BUFFERS 16
#define FIXED_ARRAY_COUNT (VERTEX_ARRAY_COUNT - ARRAY_POSITION)

/* What either profile has. Each extension has a space on both sides. */
static struct {
    int version;
    struct bytes extensions;
} offered;

static void ask_profile(enum gl_profile profile) {
    int version = host_profile_version(host_get(), profile, &offered.extensions);
    offered.version = version > offered.version ? version : offered.version;
}

static bool is_offered(const char *word, int length) {
    static const char version[] = "GL_VERSION_";
    char spaced[128];
    if (strncmp(word, version, strlen(version)) == 0)
        return (word[length - 3] - '0') * 10 + word[length - 1] - '0' <= offered.version;
    snprintf(spaced, sizeof spaced, " %.*s ", length, word);
    return strstr((const char *)offered.extensions.data, spaced);
}

api_function desktop_function(const char *name, const char *offered_by) {
    if (!offered.version) {
        ask_profile(PROFILE_CORE);
        ask_profile(PROFILE_COMPATIBILITY);
        bytes_append(&offered.extensions, " ", sizeof " ");
    }
    if (!offered.version || offered.extensions.failed)
        give_up("desktop OpenGL", "the calls need it, and the driver offers only OpenGL ES");
    for (const char *word = offered_by; *word; word += strspn(word, " ")) {
        int length = (int)strcspn(word, " ");
        if (is_offered(word, length))
            return host_get()->lookup(name);
        word += length;
    }
    char why[512];
    snprintf(why, sizeof why, "it needs %s, and the driver has only OpenGL %d.%d", offered_by,
             offered.version / 10, offered.version % 10);
    give_up(name, why);
}

void choose_draw_buffer(GLenum buffer) {
    if (window_choose_only(false, &buffer, 1))
        gl.DrawBuffer(buffer);
}

void choose_draw_buffers(GLsizei count, const GLenum *buffers) {
    GLenum chosen[MAX_DRAW_BUFFERS];
    if (count < 0 || count > MAX_DRAW_BUFFERS)
        return;
    memcpy(chosen, buffers, (size_t)count * sizeof *chosen);
    if (window_choose_only(false, chosen, (size_t)count))
        gl.DrawBuffers(count, chosen);
}

void choose_read_buffer(GLenum buffer) {
    if (window_choose_only(true, &buffer, 1))
        gl.ReadBuffer(buffer);
}

bool has_pack_buffer(void) {
    return gl_integer(GL_PIXEL_PACK_BUFFER_BINDING);
}

static struct {
    unsigned window;
    struct accumulator *buffer;
} accumulators[MAX_ACCUMULATORS];

static struct accumulator *find_accumulator(void) {
    unsigned window = draw_surface() % FRONT_SURFACE_BASE;
    int width, height;
    check_errors();
    for (int i = 0; draw_surface_size(&width, &height) && i < MAX_ACCUMULATORS; i++) {
        if (accumulators[i].window && accumulators[i].window != window)
            continue;
        accumulators[i].window = window;
        if ((accumulators[i].buffer = accumulator_fit(accumulators[i].buffer, width, height)))
            return accumulators[i].buffer;
    }
    complain("cannot make an accumulation buffer.");
    return NULL;
}

void forget_accumulation(void) {
    for (int i = 0; i < MAX_ACCUMULATORS; i++)
        free(accumulators[i].buffer);
    memset(accumulators, 0, sizeof accumulators);
}

void accumulate(GLenum operation, GLfloat value) {
    struct accumulator *buffer = find_accumulator();
    if (buffer && operation == GL_RETURN)
        accumulator_return(buffer, value);
    else if (buffer && !accumulator_change(buffer, operation, value))
        complain("cannot read the window into the accumulation buffer.");
}

void clear_accumulation(void) {
    if (!gl_integer(GL_DRAW_FRAMEBUFFER_BINDING))
        accumulate(GL_NONE, 0);
}

void restore_accumulation(GLsizei width, GLsizei height, bool is_srgb, size_t size,
                          const void *values) {
    struct accumulator *buffer = find_accumulator();
    if (!buffer || buffer->width != width || buffer->height != height ||
        (values && size != accumulator_size(buffer))) {
        complain("cannot restore the accumulation buffer.");
        return;
    }
    buffer->is_srgb = is_srgb;
    if (values)
        memcpy(buffer->values, values, size);
}

static struct fixed_array {
    const uint8_t *bytes; /* of a client array that came for the next draw, or NULL */
    size_t offset, size;
    bool is_converted;
    struct vertex_attribute kept;
    struct bytes floats;
} arrays[FIXED_ARRAY_COUNT];
static GLuint parameter_buffer;

void use_fixed_array(GLuint index, GLintptr offset, size_t size, const void *bytes) {
    if (index >= VERTEX_ARRAY_COUNT)
        return;
    struct vertex_attribute attribute = fixed_array_get(index);
    struct fixed_array *array = &arrays[index - ARRAY_POSITION];
    attribute.buffer = 0;
    attribute.pointer = (void *)((uintptr_t)bytes - (uintptr_t)offset);
    es1_point(index, &attribute);
    array->bytes = bytes;
    array->offset = (size_t)offset;
    array->size = size;
}

/* All that lies past the array's start. */
static void read_buffer(const struct vertex_attribute *attribute, struct bytes *contents) {
    GLuint bound = (GLuint)gl_integer(GL_ARRAY_BUFFER_BINDING);
    GLint64 start = (intptr_t)attribute->pointer;
    gl.BindBuffer(GL_ARRAY_BUFFER, attribute->buffer);
    GLint64 size = gl_buffer_parameter(GL_ARRAY_BUFFER, GL_BUFFER_SIZE) - start;
    if (size > 0 && !buffer_read(GL_ARRAY_BUFFER, start, (size_t)size, contents))
        complain("cannot read a buffer of vertices.");
    gl.BindBuffer(GL_ARRAY_BUFFER, bound);
}

static void convert(GLuint index, struct fixed_array *array) {
    struct vertex_attribute real = array->kept = fixed_array_get(index);
    struct bytes contents = {0};
    if (!(real.type = es1_real_type(real.type)) || (!real.buffer && !array->bytes))
        return;
    if (real.buffer)
        read_buffer(&real, &contents);
    size_t size = real.buffer ? contents.size : array->size, stride = es1_stride(&real),
           first = real.buffer ? 0 : array->offset / stride,
           count = (size + stride - es1_vertex_size(&real)) / stride,
           vertex = (size_t)real.size * sizeof(GLfloat);
    if (size >= es1_vertex_size(&real) && bytes_resize(&array->floats, count * vertex)) {
        es1_to_floats(&real, real.buffer ? contents.data : array->bytes, count,
                      ARRAY_OF(GLfloat, array->floats));
        es1_point(index, &(struct vertex_attribute){
                             .size = real.size,
                             .type = GL_FLOAT,
                             .pointer = (void *)((uintptr_t)array->floats.data - first * vertex)});
        array->is_converted = true;
    }
    bytes_finish(&contents);
}

void begin_draw(void) {
    check_errors();
    if (is_es1_context()) {
        EACH_ARRAY (index, fixed_arrays_enabled())
            convert(index, &arrays[index - ARRAY_POSITION]);
    } else if ((parameter_buffer = (GLuint)gl_integer(GL_PARAMETER_BUFFER_BINDING))) {
        /* Mesa takes a count from it for every indirect draw. */
        gl.BindBuffer(GL_PARAMETER_BUFFER, 0);
    }
}

void end_draw(void) {
    for (GLuint i = 0; i < FIXED_ARRAY_COUNT; i++) {
        if (arrays[i].is_converted)
            es1_point(ARRAY_POSITION + i, &arrays[i].kept);
        arrays[i].is_converted = false;
        arrays[i].bytes = NULL;
    }
    if (parameter_buffer)
        gl.BindBuffer(GL_PARAMETER_BUFFER, parameter_buffer);
    parameter_buffer = 0;
}
