/* jgfx data. */
#include "core/base/message.h"
#include "core/base/text.h"
#include "replay/cli/commands/print_table.h"
#include "replay/cli/files/kind.h"
#include "replay/cli/files/npy.h"
#include "replay/cli/files/picture.h"
#include "replay/query/describe.h"

static void print_pieces(json_t *answer) {
    const json_t *piece;
    show(answer, "call {call}: {text}\n");
    FOR_EACH (piece, answer, "data") {
        printf("%c piece %zu: ",
               (json_int_t)piece_index == field_integer(answer, "piece") ? '*' : ' ', piece_index);
        show(piece, "{name}, {bytes} bytes");
        show(piece, json_object_get(piece, "from_buffer") ? ", from buffer {from_buffer}" : "");
        show(piece, json_object_get(piece, "buffer") ? ", to buffer {buffer} at {buffer_offset}\n"
                    : json_object_get(piece, "texture") ? ", to texture {texture}\n"
                                                        : "\n");
    }
}

static void print_table(json_t *answer) {
    print_pieces(answer);
    if (json_object_get(answer, "layout_draw")) {
        show(json_object_get(answer, "layout"), "As {name}");
        show(answer, " in draw {layout_draw}:\n");
    }
    table_print_buffer(answer);
}

static void print_text(json_t *answer) {
    const json_t *text = json_object_get(answer, "contents");
    print_pieces(answer);
    message_put_text(stdout, json_string_value(text), json_string_length(text), true);
}

static void print_written(json_t *answer) {
    show(answer, json_object_get(answer, "encoding") ? "Wrote {output}: {width}x{height} {format}\n"
                                                     : "Wrote {size} bytes to {output}\n");
}

static const json_t *chosen_piece(const json_t *answer) {
    return json_array_get(json_object_get(answer, "data"), (size_t)field_integer(answer, "piece"));
}

static bool holds_pixels(struct workspace *workspace, json_t *request) {
    json_t *asked = json_copy(request);
    json_object_update_new(asked, json_pack("{s:i,s:i}", "offset", 0, "size", 0));
    json_t *answer = command_query(workspace, "data", asked);
    bool holds = word_is_among(field_or_empty(chosen_piece(answer), "kind"), "pixels blocks");
    json_decref(answer);
    json_decref(asked);
    return holds;
}

/* False, and says so, if the request has one of those fields. */
static bool lacks_options(const json_t *request, const char *fields, const char *rival) {
    for (const struct option_row *row = data_command.options; row->flag; row++) {
        if (word_is_among(row->field, fields) && json_object_get(request, row->field)) {
            message("%s does not go with %s. Leave it out.", row->flag, rival);
            return false;
        }
    }
    return true;
}

static enum exit_code write_piece(struct workspace *workspace, json_t *request, const char *path) {
    enum file_kind kind = file_kind_of(path);
    const struct bytes *payload = &workspace->payload;
    struct png_options options;
    /* An array is an upload's picture, or the bytes of any other data. */
    bool is_picture = kind == FILE_PNG || kind == FILE_EXR ||
                      (kind == FILE_NPY && holds_pixels(workspace, request));
    if (!png_parse_options(request, &options) ||
        !lacks_options(request, "layout stride first count", "--output") ||
        !(is_picture ? lacks_options(request, "offset size", "a picture")
                     : lacks_options(request, "layer flip", "bare bytes")))
        return EXIT_TROUBLE;
    json_t *answer = command_ask(workspace, is_picture ? "data_image" : "data", request);
    if (answer && !(is_picture         ? picture_write(path, answer, payload, options)
                    : kind == FILE_NPY ? npy_write(path, "|u1", &payload->size, 1, payload)
                                       : command_write_file(path, payload))) {
        json_decref(answer);
        return EXIT_TROUBLE;
    }
    json_object_set_new(answer, "output", describe_text(path));
    return command_show(request, answer, print_written);
}

static enum exit_code run_data(struct workspace *workspace, json_t *request) {
    json_object_set_new(request, "piece", json_integer(field_integer(request, "piece")));
    if (field_text(request, "output"))
        return write_piece(workspace, request, field_text(request, "output"));
    json_t *answer = command_ask(workspace, "data", request);
    if (!answer)
        return EXIT_TROUBLE;
    if (!field_text(request, "layout") && field_is(chosen_piece(answer), "kind", "text")) {
        json_object_set_new(
            answer, "contents",
            describe_bytes_as_text((const char *)workspace->payload.data, workspace->payload.size));
        return command_show(request, answer, print_text);
    }
    json_decref(answer);
    return command_show(request, command_ask(workspace, "data_table", request), print_table);
}

const struct command data_command = {
    "data",
    "Prints or writes the data that a call carries, such as an upload or a client array.",
    "jgfx data gl_app-100-102.jgfx --call 812 --as 'mat4 model, vec4 tint'",
    (const struct option_row[]){
        {"--call", "N", "call", "the call, as jgfx calls numbers them"},
        FRAME_OPTION,
        {"--draw", "N", "draw", "a draw instead, counted from 0"},
        {"--piece", "N", "piece", "which of the call's pieces of data (default: 0)"},
        {"--as", "LAYOUT", "layout",
         "fields, as in 'vec3 position, ubyte4n color' (default: as GL reads it, or hex)"},
        {"--offset", "N", "offset", "the first byte"},
        {"--size", "N", "size", "how many bytes (default: all)"},
        {"--stride", "N", "stride",
         "bytes from one row of fields to the next (default: their size)"},
        {"--first", "N", "first", "the first row"},
        {"--count", "N", "count", "how many rows (default: 100)"},
        {"--output", "FILE[.png|.exr|.npy|.raw|.*]", "output",
         "write an upload's picture there, or the bytes"},
        {"--layer", "N", "layer", "the picture's layer"},
        {"--flip", NULL, "flip", "put the picture's first row at the top"},
        ON_OPTION,
        JSON_OPTION,
        {0}},
    run_data,
};
