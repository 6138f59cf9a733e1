/* Lists what the vertex shader takes, which GL tells, and what it gives, which its text does. */
#include "core/gl/program_interface.h"
#include "replay/analysis/mesh/mesh.h"
#include "replay/player/names.h"
#include "replay/query/describe.h"
#include "replay/query/programs.h"
#include <stdarg.h>

/* Twice the components that any driver lets a shader give. */
#define MAX_COLUMNS 256

void mesh_note(struct mesh *mesh, const char *format, ...) {
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    json_array_append_new(json_object_get(mesh->answer, "notes"), describe_text(text));
}

static void add_input(const struct program_resource *input, void *data) {
    struct mesh *mesh = data;
    const struct uniform_type *type = uniform_type_find(input->type);
    int columns = type ? uniform_type_columns(type) : 0;
    for (int i = 0; i < columns; i++) {
        struct mesh_column column = {.base = type->base,
                                     .components = type->components / columns,
                                     .location = input->slot + i,
                                     .stream = vertex_stream_get((GLuint)(input->slot + i))};
        const struct vertex_attribute *format = &column.stream.format;
        column.held = format->is_enabled && format->buffer ? buffer_size(format->buffer) : -1;
        if (columns > 1) {
            snprintf(column.name, sizeof column.name, "%.200s[%d]", input->name, i);
            snprintf(column.type, sizeof column.type, "vec%c", '0' + column.components);
        } else {
            snprintf(column.name, sizeof column.name, "%.200s", input->name);
            snprintf(column.type, sizeof column.type, "%s", type->glsl);
        }
        bytes_append(&mesh->columns, &column, sizeof column);
    }
}

static int compare_locations(const void *a, const void *b) {
    return ((const struct mesh_column *)a)->location - ((const struct mesh_column *)b)->location;
}

static void add_members(struct mesh *mesh, const char *owner, const struct symbol *structure,
                        int *budget);

/* Arrays and structs come apart, into the names that transform feedback knows. `budget` bounds the
 * work, whatever the text declares. */
static void add_output(struct mesh *mesh, const char *name, struct type type, int *budget) {
    struct bytes text = {0};
    if (--*budget < 0)
        return;
    if (type.dimensions == 1 && type.length > 0) {
        type.dimensions = 0;
        for (int i = 0; i < type.length && *budget >= 0; i++) {
            text.size = 0;
            text_append(&text, "%s[%d]", name, i);
            add_output(mesh, text_of(&text), type, budget);
        }
    } else if (!type.dimensions && type.structure) {
        add_members(mesh, name, type.structure, budget);
    } else if (!type.dimensions && type.base >= TYPE_INT && strlen(name) < MESH_MAX_NAME) {
        struct mesh_column column = {.base = type.base == TYPE_FLOAT ? VALUE_FLOAT
                                             : type.base == TYPE_INT ? VALUE_INT
                                                                     : VALUE_UINT,
                                     .components = type.rows * type.columns,
                                     .location = -1,
                                     .held = -1};
        type_spell(&text, type);
        snprintf(column.name, sizeof column.name, "%s", name);
        snprintf(column.type, sizeof column.type, "%.*s",
                 type.rows == type.columns && type.rows > 1 ? 4 : 7, text_of(&text));
        bytes_append(&mesh->columns, &column, sizeof column);
    } else {
        mesh_note(mesh, "The output %.200s is left out: jgfx cannot tell its size.", name);
    }
    bytes_finish(&text);
}

static void add_members(struct mesh *mesh, const char *owner, const struct symbol *structure,
                        int *budget) {
    struct bytes name = {0};
    for (const struct symbol *member = structure->children; member && *budget >= 0;
         member = member->next) {
        name.size = 0;
        text_append(&name, "%s%s%s", owner, *owner ? "." : "", member->name->text);
        add_output(mesh, text_of(&name), member->type, budget);
    }
    bytes_finish(&name);
}

/* A block's members come between it and its instance. */
static bool has_instance(const struct symbol *block, const struct syntax *syntax) {
    const struct symbol *next = block + 1, *end = syntax->symbols + syntax->symbol_count;
    while (next < end && next->kind == SYMBOL_MEMBER)
        next++;
    return next < end && next->type.structure == block;
}

static bool is_mentioned(const struct symbol *symbol) {
    for (const struct token *at = symbol->name + 1; at->kind != TOKEN_END; at++) {
        if (token_is(at, symbol->name->text))
            return true;
    }
    return false;
}

static void add_outputs(struct mesh *mesh, const struct source *source,
                        const struct syntax *syntax) {
    int budget = MAX_COLUMNS;
    add_output(mesh, "gl_Position", type_named("vec4"), &budget);
    if (source_find(source, "gl_PointSize"))
        add_output(mesh, "gl_PointSize", type_named("float"), &budget);
    EACH_SYMBOL (symbol, *syntax) {
        const struct symbol *block =
            symbol->type.structure && symbol->type.structure->kind == SYMBOL_BLOCK
                ? symbol->type.structure
                : NULL;
        if (budget < 0 || !word_is_among(symbol->declaration.storage, "out varying") ||
            (block && token_is(block->name, "gl_PerVertex")))
            continue;
        if (symbol->kind == SYMBOL_GLOBAL && symbol->name->kind == TOKEN_WORD &&
            !is_mentioned(symbol)) {
            mesh_note(mesh, "%.200s is left out: the shader never writes it.", symbol->name->text);
            budget--;
            continue;
        }
        /* Feedback calls a block by its own name, and not by its instance's. */
        if (symbol->kind == SYMBOL_GLOBAL)
            add_output(mesh, (block ? block : symbol)->name->text, symbol->type, &budget);
        else if (symbol->kind == SYMBOL_BLOCK && !has_instance(symbol, syntax))
            add_members(mesh, "", symbol, &budget);
    }
    if (budget < 0)
        mesh_note(mesh, "The outputs after the first %d are left out.", MAX_COLUMNS);
}

void mesh_list_columns(struct mesh *mesh) {
    struct shaders *shaders = mesh->action->shaders;
    const struct shader_traits *traits = &shaders->traits;
    int vertex = shaders_stage(shaders, GL_VERTEX_SHADER);
    program_visit_attributes(program_for_stage(GL_VERTEX_SHADER), add_input, mesh);
    if (mesh->columns.size)
        qsort(mesh->columns.data, ARRAY_COUNT(struct mesh_column, mesh->columns),
              sizeof(struct mesh_column), compare_locations);
    if (traits_have_middle_stages(traits))
        mesh_note(mesh,
                  "These are the vertex shader's outputs. What %s of them, which is what gets "
                  "drawn, is not shown.",
                  !traits->has_geometry_stage ? "tessellation makes"
                  : !traits->has_tessellation ? "the geometry shader makes"
                                              : "tessellation and the geometry shader make");
    if (traits->has_views)
        mesh_note(mesh, "The draw has several views, and these are the outputs for the first.");
    if (vertex >= 0 && shaders_parse(shaders))
        add_outputs(mesh, &shaders->sources[vertex], &shaders->syntaxes[vertex]);
    else
        mesh_note(mesh, "The outputs are left out: %s.",
                  vertex >= 0 && shaders->text.stages[vertex].text.size
                      ? "the shaders are too large to read"
                      : "the capture has no source for the program");
}

json_t *mesh_describe_column(const struct mesh *mesh, const struct mesh_column *column) {
    const struct vertex_attribute *format = &column->stream.format;
    json_t *described = json_pack("{s:o,s:s,s:i,s:s}", "name", programs_describe_name(column->name),
                                  "type", column->type, "components", column->components, "side",
                                  column->location < 0 ? "after" : "before");
    if (column->location < 0)
        return described;
    json_object_update_new(described, json_pack("{s:i,s:s}", "location", column->location, "source",
                                                !format->is_enabled ? "constant"
                                                : format->buffer    ? "buffer"
                                                                    : "client"));
    if (format->is_enabled)
        json_object_update_new(
            described,
            json_pack("{s:I,s:i,s:o,s:b,s:I,s:I,s:I}", "buffer",
                      (json_int_t)names_in_capture(mesh->workspace->player, OBJECT_BUFFER,
                                                   format->buffer),
                      "size", format->size, "format", describe_enum(format->type), "normalized",
                      format->is_normalized, "offset", (json_int_t)column->stream.offset, "stride",
                      (json_int_t)column->stream.stride, "divisor",
                      (json_int_t)(GLuint)format->divisor));
    return described;
}
