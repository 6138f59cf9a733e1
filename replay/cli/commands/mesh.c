/* jgfx mesh. */
#include "core/base/message.h"
#include "replay/cli/edit_options.h"
#include "replay/cli/commands/print_check.h"
#include "replay/cli/commands/print_table.h"
#include "replay/cli/files/ply.h"
#include <string.h>

static void print_heading(const json_t *answer) {
    show(answer,
         "frame {frame}, draw {draw}: {mode}, vertices: {vertices}, instances: {instances}");
    if (field_text(answer, "index_type"))
        show(answer, ", indices: {index_type}");
    if (field_integer(answer, "base_vertex"))
        show(answer, ", shown with base vertex {base_vertex} added");
    putchar('\n');
}

static void print_column(const json_t *column) {
    const char *source = field_text(column, "source");
    show(column, source ? "  in  {type} {name}: " : "  out {type} {name}");
    if (source && !json_object_get(column, "format")) {
        fputs(strcmp(source, "block") == 0 ? "between glBegin and glEnd" : source, stdout);
    } else if (source) {
        show(column, field_is_true(column, "normalized") ? "{size} x {format} normalized"
                                                         : "{size} x {format}");
        show(column, strcmp(source, "client") == 0 ? ", client array"
                                                   : ", buffer {buffer} from byte {offset}");
        show(column, field_integer(column, "divisor") ? ", stride {stride}, divisor {divisor}"
                                                      : ", stride {stride}");
    }
    putchar('\n');
}

static void print_rows(json_t *answer) {
    static const char *const leading[] = {"instance", "vertex", "index", NULL};
    const json_t *column;
    print_heading(answer);
    FOR_EACH (column, answer, "columns") {
        print_column(column);
    }
    putchar('\n');
    table_print(answer, leading + (field_integer(answer, "instances") <= 1));
    print_check(answer);
}

static void print_shape(json_t *answer) {
    static const char *const kinds[] = {"points", "lines", "triangles"};
    const json_t *view = json_object_get(answer, "view");
    json_int_t corners = field_integer(answer, "corners");
    print_heading(answer);
    print_column(json_object_get(answer, "position"));
    if (json_is_array(json_object_get(answer, "lowest")))
        show(answer, "from {lowest} to {highest}\n");
    show(answer, "vertices with no defined, finite position: {undefined}\n");
    if (json_is_object(view))
        show(view, "vertices outside the view: {outside}\n");
    printf("%s: %lld\n", kinds[corners - 1], (long long)field_integer(answer, "primitives"));
    if (json_is_object(view) && corners == 3) {
        show(view, "with no area: {no_area}\nback-facing: {back_facing}");
        show(answer, field_text(answer, "cull_face")
                         ? " (the front is {front_face}; {cull_face} is culled)\n"
                         : " (the front is {front_face}; culling is off)\n");
    }
    print_check(answer);
    table_print_notes(answer);
}

static void print_written(json_t *answer) {
    static const char *const kinds[] = {"points", "lines", "triangles"};
    show(answer, "Wrote {output}: {written_points} vertices and {written_primitives} ");
    fputs(kinds[field_integer(answer, "corners") - 1], stdout);
    show(json_object_get(answer, "position"), ", placed by {name}\n");
    if (field_integer(answer, "undefined"))
        show(answer, "Left out, with no defined, finite position: {undefined} vertices\n");
    if (field_is(json_object_get(answer, "check"), "verdict", "failed"))
        print_check(answer);
    table_print_notes(answer);
}

static enum exit_code run_mesh(struct workspace *workspace, json_t *request) {
    const char *path = field_text(request, "output");
    bool wants_shape = field_is_true(request, "shape") || field_text(request, "position") || path;
    if (!json_object_get(request, "draw") && !json_object_get(request, "call")) {
        message("choose a draw with --draw; jgfx calls lists them.");
        return EXIT_TROUBLE;
    }
    if (wants_shape && (json_object_get(request, "instance") || json_object_get(request, "first") ||
                        json_object_get(request, "count"))) {
        message("the shape is that of the whole draw; leave out --instance, --first and --count.");
        return EXIT_TROUBLE;
    }
    if (path)
        return command_show(request, ply_write(workspace, request, path), print_written);
    return command_show(request,
                        command_ask(workspace, wants_shape ? "mesh_shape" : "mesh", request),
                        wants_shape ? print_shape : print_rows);
}

const struct command mesh_command = {
    "mesh",
    "Lists a draw's vertices, before and after the vertex shader.",
    "jgfx mesh gl_app-100-102.jgfx --draw 2 --count 6",
    (const struct option_row[]){
        FRAME_OPTION,
        {"--draw", "N", "draw", "the draw, counted from 0"},
        {"--call", "N", "call", "or its call, as jgfx calls numbers them"},
        {"--side", "SIDE", "side",
         "before or after the vertex stage, or generated by the later ones"},
        {"--instance", "N", "instance", "only this instance (default: one after another)"},
        {"--first", "N", "first", "the first row"},
        {"--count", "N", "count", "how many rows (default: 100)"},
        {"--shape", NULL, "shape",
         "in place of rows: bounds, and what faces away or is out of view"},
        {"--position", "NAME", "position",
         "the shape of this input or output (default: gl_Position)"},
        {"--output", "FILE[.ply]", "output", "write the mesh there (default side: before)"},
        EDIT_OPTIONS,
        ON_OPTION,
        JSON_OPTION,
        {0}},
    run_mesh,
};
