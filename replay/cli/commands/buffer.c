/* jgfx buffer. */
#include "core/base/message.h"
#include "core/api/pixel_codec.h"
#include "replay/cli/edit_options.h"
#include "replay/cli/commands/print_table.h"
#include "replay/cli/files/kind.h"
#include "replay/cli/files/npy.h"
#include "replay/query/describe.h"
#include <string.h>
#include <strings.h>

/* Printed values are held as JSON, which takes far more room than the bytes. */
#define MAX_PRINTED ((size_t)4 << 20)

static const struct element_type {
    const char *name;
    GLenum format, type;
    const char *numpy_type;
} element_types[] = {
    {"hex", GL_RED_INTEGER, GL_UNSIGNED_BYTE, "|u1"},
    {"float", GL_RED, GL_FLOAT, "<f4"},
    {"half", GL_RED, GL_HALF_FLOAT, "<f2"},
    {"int", GL_RED_INTEGER, GL_INT, "<i4"},
    {"uint", GL_RED_INTEGER, GL_UNSIGNED_INT, "<u4"},
    {"short", GL_RED_INTEGER, GL_SHORT, "<i2"},
    {"ushort", GL_RED_INTEGER, GL_UNSIGNED_SHORT, "<u2"},
    {"byte", GL_RED_INTEGER, GL_BYTE, "|i1"},
    {"ubyte", GL_RED_INTEGER, GL_UNSIGNED_BYTE, "|u1"},
};

static const struct element_type *find_type(const char *name) {
    for (size_t i = 0; i < COUNT_OF(element_types); i++) {
        if (strcasecmp(element_types[i].name, name ? name : "hex") == 0)
            return &element_types[i];
    }
    return NULL;
}

static json_t *decode_values(const struct element_type *type, const struct bytes *contents) {
    size_t size = pixel_size(type->format, type->type);
    enum texel_class class = pixel_class(type->format, type->type);
    json_t *values = json_array();
    for (size_t at = 0; at + size <= contents->size; at += size) {
        union texel value;
        pixel_unpack(type->format, type->type, contents->data + at, 1, &value);
        json_array_append_new(
            values, class == TEXEL_FLOAT
                        ? describe_float(value.f[0])
                        : json_integer(class == TEXEL_INT ? value.i[0] : (json_int_t)value.u[0]));
    }
    return values;
}

static void print_list(json_t *answer) {
    const json_t *buffer;
    FOR_EACH (buffer, answer, "buffers") {
        show_named("buffer", buffer);
        const json_t *layout;
        show(buffer, ": {bytes} bytes, {usage}");
        FOR_EACH (layout, json_is_integer(json_object_get(answer, "draw")) ? buffer : NULL,
                  "layouts") {
            show(layout, layout_index ? ", {name}" : "; in use as {name}");
        }
        putchar('\n');
    }
    if (!json_array_size(json_object_get(answer, "buffers")))
        puts("No buffers are in use there.");
}

static void print_contents(json_t *answer) {
    const struct element_type *type = find_type(field_text(answer, "type"));
    size_t size = type ? pixel_size(type->format, type->type) : 1,
           columns = (size_t)field_integer(answer, "columns");
    const json_t *value;
    show_named("buffer", answer);
    show(answer, field_text(answer, "output") ? ": wrote {size} of {bytes} bytes to {output}"
                                              : ": {bytes} bytes, {usage}");
    FOR_EACH (value, answer, "values") {
        if (value_index % columns == 0)
            printf("\n%08llx ",
                   (unsigned long long)field_integer(answer, "offset") + value_index * size);
        if (type == element_types) {
            printf(" %02x", (unsigned)json_integer_value(value));
        } else {
            putchar(value_index % columns ? '\t' : ' ');
            show_value(value);
        }
    }
    putchar('\n');
}

static bool write_array(const char *path, const struct element_type *type, size_t columns,
                        const struct bytes *contents) {
    size_t size = pixel_size(type->format, type->type), count = contents->size / size,
           width = columns ? columns : 1;
    if (contents->size % size == 0 && count % width == 0)
        return npy_write(path, type->numpy_type, (size_t[]){count / width, width}, columns ? 2 : 1,
                         contents);
    message(
        "%zu bytes do not make whole rows of %zu bytes. Choose a part with --offset and --size.",
        contents->size, size * width);
    return false;
}

static bool deliver(json_t *request, json_t *answer, const struct element_type *type,
                    const struct bytes *contents) {
    const char *path = field_text(request, "output");
    json_int_t columns = field_integer(request, "columns");
    if (path) {
        json_object_set_new(answer, "output", describe_text(path));
        return file_kind_of(path) == FILE_NPY ? write_array(path, type, (size_t)columns, contents)
                                              : command_write_file(path, contents);
    }
    if (contents->size > MAX_PRINTED) {
        message("that is %zu bytes, and at most 4 MiB are printed. Use --size, or --output.",
                contents->size);
        return false;
    }
    return json_object_update_new(
               answer, json_pack("{s:s,s:I,s:o}", "type", type->name, "columns",
                                 columns ? columns
                                         : (json_int_t)(16 / pixel_size(type->format, type->type)),
                                 "values", decode_values(type, contents))) == 0;
}

static void print_table(json_t *answer) {
    const json_t *layout = json_object_get(answer, "layout");
    show_named("buffer", answer);
    show(answer, ": {bytes} bytes, rows: {row_count}");
    show(layout, *field_text(layout, "name") ? ", as {name}\n" : "\n");
    if (field_integer(layout, "first_row"))
        show(layout, "The draw reads rows {first_row} to {last_row}.\n");
    table_print_buffer(answer);
}

static enum exit_code run_table(struct workspace *workspace, json_t *request) {
    if (field_text(request, "output") || json_object_get(request, "columns")) {
        message("--columns and --output go with no --as, or with one plain type such as float, and "
                "not with a layout, --stride, --first or --count.");
        return EXIT_TROUBLE;
    }
    json_object_set(request, "layout", json_object_get(request, "as"));
    return command_show(request, command_ask(workspace, "buffer_table", request), print_table);
}

static enum exit_code run_buffer(struct workspace *workspace, json_t *request) {
    const struct element_type *type = find_type(field_text(request, "as"));
    if (!json_object_get(request, "buffer")) {
        if (field_text(request, "output")) {
            message(
                "choose the buffer to write with --id; without options, jgfx buffer lists them.");
            return EXIT_TROUBLE;
        }
        return command_show(request, command_ask(workspace, "buffers", request), print_list);
    }
    if (!type || json_object_get(request, "stride") || json_object_get(request, "first") ||
        json_object_get(request, "count"))
        return run_table(workspace, request);
    json_t *answer = command_ask(workspace, "buffer", request);
    if (answer && !deliver(request, answer, type, &workspace->payload)) {
        json_decref(answer);
        return EXIT_TROUBLE;
    }
    return command_show(request, answer, print_contents);
}

const struct command buffer_command = {
    "buffer",
    "Lists the buffers, or prints or writes the contents of one.",
    "jgfx buffer gl_app-100-102.jgfx --id 1 --as float --columns 8 --size 256",
    (const struct option_row[]){
        FRAME_OPTION,
        DRAW_OPTION,
        CALL_OPTION,
        {"--id", "N", "buffer", "the buffer, by the program's name for it"},
        {"--offset", "N", "offset", "the first byte"},
        {"--size", "N", "size", "how many bytes (default: all)"},
        {"--as", "LAYOUT", "as",
         "hex (default), float, half, int, uint, short, ushort, byte or ubyte;\n"
         "                      draw, for the layout that the draw gives it, or one's name;\n"
         "                      or fields, as in 'vec3 position, half2 uv, ubyte4n color, skip 4'"},
        {"--columns", "N", "columns", "values in each row, for one plain type"},
        {"--stride", "N", "stride",
         "bytes from one row of fields to the next (default: their size)"},
        {"--first", "N", "first", "the first row of a layout"},
        {"--count", "N", "count", "how many rows of a layout (default: 100)"},
        {"--output", "FILE[.npy|.raw|.*]", "output",
         "write the bytes there, or an array of one plain type"},
        EDIT_OPTIONS,
        ON_OPTION,
        JSON_OPTION,
        {0}},
    run_buffer,
};
