#include "core/gl/block.h"
#include "core/api/call_size.h"

#define MATERIAL_KEYS 24

void block_restart(struct block_writer *writer) {
    writer->data.size = writer->name_count = 0;
    writer->data.failed = writer->has_elements = false;
    writer->vertices = 0;
}

static int64_t mesh_vertices(const struct call *mesh) {
    const union value *args = mesh->args;
    double columns = (double)(args[2].i - args[1].i + 1);
    double rows = mesh->info->arg_count > 3 ? (double)(args[4].i - args[3].i + 1) : 1;
    double count = columns > 0 && rows > 0 ? columns * rows : 0;
    return count < INT32_MAX ? (int64_t)count : INT32_MAX;
}

void block_add(struct block_writer *writer, const struct call *call) {
    size_t slot = 0;
    while (slot < writer->name_count && writer->names[slot] != call->info->id)
        slot++;
    bytes_append_varint(&writer->data, slot);
    if (slot == BLOCK_MAX_NAMES) {
        writer->data.failed = true;
    } else if (slot == writer->name_count) {
        writer->names[writer->name_count++] = (uint16_t)call->info->id;
        bytes_append(&writer->data, call->info->name, strlen(call->info->name) + 1);
    }
    packed_put(&writer->data, call);
    GLuint gives = vertex_call_gives(call);
    writer->has_elements |= gives == GIVES_ELEMENT;
    writer->vertices += gives == GIVES_RECTANGLE ? 4
                        : gives == GIVES_MESH    ? mesh_vertices(call)
                                                 : gives_vertex(gives);
}

struct call block_call(const struct block_writer *writer, GLenum mode, GLuint list) {
    return (struct call){&call_table[CALL_glBeginEnd],
                         .args = {{mode},
                                  {.i = writer->vertices},
                                  {writer->data.size},
                                  {.p = writer->data.data},
                                  {list}},
                         .sizes = {NO_DATA, NO_DATA, NO_DATA,
                                   writer->data.data ? writer->data.size : NO_DATA, NO_DATA}};
}

GLenum block_mode_of(const struct call *shape) {
    if (vertex_call_gives(shape) == GIVES_RECTANGLE)
        return GL_POLYGON;
    return shape->args[0].u == GL_FILL   ? GL_QUAD_STRIP
           : shape->args[0].u == GL_LINE ? GL_LINE_STRIP
                                         : GL_POINTS;
}

void block_open(struct block_reader *reader, const struct call *block) {
    const uint8_t *data = block->sizes[3] == NO_DATA ? NULL : block->args[3].p;
    reader->in = (struct cursor){data, data ? data + block->sizes[3] : NULL, false};
    reader->name_count = 0;
}

static const struct call_info *take_name(struct block_reader *reader) {
    struct cursor *in = &reader->in;
    uint64_t slot = cursor_varint(in);
    if (slot < reader->name_count)
        return &call_table[reader->names[slot]];
    const uint8_t *end = memchr(in->at, 0, cursor_left(in));
    if (slot > reader->name_count || slot == BLOCK_MAX_NAMES || !end)
        return NULL;
    const char *name = cursor_take(in, (uint64_t)(end - in->at) + 1);
    const struct call_info *info = name ? call_find(name) : NULL;
    if (info)
        reader->names[reader->name_count++] = (uint16_t)info->id;
    return info;
}

static bool holds_its_data(const struct call *call) {
    for (int i = 0; i < call->info->arg_count; i++) {
        if (call->info->args[i].shape != SHAPE_SCALAR &&
            (call->sizes[i] == NO_DATA || call->sizes[i] != call_arg_size(call, i)))
            return false;
    }
    return true;
}

bool block_next(struct block_reader *reader) {
    if (reader->in.at == reader->in.end || reader->in.failed)
        return false;
    const struct call_info *info = take_name(reader);
    reader->arguments = reader->in.at;
    if (info && packed_take(&reader->in, info, &reader->item)) {
        reader->gives = vertex_call_gives(&reader->item.call);
        bool is_shape = reader->gives == GIVES_RECTANGLE || reader->gives == GIVES_MESH;
        if ((info->flags & CALL_IN_BLOCK || is_shape) && holds_its_data(&reader->item.call))
            return true;
    }
    reader->in.failed = true;
    return false;
}

bool block_is_sound(const struct call *block) {
    struct block_reader reader;
    /* glArrayElement would have the driver read arrays that nothing has checked. */
    for (block_open(&reader, block); block_next(&reader);) {
        if (reader.gives == GIVES_ELEMENT)
            return false;
    }
    return !reader.in.failed;
}

/* One for each face and property. MATERIAL_KEYS for a call that GL refuses. */
static size_t material_key(const struct call *call) {
    static const GLenum faces[] = {GL_FRONT, GL_BACK, GL_FRONT_AND_BACK};
    static const GLenum names[] = {GL_AMBIENT,  GL_DIFFUSE,   GL_AMBIENT_AND_DIFFUSE, GL_SPECULAR,
                                   GL_EMISSION, GL_SHININESS, GL_COLOR_INDEXES};
    for (size_t key = 0; key < COUNT_OF(faces) * COUNT_OF(names); key++) {
        if (call->args[0].u == faces[key % COUNT_OF(faces)] &&
            call->args[1].u == names[key / COUNT_OF(faces)])
            return key;
    }
    return MATERIAL_KEYS;
}

struct last_setter {
    const struct call_info *info;
    const uint8_t *arguments;
    size_t key;
};

void block_visit_last_setters(const struct call *block,
                              void (*visit)(struct call *call, void *data), void *data) {
    struct last_setter lasts[GIVES_MATERIAL + MATERIAL_KEYS];
    struct block_reader reader;
    size_t count = 0;
    for (block_open(&reader, block); block_next(&reader);) {
        size_t key = reader.gives, at = 0;
        if (key == GIVES_MATERIAL)
            key += material_key(&reader.item.call);
        if (reader.gives > GIVES_MATERIAL || gives_vertex(reader.gives) || key >= COUNT_OF(lasts))
            continue;
        while (at < count && lasts[at].key != key)
            at++;
        for (count += at == count; at + 1 < count; at++)
            lasts[at] = lasts[at + 1];
        lasts[at] = (struct last_setter){reader.item.call.info, reader.arguments, key};
    }
    for (size_t i = 0; i < count; i++) {
        packed_take(&(struct cursor){lasts[i].arguments, reader.in.end, false}, lasts[i].info,
                    &reader.item);
        visit(&reader.item.call, data);
    }
}

bool block_visit_vertices(const struct call *block,
                          void (*visit)(const struct block_vertex *vertex, void *data),
                          void *data) {
    struct block_reader reader;
    struct block_vertex vertex = {.given = (uint64_t)1 << ARRAY_POSITION | 1};
    double values[4];
    bool is_whole = true;
    for (block_open(&reader, block); block_next(&reader);) {
        GLuint gives = reader.gives;
        is_whole &= gives != GIVES_EVALUATED && gives != GIVES_MESH;
        if (gives >= VERTEX_ARRAY_COUNT && gives != GIVES_RECTANGLE)
            continue;
        vertex_call_values(&reader.item.call, values);
        if (gives != GIVES_RECTANGLE && !gives_vertex(gives)) {
            memcpy(vertex.values[gives], values, sizeof values);
            vertex.given |= (uint64_t)1 << gives;
            continue;
        }
        for (int corner = 0; corner < (gives == GIVES_RECTANGLE ? 4 : 1); corner++) {
            const double point[4] = {values[corner % 3 ? 2 : 0], values[corner > 1 ? 3 : 1], 0, 1};
            memcpy(vertex.values[0], gives == GIVES_RECTANGLE ? point : values, sizeof values);
            memcpy(vertex.values[ARRAY_POSITION], vertex.values[0], sizeof values);
            visit(&vertex, data);
        }
    }
    return is_whole && !reader.in.failed;
}
