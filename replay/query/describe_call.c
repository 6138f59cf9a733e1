/* Calls and draws as JSON and as a line of text. */
#include "core/api/named_calls.h"
#include "core/format/record.h"
#include "core/gl/block.h"
#include "replay/query/call_data.h"
#include "replay/query/describe.h"
#include <string.h>

/* Longer data is shown by its size, and longer text is cut in the one-line form. */
#define MAX_ELEMENTS 64
#define MAX_DATA_SHOWN ((size_t)1 << 20)
#define MAX_TEXT_IN_LINE 60
#define MAX_BLOCK_CALLS_IN_LINE 4

static json_t *describe_elements(const struct call_info *info, const struct arg_info *arg,
                                 const uint8_t *data, size_t size) {
    json_t *list = json_array();
    for (size_t i = 0; i < size / arg->element_size; i++) {
        union value value = {0};
        memcpy(&value, data + i * arg->element_size, arg->element_size);
        uint64_t sign = arg->type == VALUE_INT ? (uint64_t)1 << (arg->element_size * 8 - 1) : 0;
        value.u = (value.u ^ sign) - sign;
        const char *name = arg->shape == SHAPE_ATTRIB_LIST && i % 2 == 0
                               ? describe_enum_name(info, arg, (uint32_t)value.u)
                               : NULL;
        json_array_append_new(list, name ? json_string(name) : describe_value(info, arg, value));
    }
    return list;
}

static json_t *describe_strings(const uint8_t *data, size_t size) {
    json_t *list = json_array();
    struct cursor in = {data, data + size, false};
    GLint length;
    for (const char *text; (text = record_next_string(&in, &length));)
        json_array_append_new(list, describe_bytes_as_text(text, strnlen(text, (size_t)length)));
    return list;
}

static json_t *describe_argument(const struct call_info *info, const struct arg_info *arg,
                                 union value value, size_t size) {
    if (arg->shape == SHAPE_SCALAR)
        return describe_value(info, arg, value);
    if (size == NO_DATA) {
        bool is_offset = !arg->is_output &&
                         (value.u || arg->shape == SHAPE_INDICES || arg->shape == SHAPE_OFFSET);
        if (is_offset && value.u > UINT32_MAX)
            return json_sprintf("0x%llx", (unsigned long long)value.u);
        return is_offset ? json_integer(value.i) : json_null();
    }
    if (value.p && arg->shape == SHAPE_STRING)
        return describe_bytes_as_text(value.p, strnlen(value.p, size));
    if (value.p && arg->shape == SHAPE_STRINGS)
        return describe_strings(value.p, size);
    if (!value.p || arg->type == VALUE_BYTES || size / arg->element_size > MAX_ELEMENTS)
        return json_pack("{s:I}", "bytes", (json_int_t)size);
    return describe_elements(info, arg, value.p, size);
}

static void append_word(struct bytes *line, const char *word) {
    bytes_append(line, word, strlen(word));
}

static void append_quoted(struct bytes *line, const json_t *string) {
    size_t length = json_string_length(string);
    json_t *start = describe_bytes_as_text(json_string_value(string),
                                           length < MAX_TEXT_IN_LINE ? length : MAX_TEXT_IN_LINE);
    char *quoted = json_dumps(start, JSON_ENCODE_ANY);
    append_word(line, quoted ? quoted : "");
    append_word(line, length > MAX_TEXT_IN_LINE ? "..." : "");
    free(quoted);
    json_decref(start);
}

static void append_argument(struct bytes *line, const struct arg_info *arg, const json_t *value) {
    if (json_is_object(value)) {
        append_word(line, "<");
        describe_append(line, json_object_get(value, "bytes"));
        append_word(line, " bytes>");
    } else if (arg->shape == SHAPE_STRING && json_is_string(value)) {
        append_quoted(line, value);
    } else if (arg->shape == SHAPE_STRINGS && json_is_array(value)) {
        append_word(line, "{");
        for (size_t i = 0; i < json_array_size(value) && i < MAX_ELEMENTS; i++) {
            append_word(line, i ? ", " : "");
            append_quoted(line, json_array_get(value, i));
        }
        append_word(line, "}");
    } else {
        describe_append(line, value);
    }
}

static void describe_decoded(json_t *into, const struct call *call, bool has_returned,
                             struct bytes *line) {
    const struct call_info *info = call->info;
    json_t *arguments = json_object();
    append_word(line, "(");
    for (int i = 0; i < info->arg_count; i++) {
        json_t *value = describe_argument(info, &info->args[i], call->args[i], call->sizes[i]);
        append_word(line, i ? ", " : "");
        append_argument(line, &info->args[i], value);
        json_object_set_new(arguments, info->args[i].name, value);
    }
    append_word(line, ")");
    json_object_set_new(into, "arguments", arguments);
    if (has_returned && info->result->type != VALUE_VOID) {
        json_t *result = describe_argument(info, info->result, call->result, call->result_size);
        if (info->id == CALL_glGetError && !call->result.u)
            json_string_set(result, "GL_NO_ERROR");
        append_word(line, " = ");
        append_argument(line, info->result, result);
        json_object_set_new(into, "result", result);
    }
}

/* The program's own call, if the one at `index` is its twin; else NULL. */
static const struct call_info *named_call_of(const struct capture *capture, uint32_t index) {
    const struct call_info *twin = capture_signature(capture, index)->info;
    if (!index || !twin || capture_call(capture, index)->is_own ||
        !capture_call(capture, index - 1)->is_own)
        return NULL;
    const struct call_info *named = capture_signature(capture, index - 1)->info;
    return named && named_calls[named->id].is_named &&
                   named_calls[named->id].twin == twin->canonical
               ? named
               : NULL;
}

/* The named call's record has the numbers, and the twin's has the data and the result. */
static void describe_named(json_t *into, struct capture *capture, uint32_t index,
                           const struct call *twin, struct bytes *line) {
    struct decoded_call decoded = {0};
    if (capture_decode(capture, index - 1, 0, &decoded)) {
        struct call call = decoded.call;
        struct call_info info = *call.info;
        struct arg_info args[CALL_MAX_ARGS];
        for (int i = 0, at = twin->info->arg_count - info.arg_count; i < info.arg_count;
             i++, at++) {
            args[i] = info.args[i];
            if (at < 0 || args[i].type != VALUE_HANDLE)
                continue;
            args[i] = twin->info->args[at];
            args[i].name = info.args[i].name;
            call.args[i] = twin->args[at];
            call.sizes[i] = twin->sizes[at];
        }
        info.args = args;
        call.info = &info;
        call.result = twin->result;
        describe_decoded(into, &call, capture_call(capture, index)->outputs, line);
    }
    decoded_call_finish(&decoded);
}

static void append_block_call(struct bytes *text, const struct block_reader *reader) {
    append_word(text, reader->item.call.info->name);
    describe_decoded(NULL, &reader->item.call, false, text);
}

void describe_block_calls(const struct call *block, struct bytes *text) {
    struct block_reader reader;
    for (block_open(&reader, block); block_next(&reader); append_word(text, "\n"))
        append_block_call(text, &reader);
}

/* As the program wrote it. The line has the first few calls, and "calls" has more. */
static void describe_block(json_t *into, const struct call *block, struct bytes *line) {
    struct block_reader reader;
    struct bytes text = {0};
    json_t *texts = json_array();
    describe_decoded(into, block, false, &text);
    append_word(line, "(");
    describe_append(line, json_object_get(json_object_get(into, "arguments"), "mode"));
    append_word(line, ", ");
    describe_append(line, json_object_get(json_object_get(into, "arguments"), "count"));
    append_word(line, block->args[1].i == 1 ? " vertex)" : " vertices)");
    for (block_open(&reader, block);
         json_array_size(texts) < MAX_ELEMENTS && block_next(&reader);) {
        size_t count = json_array_size(texts);
        text.size = 0;
        append_block_call(&text, &reader);
        json_array_append_new(texts, describe_bytes_as_text((const char *)text.data, text.size));
        append_word(line, count > MAX_BLOCK_CALLS_IN_LINE ? "" : count ? "; " : ": ");
        if (count < MAX_BLOCK_CALLS_IN_LINE)
            bytes_append(line, text.data, text.size);
        append_word(line, count == MAX_BLOCK_CALLS_IN_LINE ? "..." : "");
    }
    json_object_set_new(into, "calls", texts);
    bytes_finish(&text);
}

json_t *describe_call(struct capture *capture, uint32_t index) {
    const struct stored_call *stored = capture_call(capture, index);
    const struct signature *signature = capture_signature(capture, index);
    const struct call_info *named = named_call_of(capture, index);
    const char *name = named ? named->name : signature->name;
    struct decoded_call decoded = {0};
    struct bytes line = {0};
    json_t *call = json_pack(
        "{s:I,s:o,s:I,s:I,s:b,s:b,s:o}", "call", (json_int_t)index, "name", describe_text(name),
        "thread", (json_int_t)stored->thread, "context", (json_int_t)stored->context, "restores",
        stored->is_own, "returned", stored->outputs || stored->is_own, "error",
        capture_gl_error(capture, index) ? describe_enum(stored->error) : json_null());
    bool is_block = signature->info && signature->info->id == CALL_glBeginEnd, has_text = is_block;
    for (int i = 0; signature->info && i < signature->info->arg_count; i++)
        has_text |= signature->info->args[i].shape == SHAPE_STRING ||
                    signature->info->args[i].shape == SHAPE_STRINGS;
    append_word(&line, name);
    if (!capture_decode(capture, index, has_text ? MAX_DATA_SHOWN : 0, &decoded))
        append_word(&line, "(?)");
    else if (is_block)
        describe_block(call, &decoded.call, &line);
    else if (named)
        describe_named(call, capture, index, &decoded.call, &line);
    else
        describe_decoded(call, &decoded.call, stored->outputs, &line);
    if (stored->error == RESULT_DISCARDED) {
        append_word(&line, ", discarded by a render condition");
        json_object_set_new(call, "discarded", json_true());
    }
    json_object_set_new(call, "text", describe_bytes_as_text((const char *)line.data, line.size));
    describe_times(call, capture, index);
    decoded_call_finish(&decoded);
    bytes_finish(&line);
    return call;
}

json_t *describe_draw(struct capture *capture, const struct frame *frame, uint32_t number) {
    const struct draw *draw = &ARRAY_OF(struct draw, capture->draws)[frame->first_draw + number];
    const struct debug_group *groups = ARRAY_OF(struct debug_group, capture->groups);
    uint32_t flags = capture_signature(capture, draw->call)->info->flags;
    json_t *path = json_array();
    for (uint32_t group = draw->group; group; group = groups[group].parent)
        json_array_insert_new(path, 0, describe_text(groups[group].name));
    json_t *answer = json_pack("{s:I,s:I,s:s,s:o}", "frame", (json_int_t)frame->number, "draw",
                               (json_int_t)number, "kind",
                               flags & CALL_DRAW     ? "draw"
                               : flags & CALL_CLEAR  ? "clear"
                               : flags & CALL_BLIT   ? "blit"
                               : flags & CALL_RASTER ? "raster"
                                                     : "dispatch",
                               "groups", path);
    json_object_update_new(answer, describe_call(capture, draw->call));
    return answer;
}
