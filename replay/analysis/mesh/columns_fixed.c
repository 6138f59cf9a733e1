/* The columns of the compatibility profile: its built-in inputs, and what its fixed stage or an ARB
 * program makes of them. */
#include "core/base/text.h"
#include "core/gl/fixed_arrays.h"
#include "replay/analysis/mesh/mesh.h"
#include "replay/redraw/fixed_stages.h"
#include <stdio.h>

static struct mesh_column column_of(const char *name, int components, const char *expression) {
    struct mesh_column column = {.base = VALUE_FLOAT,
                                 .components = components,
                                 .expression = expression,
                                 .location = -1,
                                 .held = -1};
    snprintf(column.name, sizeof column.name, "%s", name);
    snprintf(column.type, sizeof column.type, components > 1 ? "vec%c" : "float", '0' + components);
    return column;
}

static void add_arb_attributes(struct mesh *mesh) {
    struct bytes text = {0};
    arb_program_read(GL_VERTEX_PROGRAM_ARB, &text);
    for (int i = 0, count = vertex_attribute_count(); i < count; i++) {
        char name[32];
        snprintf(name, sizeof name, "vertex.attrib[%d]", i);
        struct mesh_column column = column_of(name, 4, NULL);
        column.location = i;
        if (strstr(text_of(&text), name))
            mesh_add_input(mesh, column);
    }
    bytes_finish(&text);
}

void mesh_list_fixed_inputs(struct mesh *mesh) {
    uint64_t read = fixed_inputs_read(mesh->action);
    for (size_t i = 0; i < FIXED_INPUT_COUNT; i++) {
        const struct fixed_input *input = &fixed_inputs[i];
        struct mesh_column column =
            column_of(input->name, input->components, fixed_array_name(input->array));
        column.location = (int)input->array;
        if (read >> input->array & 1)
            mesh_add_input(mesh, column);
    }
    if (mesh->action->vertex_stage == STAGE_ARB_PROGRAM)
        add_arb_attributes(mesh);
}

static void add_output(struct mesh *mesh, struct mesh_column column, enum means means) {
    column.means = means;
    bytes_append(&mesh->columns, &column, sizeof column);
}

void mesh_list_fixed_outputs(struct mesh *mesh) {
    bool is_fixed = mesh->action->vertex_stage == STAGE_FIXED,
         is_lit = is_fixed && gl.IsEnabled(GL_LIGHTING), has_coordinate, has_color = is_lit;
    struct bytes text = {0};
    if (is_fixed) {
        has_coordinate = fixed_inputs_read(mesh->action) >> ARRAY_TEXCOORD0 & 1 ||
                         fixed_generates_coordinates(0);
    } else {
        arb_program_read(GL_VERTEX_PROGRAM_ARB, &text);
        has_color = strstr(text_of(&text), "result.color");
        has_coordinate = arb_program_units(&text, "result.texcoord") & 1;
    }
    add_output(mesh, column_of("gl_Position", 4, "ftransform()"),
               fixed_stages_transform(mesh->action) ? BY_RELAY : BY_FEEDBACK_POSITION);
    if (is_fixed)
        add_output(mesh, column_of("eye position", 4, "gl_ModelViewMatrix * gl_Vertex"), BY_RELAY);
    if (is_lit)
        add_output(mesh, column_of("eye normal", 3, fixed_eye_normal()), BY_RELAY);
    if (has_color)
        add_output(mesh, column_of(is_lit ? "lit color" : "final color", 4, NULL),
                   BY_FEEDBACK_COLOR);
    if (has_coordinate)
        add_output(mesh, column_of("final texture coordinate 0", 4, NULL), BY_FEEDBACK_COORDINATE);
    if (is_lit && gl_integer(GL_LIGHT_MODEL_TWO_SIDE))
        mesh_note(mesh, "Lighting is two-sided, and the lit color is that of front faces.");
    bytes_finish(&text);
}
