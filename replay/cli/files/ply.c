#include "replay/cli/files/ply.h"
#include "core/base/message.h"
#include "core/base/text.h"
#include "replay/query/describe.h"
#include <ctype.h>
#include <math.h>

#define LEFT_OUT UINT32_MAX
#define MAX_NAME 100
#define PAGE_ROWS 65536

/* The names by which viewers know what a column is for. */
static const struct meaning {
    const char *words[3];
    int components;
    const char *properties[3];
} meanings[] = {{{"norm"}, 3, {"nx", "ny", "nz"}}, {{"uv", "texc", "texture"}, 2, {"s", "t"}}};

/* One number of each vertex. */
struct property {
    size_t column, component;
    enum {
        AS_FLOAT,
        AS_INT,
        AS_UINT,
        AS_COLOR_BYTE
    } type;
};

struct ply {
    struct workspace *workspace;
    json_t *shape;
    struct bytes payload;    /* the shape's */
    struct bytes properties; /* after those of the position */
    struct bytes declared;   /* the header's lines for them */
    json_t *names;           /* that they have taken */
    struct bytes numbers;    /* each point's in the file, or LEFT_OUT */
    struct bytes body;
    size_t point_count, position_size, written_points, written_primitives;
};

static const float *position_of(const struct ply *ply, size_t point) {
    return ARRAY_OF(float, ply->payload) + 4 * point;
}

static const struct meaning *find_meaning(const struct ply *ply, const json_t *column) {
    for (const struct meaning *meaning = meanings; meaning < meanings + COUNT_OF(meanings);
         meaning++) {
        for (size_t i = 0; i < COUNT_OF(meaning->words) && meaning->words[i]; i++) {
            if (strcasestr(field_or_empty(column, "name"), meaning->words[i]) &&
                field_integer(column, "components") == meaning->components &&
                !json_object_get(ply->names, meaning->properties[0]))
                return meaning;
        }
    }
    return NULL;
}

/* A name is a word of the header, and two may not be the same. */
static void declare(struct ply *ply, const char *type, const char *wanted) {
    char name[MAX_NAME + 64];
    int length = snprintf(name, sizeof name, "%.*s", MAX_NAME + 32, wanted);
    for (char *letter = name; *letter; letter++)
        *letter = isalnum((unsigned char)*letter) ? *letter : '_';
    for (int number = 2; json_object_get(ply->names, name); number++)
        snprintf(name + length, sizeof name - (size_t)length, "_%d", number);
    json_object_set_new(ply->names, name, json_true());
    text_append(&ply->declared, "property %s %s\n", type, name);
}

/* Viewers take a colour only as bytes, so those come beside its true values. */
static void declare_color(struct ply *ply, const json_t *column, size_t index) {
    static const char *const names[] = {"red", "green", "blue"};
    if (!strcasestr(field_or_empty(column, "name"), "col") || json_object_get(ply->names, *names) ||
        !word_is_among(field_or_empty(column, "type"), "vec3 vec4"))
        return;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        declare(ply, "uchar", names[i]);
        bytes_append(&ply->properties, &(struct property){index, i, AS_COLOR_BYTE},
                     sizeof(struct property));
    }
}

static void declare_column(struct ply *ply, const json_t *column, size_t index) {
    static const char *const types[] = {"float", "int", "uint"};
    const struct meaning *meaning = find_meaning(ply, column);
    const char *type = field_or_empty(column, "type");
    size_t count = (size_t)field_integer(column, "components");
    for (size_t i = 0; i < count; i++) {
        struct property property = {index, i,
                                    *type == 'i'   ? AS_INT
                                    : *type == 'u' ? AS_UINT
                                                   : AS_FLOAT};
        char name[MAX_NAME + 32];
        int length = snprintf(name, sizeof name, "%.*s", MAX_NAME, field_or_empty(column, "name"));
        if (count > 1)
            snprintf(name + length, sizeof name - (size_t)length, "_%zu", i);
        declare(ply, types[property.type], meaning ? meaning->properties[i] : name);
        bytes_append(&ply->properties, &property, sizeof property);
    }
    declare_color(ply, column, index);
}

static void put_value(struct ply *ply, const struct property *property, const json_t *row) {
    const json_t *value = json_array_get(
        json_array_get(json_object_get(row, "values"), property->column), property->component);
    float real = json_is_string(value) ? strtof(json_string_value(value), NULL)
                 : value               ? (float)json_number_value(value)
                                       : NAN;
    uint32_t whole = (uint32_t)json_integer_value(value);
    if (property->type == AS_COLOR_BYTE)
        bytes_append(&ply->body, &(uint8_t){(uint8_t)lroundf(255 * fminf(fmaxf(real, 0), 1))}, 1);
    else
        bytes_append(&ply->body, property->type == AS_FLOAT ? (void *)&real : &whole, sizeof whole);
}

/* Viewers fail on NaN, which the shape has for a restart and for what lies past a buffer's end. */
static void put_point(struct ply *ply, size_t point, const json_t *row) {
    const float *at = position_of(ply, point);
    bool is_placed = isfinite(at[0]) && isfinite(at[1]) && isfinite(at[2]) && isfinite(at[3]);
    uint32_t number = is_placed ? (uint32_t)ply->written_points++ : LEFT_OUT;
    bytes_append(&ply->numbers, &number, sizeof number);
    if (!is_placed)
        return;
    bytes_append(&ply->body, at, ply->position_size * sizeof *at);
    EACH_OF (const struct property, property, ply->properties)
        put_value(ply, property, row);
}

static bool put_points(struct ply *ply, const json_t *request) {
    const json_t *position = json_object_get(ply->shape, "position"), *item;
    json_t *asked = json_deep_copy(request);
    if (!field_text(asked, "side") || !strcasestr(field_text(asked, "side"), "generated"))
        json_object_set(asked, "side", json_object_get(position, "side"));
    size_t point = 0;
    for (size_t first = SIZE_MAX; point < ply->point_count && point != first;) {
        size_t left = ply->point_count - (first = point);
        json_object_update_new(asked, json_pack("{s:I,s:I}", "first", (json_int_t)first, "count",
                                                (json_int_t)(left < PAGE_ROWS ? left : PAGE_ROWS)));
        json_t *page = command_ask(ply->workspace, "mesh", asked);
        FOR_EACH (item, first ? NULL : page, "columns") {
            if (!field_is(item, "name", field_or_empty(position, "name")))
                declare_column(ply, item, item_index);
        }
        FOR_EACH (item, page, "rows") {
            if (point < ply->point_count)
                put_point(ply, point++, item);
        }
        if (page && point == first)
            message("the draw has fewer vertices than its shape.");
        json_decref(page);
    }
    json_decref(asked);
    return point == ply->point_count;
}

static void put_primitives(struct ply *ply, size_t corners) {
    const uint32_t *rows = (const void *)position_of(ply, ply->point_count);
    for (json_int_t left = field_integer(ply->shape, "primitives"); left--; rows += corners) {
        uint32_t numbers[3];
        bool is_whole = true;
        for (size_t i = 0; i < corners; i++) {
            numbers[i] = rows[i] < ARRAY_COUNT(uint32_t, ply->numbers)
                             ? ARRAY_OF(uint32_t, ply->numbers)[rows[i]]
                             : LEFT_OUT;
            is_whole &= numbers[i] != LEFT_OUT;
        }
        ply->written_primitives += is_whole;
        if (is_whole && corners == 3)
            bytes_append(&ply->body, &(uint8_t){3}, 1);
        if (is_whole && corners > 1)
            bytes_append(&ply->body, numbers, corners * sizeof *numbers);
    }
}

static bool write_file(const struct ply *ply, size_t corners, const char *path) {
    struct bytes file = {0};
    text_append(&file,
                "ply\nformat binary_little_endian 1.0\ncomment jgfx: frame %lld, draw %lld\n"
                "element vertex %zu\n%s",
                (long long)field_integer(ply->shape, "frame"),
                (long long)field_integer(ply->shape, "draw"), ply->written_points,
                text_of(&ply->declared));
    if (corners == 3)
        text_append(&file, "element face %zu\nproperty list uchar int vertex_indices\n",
                    ply->written_primitives);
    if (corners == 2)
        text_append(&file, "element edge %zu\nproperty int vertex1\nproperty int vertex2\n",
                    ply->written_primitives);
    text_append(&file, "end_header\n");
    bytes_append(&file, ply->body.data, ply->body.size);
    bool is_made = !file.failed && !ply->body.failed && !ply->declared.failed &&
                   !ply->properties.failed && !ply->numbers.failed;
    if (!is_made)
        message("cannot make %s: out of memory.", path);
    bool was_written = is_made && command_write_file(path, &file);
    bytes_finish(&file);
    return was_written;
}

/* With --on, the payload has come from another machine. */
static bool is_shape_whole(const struct ply *ply, size_t corners) {
    size_t primitives = (size_t)field_integer(ply->shape, "primitives"), size = ply->payload.size;
    if (corners >= 1 && corners <= 3 && ply->point_count <= size && primitives <= size &&
        ply->point_count * sizeof(float[4]) + primitives * corners * sizeof(uint32_t) <= size)
        return true;
    message("the draw's shape cannot be read.");
    return false;
}

/* A model is wanted as the program gave it, unless the shader makes it from nothing. */
static json_t *ask_for_shape(struct workspace *workspace, json_t *request) {
    if (!field_text(request, "side") && !field_text(request, "position")) {
        json_object_set_new(request, "side", json_string("before"));
        json_t *shape = command_query(workspace, "mesh_shape", request);
        if (shape)
            return shape;
        json_object_del(request, "side");
    }
    return command_ask(workspace, "mesh_shape", request);
}

json_t *ply_write(struct workspace *workspace, json_t *request, const char *path) {
    struct ply ply = {workspace, .shape = ask_for_shape(workspace, request)};
    if (!ply.shape)
        return NULL;
    size_t corners = (size_t)field_integer(ply.shape, "corners");
    ply.payload = workspace->payload;
    workspace->payload = (struct bytes){0};
    ply.names = json_object();
    ply.point_count = (size_t)field_integer(ply.shape, "points");
    ply.position_size =
        field_integer(json_object_get(ply.shape, "position"), "components") == 4 ? 4 : 3;
    for (size_t i = 0; i < ply.position_size; i++)
        declare(&ply, "float", (const char *[]){"x", "y", "z", "w"}[i]);
    bool is_fine = is_shape_whole(&ply, corners) && put_points(&ply, request);
    if (is_fine)
        put_primitives(&ply, corners);
    is_fine = is_fine && write_file(&ply, corners, path);
    json_object_update_new(ply.shape,
                           json_pack("{s:o,s:I,s:I}", "output", describe_text(path),
                                     "written_points", (json_int_t)ply.written_points,
                                     "written_primitives", (json_int_t)ply.written_primitives));
    struct bytes *held[] = {&ply.payload, &ply.properties, &ply.declared, &ply.numbers, &ply.body};
    for (size_t i = 0; i < COUNT_OF(held); i++)
        bytes_finish(held[i]);
    json_decref(ply.names);
    if (is_fine)
        return ply.shape;
    json_decref(ply.shape);
    return NULL;
}
