// Vertex arrays, client arrays and constant attributes.
#include "operations.h"

struct attribute_format {
    GLint components;
    GLenum type;
    bool normalized;
};

static uint32_t client_vertices[MIN_BUFFER_SIZE / 4];

static struct attribute_format pick_format(int attribute) {
    struct attribute_format format = {.components = random_between(2, 4)};
    if (attribute == INTEGER_ATTRIBUTE) {
        format.type = ONE_OF(GL_UNSIGNED_BYTE, GL_UNSIGNED_SHORT, GL_UNSIGNED_INT);
        return format;
    }
    format.type = ONE_OF(GL_FLOAT, GL_FLOAT, GL_HALF_FLOAT, GL_FIXED, GL_BYTE, GL_UNSIGNED_BYTE,
                         GL_SHORT, GL_UNSIGNED_SHORT, GL_INT_2_10_10_10_REV);
    format.normalized = format.type != GL_FIXED && random_chance(85);
    if (format.type == GL_INT_2_10_10_10_REV)
        format.components = 4;
    return format;
}

static int pick_offset(void) {
    return 4 * random_below(64);
}

static int pick_stride(void) {
    return ONE_OF(0, 16, 16, 20, 32, 40);
}

static void point_attribute(int attribute) {
    struct vertex_array *array = current->vertex_array;
    struct attribute_format format = pick_format(attribute);
    bool client = array->name == 0 && random_chance(60);
    struct buffer *buffer = client ? NULL : buffer_pick(HOLDS_TAME_WORDS);
    int offset = pick_offset();
    const void *pointer = client ? (char *)client_vertices + offset : as_pointer(offset);
    glBindBuffer(GL_ARRAY_BUFFER, buffer ? buffer->name : 0);
    if (attribute == INTEGER_ATTRIBUTE)
        glVertexAttribIPointer(attribute, format.components, format.type, pick_stride(), pointer);
    else
        glVertexAttribPointer(attribute, format.components, format.type, format.normalized,
                              pick_stride(), pointer);
    array->attributes[attribute].binding = attribute;
    array->bindings[attribute].buffer = buffer;
    array->bindings[attribute].is_client_memory = client;
}

static void enable_attribute(int attribute, bool enabled) {
    (enabled ? glEnableVertexAttribArray : glDisableVertexAttribArray)(attribute);
    current->vertex_array->attributes[attribute].enabled = enabled;
}

static void set_constant(int attribute) {
    float values[4];
    random_floats(values, 4);
    if (attribute == INTEGER_ATTRIBUTE)
        glVertexAttribI4ui(attribute, values[0] * 256, values[1] * 256, 0, 1);
    else if (random_chance(70))
        glVertexAttrib4fv(attribute, values);
    else
        glVertexAttrib2f(attribute, values[0], values[1]);
}

static void furnish_bound_array(void) {
    for (int i = 0; i < ATTRIBUTE_COUNT; i++) {
        point_attribute(i);
        enable_attribute(i, random_chance(75));
    }
}

static void rewrite_client_vertices(void) {
    random_fill_tame(client_vertices, sizeof(client_vertices));
}

void vertex_arrays_init(void) {
    current->vertex_array = current->vertex_arrays[0] = model_allocate(sizeof(struct vertex_array));
    rewrite_client_vertices();
    furnish_bound_array();
    // The initial value is a float, which an integer input must not read.
    set_constant(INTEGER_ATTRIBUTE);
}

void vertex_array_bind_any(bool allow_default) {
    int index = random_between(allow_default ? 0 : 1, LENGTH(current->vertex_arrays) - 1);
    struct vertex_array **slot = &current->vertex_arrays[index];
    bool is_new = !*slot;
    if (is_new) {
        *slot = model_allocate(sizeof(**slot));
        glGenVertexArrays(1, &(*slot)->name);
    }
    current->vertex_array = *slot;
    glBindVertexArray((*slot)->name);
    if (is_new)
        furnish_bound_array();
}

void vertex_array_bind_indices(void) {
    struct buffer *buffer = buffer_pick(HOLDS_INDICES);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffer->name);
    current->vertex_array->indices = buffer;
}

static bool lacks_source(int attribute) {
    const struct vertex_array *array = current->vertex_array;
    int binding = array->attributes[attribute].binding;
    return array->attributes[attribute].enabled && !array->bindings[binding].buffer &&
           !array->bindings[binding].is_client_memory;
}

void vertex_array_prepare(void) {
    for (int i = 0; i < ATTRIBUTE_COUNT; i++)
        if (lacks_source(i))
            point_attribute(i);
    for (int i = 0; i < ATTRIBUTE_COUNT; i++)
        buffer_make_usable(current->vertex_array->bindings[i].buffer);
}

static void bind_vertex_array(void) {
    vertex_array_bind_any(true);
}

static void set_attribute_pointer(void) {
    point_attribute(random_below(ATTRIBUTE_COUNT));
}

static void set_attribute_format(void) {
    if (!current->vertex_array->name)
        return;
    int attribute = random_below(ATTRIBUTE_COUNT), binding = random_below(ATTRIBUTE_COUNT);
    struct attribute_format format = pick_format(attribute);
    int offset = 4 * random_below(5);
    // Mesa wrongly rejects GL_FIXED in glVertexAttribFormat.
    if (format.type == GL_FIXED)
        format.type = GL_FLOAT;
    if (attribute == INTEGER_ATTRIBUTE)
        glVertexAttribIFormat(attribute, format.components, format.type, offset);
    else
        glVertexAttribFormat(attribute, format.components, format.type, format.normalized, offset);
    glVertexAttribBinding(attribute, binding);
    current->vertex_array->attributes[attribute].binding = binding;
}

static void bind_vertex_buffer(void) {
    if (!current->vertex_array->name)
        return;
    struct buffer *buffer = buffer_pick(HOLDS_TAME_WORDS);
    int binding = random_below(ATTRIBUTE_COUNT), offset = pick_offset();
    glBindVertexBuffer(binding, buffer->name, offset, pick_stride());
    current->vertex_array->bindings[binding].buffer = buffer;
}

static void set_divisor(void) {
    int index = random_below(ATTRIBUTE_COUNT), divisor = random_below(3);
    if (current->vertex_array->name && random_chance(50)) {
        glVertexBindingDivisor(index, divisor);
    } else {
        glVertexAttribDivisor(index, divisor);
        current->vertex_array->attributes[index].binding = index;
    }
}

static void toggle_attribute(void) {
    int attribute = random_below(ATTRIBUTE_COUNT);
    enable_attribute(attribute, random_chance(60));
}

static void set_constant_attribute(void) {
    set_constant(random_below(ATTRIBUTE_COUNT));
}

static void bind_index_buffer(void) {
    if (random_chance(70)) {
        vertex_array_bind_indices();
    } else {
        glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, 0);
        current->vertex_array->indices = NULL;
    }
}

static void delete_vertex_array(void) {
    struct vertex_array **slot =
        &current->vertex_arrays[random_between(1, LENGTH(current->vertex_arrays) - 1)];
    if (!*slot)
        return;
    glDeleteVertexArrays(1, &(*slot)->name);
    if (current->vertex_array == *slot)
        current->vertex_array = current->vertex_arrays[0];
    *slot = NULL;
}

const struct operation vertex_array_operations[] = {
    OPERATION(16, bind_vertex_array),
    OPERATION(10, set_attribute_pointer),
    OPERATION(8, set_attribute_format),
    OPERATION(8, bind_vertex_buffer),
    OPERATION(6, set_divisor),
    OPERATION(8, toggle_attribute),
    OPERATION(10, set_constant_attribute),
    OPERATION(6, bind_index_buffer),
    OPERATION(5, rewrite_client_vertices),
    OPERATION(2, delete_vertex_array),
    OPERATIONS_END,
};
