// Buffers and vertex arrays. Each buffer, and the client memory, has the same regions, so any
// pointer into one suits all.
#include <string.h>

#include "desktop.h"

enum {
    REGION_SIZE = 2048,
    MAX_INDEX = 15,
    INDEX_COUNT = 64,
};

struct vertices {
    GLfloat floats[REGION_SIZE / sizeof(GLfloat)];
    GLdouble doubles[REGION_SIZE / sizeof(GLdouble)];
};

static struct vertices client;
static struct indices {
    GLuint ints[INDEX_COUNT];
    GLushort shorts[INDEX_COUNT];
    GLubyte bytes[INDEX_COUNT];
} indices;
static GLuint buffers[3], index_buffer, arrays[3];

static void fill(struct vertices *vertices) {
    random_fill_tame(vertices->floats, sizeof(vertices->floats));
    for (int i = 0; i < LENGTH(vertices->doubles); i++)
        vertices->doubles[i] = random_float() * 2.2 - 1.1;
}

GLuint buffer_pick(void) {
    return buffers[random_below(LENGTH(buffers))];
}

static int pick_offset(GLenum type) {
    return (type == GL_DOUBLE ? REGION_SIZE : 0) + 8 * random_below(16);
}

// Binds a buffer or none, and returns a place in it.
static const void *pick_source(GLenum type) {
    bool is_client = is_compatibility && !get_integer(GL_VERTEX_ARRAY_BINDING) && random_chance(60);
    glBindBuffer(GL_ARRAY_BUFFER, is_client ? 0 : buffer_pick());
    return is_client ? (const char *)&client + pick_offset(type) : at_offset(pick_offset(type));
}

static GLuint pick_array(void) {
    return arrays[random_below(LENGTH(arrays))];
}

static void point_named(GLuint array, GLuint attribute) {
    bool is_long = attribute == ATTRIBUTE_DOUBLE;
    GLenum type = is_long ? GL_DOUBLE : ONE_OF(GL_FLOAT, GL_DOUBLE, GL_SHORT, GL_HALF_FLOAT);
    GLuint buffer = buffer_pick();
    GLintptr offset = pick_offset(type);
    GLsizei stride = ONE_OF(24, 32, 40);
    if (random_chance(50))
        glVertexArrayVertexBuffer(array, attribute, buffer, offset, stride);
    else
        glVertexArrayVertexBuffers(array, attribute, 1, &buffer, &offset, &stride);
    if (is_long)
        glVertexArrayAttribLFormat(array, attribute, 2, type, 8);
    else
        glVertexArrayAttribFormat(array, attribute, 3, type, GL_TRUE, ONE_OF(0, 8));
    glEnableVertexArrayAttrib(array, attribute);
}

static void point_position(void) {
    GLenum type = ONE_OF(GL_FLOAT, GL_DOUBLE);
    const void *pointer = pick_source(type);
    glVertexPointer(random_between(2, 3), type, 0, pointer);
    glEnableClientState(GL_VERTEX_ARRAY);
}

void arrays_init(void) {
    glCreateBuffers(LENGTH(buffers), buffers);
    for (int i = 0; i < LENGTH(buffers); i++) {
        fill(&client);
        if (random_chance(50))
            glNamedBufferData(buffers[i], sizeof(client), &client, GL_DYNAMIC_DRAW);
        else
            glNamedBufferStorage(buffers[i], sizeof(client), &client,
                                 GL_DYNAMIC_STORAGE_BIT | GL_MAP_WRITE_BIT);
    }
    fill(&client);
    for (int i = 0; i < INDEX_COUNT; i++)
        indices.ints[i] = indices.shorts[i] = indices.bytes[i] = random_between(0, MAX_INDEX);
    glCreateBuffers(1, &index_buffer);
    glNamedBufferStorage(index_buffer, sizeof(indices), &indices, 0);
    glCreateVertexArrays(LENGTH(arrays) - is_compatibility, arrays);
    for (int i = 0; i < LENGTH(arrays); i++) {
        glBindVertexArray(arrays[i]);
        if (is_compatibility)
            point_position();
        else
            point_named(arrays[i], 0);
    }
}

const void *indices_pick(GLenum type, bool needs_buffer) {
    int offset = type == GL_UNSIGNED_INT     ? offsetof(struct indices, ints)
                 : type == GL_UNSIGNED_SHORT ? offsetof(struct indices, shorts)
                                             : offsetof(struct indices, bytes);
    offset += 4 * random_below(8);
    if (get_integer(GL_ELEMENT_ARRAY_BUFFER_BINDING))
        return at_offset(offset);
    if (is_compatibility && !needs_buffer)
        return (const char *)&indices + offset;
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, index_buffer);
    return at_offset(offset);
}

static void bind_array(void) {
    glBindVertexArray(is_compatibility && random_chance(50) ? 0 : pick_array());
}

static void bind_indices(void) {
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, random_chance(50) ? index_buffer : 0);
}

static void change_named_array(void) {
    GLuint array = arrays[random_below(LENGTH(arrays) - is_compatibility)];
    GLuint attribute = ONE_OF(ATTRIBUTE_COLOR, ATTRIBUTE_DOUBLE);
    if (random_chance(60))
        point_named(array, attribute);
    else if (random_chance(40))
        glVertexArrayBindingDivisor(array, attribute, random_below(3));
    else if (random_chance(50))
        glVertexArrayElementBuffer(array, index_buffer);
    else
        glDisableVertexArrayAttrib(array, attribute);
}

static void point_attribute(void) {
    if (!is_compatibility && random_chance(40)) {
        glVertexAttribLPointer(ATTRIBUTE_DOUBLE, 2, GL_DOUBLE, 0, pick_source(GL_DOUBLE));
        glEnableVertexAttribArray(ATTRIBUTE_DOUBLE);
        return;
    }
    GLenum type = ONE_OF(GL_UNSIGNED_BYTE, GL_INT_2_10_10_10_REV);
    const void *pointer = pick_source(type);
    // Mesa's lists misread the other forms, so a list that jgfx sets aside would draw otherwise.
    if (is_compatibility)
        glVertexAttribPointer(ATTRIBUTE_COLOR, 4, GL_UNSIGNED_BYTE, GL_TRUE, 0, pointer);
    else
        glVertexAttribPointer(ATTRIBUTE_COLOR, ONE_OF(4, GL_BGRA), type, GL_TRUE, 0, pointer);
    glEnableVertexAttribArray(ATTRIBUTE_COLOR);
}

static void write_vertices(void) {
    struct vertices fresh;
    GLuint buffer = buffer_pick();
    fill(random_chance(40) ? &client : &fresh);
    fill(&fresh);
    if (random_chance(40)) {
        glNamedBufferSubData(buffer, 0, sizeof(fresh), &fresh);
    } else if (random_chance(30)) {
        glCopyNamedBufferSubData(buffer_pick(), buffer, 1024, 64, 256);
    } else if (random_chance(30)) {
        // Mesa 22 reads the value under these.
        for (GLenum name = GL_UNPACK_SWAP_BYTES; name <= GL_UNPACK_SKIP_PIXELS; name++)
            glPixelStorei(name, 0);
        glPixelStorei(GL_UNPACK_SKIP_IMAGES, 0);
        glClearNamedBufferSubData(buffer, GL_RG32F, 64, 48, GL_RG, GL_FLOAT, fresh.floats);
    } else {
        void *map = glMapNamedBufferRange(buffer, 32, 512, GL_MAP_WRITE_BIT);
        if (!map)
            fail("cannot map a buffer");
        memcpy(map, fresh.floats, 512);
        glUnmapNamedBuffer(buffer);
    }
}

const struct operation array_operations[] = {
    OPERATION(6, bind_array),      OPERATION(3, bind_indices),   OPERATION(8, change_named_array),
    OPERATION(4, point_attribute), OPERATION(6, write_vertices), OPERATIONS_END,
};

static void choose_client_unit(void) {
    glClientActiveTexture(GL_TEXTURE0 + random_below(SAMPLED_UNITS));
}

static void point_fixed_array(void) {
    GLenum array = ONE_OF(GL_COLOR_ARRAY, GL_COLOR_ARRAY, GL_NORMAL_ARRAY, GL_TEXTURE_COORD_ARRAY,
                          GL_TEXTURE_COORD_ARRAY, GL_SECONDARY_COLOR_ARRAY, GL_FOG_COORD_ARRAY);
    GLenum type = ONE_OF(GL_FLOAT, GL_DOUBLE);
    GLsizei stride = ONE_OF(0, 32, 40), size = random_between(3, 4);
    bool is_whole = type == GL_FLOAT && random_chance(50);
    const void *pointer = pick_source(type);
    if (array == GL_COLOR_ARRAY)
        glColorPointer(size, is_whole ? GL_UNSIGNED_BYTE : type, stride, pointer);
    else if (array == GL_NORMAL_ARRAY)
        glNormalPointer(is_whole ? GL_SHORT : type, stride, pointer);
    else if (array == GL_TEXTURE_COORD_ARRAY)
        glTexCoordPointer(size - 1, type, stride, pointer);
    else if (array == GL_SECONDARY_COLOR_ARRAY)
        glSecondaryColorPointer(3, is_whole ? GL_UNSIGNED_SHORT : type, stride, pointer);
    else
        glFogCoordPointer(type, stride, pointer);
    (random_chance(80) ? glEnableClientState : glDisableClientState)(array);
}

static void interleave_arrays(void) {
    GLenum layout = ONE_OF(GL_V2F, GL_C4UB_V3F, GL_T2F_C4F_N3F_V3F, GL_N3F_V3F);
    glInterleavedArrays(layout, 0, pick_source(GL_FLOAT));
}

const struct operation fixed_array_operations[] = {
    OPERATION(4, choose_client_unit),
    OPERATION(16, point_fixed_array),
    OPERATION(3, point_position),
    OPERATION(2, interleave_arrays),
    OPERATIONS_END,
};
