/* Lists what the vertex shader takes, which GL tells, and what it gives, which its text does. */
#include "core/gl/program_interface.h"
#include "replay/analysis/mesh/mesh.h"
#include "replay/player/names.h"
#include "replay/query/describe.h"
#include "replay/query/programs.h"
#include "replay/redraw/fixed_stages.h"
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

void mesh_add_input(struct mesh *mesh, struct mesh_column column) {
    const struct call *call = mesh->action->call;
    const struct vertex_attribute *format = &column.stream.format;
    if (call->info->id == CALL_glBeginEnd)
        column.is_in_block = draw_inputs_given(call) >> column.location & 1;
    else
        column.stream = vertex_stream_get((GLuint)column.location);
    column.held = format->is_enabled && format->buffer ? buffer_size(format->buffer) : -1;
    bytes_append(&mesh->columns, &column, sizeof column);
}

static void add_input(const struct program_resource *input, void *data) {
    struct mesh *mesh = data;
    const struct uniform_type *type = uniform_type_find_even_wide(input->type);
    int columns =
        type && (!type->is_wide || type->base == VALUE_DOUBLE) ? uniform_type_columns(type) : 0;
    for (int i = 0; i < columns; i++) {
        struct mesh_column column = {.base = type->base == VALUE_DOUBLE ? VALUE_FLOAT : type->base,
                                     .is_double = type->base == VALUE_DOUBLE,
                                     .components = type->components / columns,
                                     .location = input->slot + i};
        snprintf(column.name, sizeof column.name, columns > 1 ? "%.200s[%d]" : "%.200s",
                 input->name, i);
        if ((columns > 1 || column.is_double) && column.components > 1)
            snprintf(column.type, sizeof column.type, "vec%c", '0' + column.components);
        else
            snprintf(column.type, sizeof column.type, "%s",
                     column.is_double ? "float" : type->glsl);
        mesh_add_input(mesh, column);
    }
    if (type && type->base == VALUE_DOUBLE)
        mesh_note(mesh, "%.200s has doubles, which are shown rounded to floats.", input->name);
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
    } else if (!type.dimensions && type.base >= TYPE_INT && type.base <= TYPE_FLOAT &&
               strlen(name) < MESH_MAX_NAME) {
        struct mesh_column column = {.base = type.base == TYPE_FLOAT ? VALUE_FLOAT
                                             : type.base == TYPE_INT ? VALUE_INT
                                                                     : VALUE_UINT,
                                     .components = type.rows * type.columns,
                                     .means = BY_SHADER,
                                     .location = -1,
                                     .held = -1};
        type_spell(&text, type);
        snprintf(column.name, sizeof column.name, "%s", name);
        snprintf(column.type, sizeof column.type, "%.*s",
                 type.rows == type.columns && type.rows > 1 ? 4 : 7, text_of(&text));
        bytes_append(&mesh->columns, &column, sizeof column);
    } else {
        mesh_note(mesh, "The output %.200s is left out: %s.", name,
                  type.base > TYPE_FLOAT ? "it has doubles" : "jgfx cannot tell its size");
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

static void add_built_in_outputs(struct mesh *mesh, const struct source *source, int *budget) {
    static const char *const outputs[][2] = {
        {"gl_PointSize", "float"},         {"gl_FrontColor", "vec4"},
        {"gl_BackColor", "vec4"},          {"gl_FrontSecondaryColor", "vec4"},
        {"gl_BackSecondaryColor", "vec4"}, {"gl_FogFragCoord", "float"}};
    unsigned coordinates = 0;
    if (mesh_is_final(mesh) || source_find(source, "gl_Position"))
        add_output(mesh, "gl_Position", type_named("vec4"), budget);
    for (size_t i = 0; i < COUNT_OF(outputs); i++) {
        if (source_find(source, outputs[i][0]))
            add_output(mesh, outputs[i][0], type_named(outputs[i][1]), budget);
    }
    for (const struct token *at = source->code; at->kind != TOKEN_END; at++) {
        if (token_is(at, "gl_TexCoord") && token_is(at + 1, "[") && !token_is(at - 1, "vec4") &&
            token_is_among(at + 2, "0 1 2 3 4 5 6 7"))
            coordinates |= 1u << (at[2].text[0] - '0');
    }
    for (int i = 0; coordinates >> i; i++) {
        char name[32];
        snprintf(name, sizeof name, "gl_TexCoord[%d]", i);
        if (coordinates >> i & 1)
            add_output(mesh, name, type_named("vec4"), budget);
    }
}

static void add_outputs(struct mesh *mesh, const struct source *source,
                        const struct syntax *syntax) {
    int budget = MAX_COLUMNS;
    add_built_in_outputs(mesh, source, &budget);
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

static void list_inputs(struct mesh *mesh) {
    if (profile_has_fixed_function(mesh->action->rules.profile))
        mesh_list_fixed_inputs(mesh);
    size_t first = ARRAY_COUNT(struct mesh_column, mesh->columns);
    if (mesh->action->vertex_stage == STAGE_SHADER)
        program_visit_attributes(program_for_stage(GL_VERTEX_SHADER), add_input, mesh);
    if (mesh->columns.size)
        qsort(ARRAY_OF(struct mesh_column, mesh->columns) + first,
              ARRAY_COUNT(struct mesh_column, mesh->columns) - first, sizeof(struct mesh_column),
              compare_locations);
}

void mesh_list_columns(struct mesh *mesh) {
    struct shaders *shaders = mesh->action->shaders;
    const struct shader_traits *traits = &shaders->traits;
    GLenum stage = !mesh->is_generated          ? GL_VERTEX_SHADER
                   : traits->has_geometry_stage ? GL_GEOMETRY_SHADER
                                                : GL_TESS_EVALUATION_SHADER;
    int index = shaders_stage(shaders, stage);
    if (!mesh->is_generated)
        list_inputs(mesh);
    if (!mesh_is_final(mesh))
        mesh_note(mesh,
                  "These are the vertex shader's outputs. What %s of them, which is what gets "
                  "drawn, is on the side \"generated\".",
                  !traits->has_geometry_stage ? "tessellation makes"
                  : !traits->has_tessellation ? "the geometry shader makes"
                                              : "tessellation and the geometry shader make");
    if (traits->has_views)
        mesh_note(mesh, "The draw has several views, and these are the outputs for the first.");
    if (mesh->action->vertex_stage != STAGE_SHADER && !mesh->is_generated) {
        mesh_list_fixed_outputs(mesh);
    } else if (index >= 0 && shaders_parse(shaders)) {
        index = shaders_main(shaders, stage);
        add_outputs(mesh, &shaders->sources[index], &shaders->syntaxes[index]);
    } else {
        mesh_note(mesh, "The outputs are left out: %s.", shaders_why_unread(shaders));
    }
}

json_t *mesh_describe_column(const struct mesh *mesh, const struct mesh_column *column) {
    const struct vertex_attribute *format = &column->stream.format;
    json_t *described = json_pack("{s:o,s:s,s:i,s:s}", "name", programs_describe_name(column->name),
                                  "type", column->type, "components", column->components, "side",
                                  mesh->is_generated     ? "generated"
                                  : column->location < 0 ? "after"
                                                         : "before");
    if (column->location < 0)
        return described;
    json_object_update_new(
        described, json_pack("{s:o,s:s}", "location",
                             describe_count(column->expression ? -1 : column->location), "source",
                             column->is_in_block   ? "block"
                             : !format->is_enabled ? "constant"
                             : format->buffer      ? "buffer"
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
