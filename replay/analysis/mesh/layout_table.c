/* A layout's rows, from a buffer or from memory, as typed columns. */
#include "core/api/pixel_codec.h"
#include "core/gl/buffer.h"
#include "replay/analysis/mesh/layout.h"
#include "replay/analysis/mesh/table.h"
#include "replay/query/describe.h"
#include <math.h>

#define PLAIN_LAYOUT "hex4 0-3, hex4 4-7, hex4 8-11, hex4 12-15"

json_t *layout_describe(const struct buffer_layout *layout) {
    json_t *answer =
        json_pack("{s:o,s:s}", "name", describe_text(layout->name), "kind", layout->kind);
    if (layout->drawn.count)
        json_object_update_new(
            answer, json_pack("{s:I,s:I}", "first_row", (json_int_t)layout->drawn.first, "last_row",
                              (json_int_t)(layout->drawn.first + layout->drawn.count - 1)));
    return answer;
}

bool layout_is_moved(const struct workspace *workspace) {
    return query_has(workspace, "offset") || query_has(workspace, "size") ||
           query_has(workspace, "stride");
}

static json_t *describe_integer(uint32_t bits, int width, bool is_signed, bool is_normalized) {
    int64_t range = 1LL << width, value = bits & (range - 1);
    if (is_signed && value >= range / 2)
        value -= range;
    return is_normalized
               ? describe_float((float)fmax(-1, (double)value / (double)((range >> is_signed) - 1)))
               : json_integer(value);
}

static json_t *describe_field_component(const struct buffer_field *field, const uint8_t *start,
                                        int i) {
    GLenum format = field->format;
    bool is_packed = format == GL_INT_2_10_10_10_REV || format == GL_UNSIGNED_INT_2_10_10_10_REV,
         is_signed = format == GL_BYTE || format == GL_SHORT || format == GL_INT ||
                     format == GL_INT_2_10_10_10_REV;
    size_t size = vertex_attribute_size(&(struct vertex_attribute){.size = 1, .type = format});
    union texel stored = {0}, value;
    double wide;
    memcpy(&stored,
           start + (is_packed ? 0 : (size_t)i * (field->step ? (size_t)field->step : size)), size);
    if (field->is_hex)
        return json_sprintf("%02x", stored.u[0]);
    if (is_packed)
        return describe_integer(stored.u[0] >> 10 * i, i == 3 ? 2 : 10, is_signed,
                                field->is_normalized);
    switch (format) {
    case GL_FLOAT:
        return describe_float(stored.f[0]);
    case GL_DOUBLE:
        memcpy(&wide, &stored, sizeof wide);
        return isfinite(wide) ? json_real(wide) : describe_float((float)wide);
    case GL_HALF_FLOAT:
        pixel_unpack(GL_RED, format, &stored, 1, &value);
        return describe_float(value.f[0]);
    case GL_FIXED:
        return describe_float((float)stored.i[0] / 65536);
    case GL_BOOL:
        return json_boolean(stored.u[0]);
    default:
        return describe_integer(stored.u[0], 8 * (int)size, is_signed, field->is_normalized);
    }
}

/* The bytes of the buffer from `start` on that a page needs. */
struct excerpt {
    struct bytes data;
    int64_t start;
};

/* null past the end. Hex keeps the bytes that there are. */
static json_t *describe_field(struct buffer_field field, int64_t row,
                              const struct excerpt *excerpt) {
    int64_t at = field.offset + row * field.stride - excerpt->start,
            left = (int64_t)excerpt->data.size - at;
    if (field.is_hex && left > 0 && left < field.components)
        field.components = (int)left;
    if (layout_field_size(&field) > left)
        return json_null();
    json_t *values = json_array();
    for (int i = 0; i < field.components; i++)
        json_array_append_new(values, describe_field_component(&field, excerpt->data.data + at, i));
    return values;
}

static json_t *describe_column(const struct buffer_field *field) {
    return json_pack("{s:o,s:s,s:i,s:I,s:I}", "name", describe_text(field->name), "type",
                     field->type, "components", field->components, "offset",
                     (json_int_t)field->offset, "stride", (json_int_t)field->stride);
}

/* A typed layout goes on while a row has any byte. A draw's ends with the first column to end,
 * since one array may follow another. */
static int64_t count_rows(const struct buffer_layout *layout) {
    int64_t rows = layout->most_rows ? layout->most_rows : INT64_MAX;
    if (layout->is_record || !layout->fields.size)
        return (int64_t)ARRAY_COUNT(struct buffer_field, layout->fields);
    EACH_OF (struct buffer_field, field, layout->fields) {
        int64_t room =
                    layout->end - field->offset - (layout->is_typed ? 1 : layout_field_size(field)),
                fitting = room < 0            ? 0
                          : field->stride > 0 ? room / field->stride + 1
                                              : INT64_MAX;
        rows = fitting < rows ? fitting : rows;
        if (layout->is_typed)
            break;
    }
    return rows == INT64_MAX ? 1 : rows;
}

static bool read_excerpt(struct workspace *workspace, const struct buffer_layout *layout,
                         struct page page, struct excerpt *excerpt) {
    int64_t end = 0, first = layout->is_record ? 0 : page.first,
            last = layout->is_record ? 0 : page.first + page.count - 1;
    struct bindings bindings;
    excerpt->start = layout->end;
    EACH_OF (struct buffer_field, field, layout->fields) {
        int64_t from = field->offset + first * field->stride,
                to = field->offset + last * field->stride + layout_field_size(field);
        excerpt->start = from < excerpt->start ? from : excerpt->start;
        end = to > end ? to : end;
    }
    end = end < layout->end ? end : layout->end;
    if (!page.count || end <= excerpt->start)
        return true;
    if (layout->memory) {
        bytes_append(&excerpt->data, layout->memory->data + excerpt->start,
                     (size_t)(end - excerpt->start));
        return !excerpt->data.failed;
    }
    bindings_enter(&bindings);
    gl.BindBuffer(GL_COPY_READ_BUFFER, layout->buffer);
    bool was_read = buffer_read(GL_COPY_READ_BUFFER, excerpt->start, (size_t)(end - excerpt->start),
                                &excerpt->data);
    bindings_leave(&bindings);
    return was_read ||
           query_fail(workspace, "the program has that buffer mapped there; try another draw.");
}

static json_t *describe_row(const struct buffer_layout *layout, int64_t row,
                            const struct excerpt *excerpt) {
    const struct buffer_field *fields = ARRAY_OF(struct buffer_field, layout->fields);
    if (layout->is_record)
        return json_pack("{s:I,s:I,s:o,s:s,s:[o]}", "row", (json_int_t)row, "offset",
                         (json_int_t)fields[row].offset, "name", describe_text(fields[row].name),
                         "type", fields[row].type, "values",
                         describe_field(fields[row], 0, excerpt));
    json_t *values = json_array();
    EACH_OF (struct buffer_field, field, layout->fields) {
        json_array_append_new(values, describe_field(*field, row, excerpt));
    }
    return json_pack("{s:I,s:I,s:o}", "row", (json_int_t)layout->row_base + row, "offset",
                     fields->offset + (json_int_t)row * fields->stride, "values", values);
}

bool layout_add_table(struct workspace *workspace, const struct buffer_layout *layout,
                      json_t *answer) {
    int64_t rows = count_rows(layout);
    int width = layout->is_record ? 1 : (int)ARRAY_COUNT(struct buffer_field, layout->fields);
    struct excerpt excerpt = {0};
    struct page page;
    bool is_fine = table_page(workspace, rows, 4 * width, &page, answer) &&
                   read_excerpt(workspace, layout, page, &excerpt);
    json_t *columns = json_array(), *list = json_array(), *notes = json_array();
    if (layout->is_record)
        json_array_append_new(
            columns, json_pack("{s:s,s:s,s:i}", "name", "value", "type", "", "components", 4));
    for (int i = 0; !layout->is_record && i < width; i++)
        json_array_append_new(columns,
                              describe_column(&ARRAY_OF(struct buffer_field, layout->fields)[i]));
    for (int64_t i = 0; is_fine && i < page.count; i++)
        json_array_append_new(list, describe_row(layout, page.first + i, &excerpt));
    if (layout->is_cut)
        json_array_append_new(
            notes,
            json_sprintf("Only %d of the block's values are listed. Type a layout to see the rest.",
                         LAYOUT_MAX_FIELDS));
    json_object_update_new(answer,
                           json_pack("{s:o,s:b,s:I,s:o,s:o,s:o,s:o}", "layout",
                                     layout_describe(layout), "is_record", layout->is_record,
                                     "row_count", (json_int_t)rows, "columns", columns, "rows",
                                     list, "notes", notes, "notices", query_notices(workspace)));
    bytes_finish(&excerpt.data);
    return is_fine;
}

bool layout_add_typed_table(struct workspace *workspace, struct buffer_layout layout,
                            const char *text, json_t *answer) {
    int64_t held = layout.end, offset = query_number(workspace, "offset", 0),
            size = query_number(workspace, "size", held);
    layout.kind = text ? "typed" : "bytes";
    layout.is_typed = true;
    layout.end = size < held - offset ? offset + size : held;
    if (offset > held)
        return query_fail(workspace, "the %s has %lld bytes, so offset %lld is past its end.",
                          layout.memory ? "data" : "buffer", (long long)held, (long long)offset);
    bool is_fine = layout_parse(workspace, text ? text : PLAIN_LAYOUT, offset,
                                query_number(workspace, "stride", 0), &layout) &&
                   layout_add_table(workspace, &layout, answer);
    bytes_finish(&layout.fields);
    return is_fine;
}
