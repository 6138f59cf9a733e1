#include "replay/redraw/relay.h"
#include "core/base/text.h"
#include "core/gl/block.h"
#include <stdio.h>

static const char *choose_version(const struct action *action, const struct relayed *values,
                                  int count) {
    bool has_doubles = false;
    if (action->rules.profile == PROFILE_ES)
        return "300 es";
    for (int i = 0; i < count; i++)
        has_doubles |= values[i].is_double;
    if (action->rules.profile == PROFILE_CORE)
        return has_doubles ? "410" : "330";
    return has_doubles ? "410 compatibility" : "330 compatibility";
}

static void declare(struct bytes *text, const struct relayed *value, int number) {
    if (!value->expression)
        text_append(text, "layout(location = %d) in %s%s jgfx_in%d;\n", value->location,
                    value->is_double && *value->type == 'v' ? "d" : "",
                    value->is_double && *value->type != 'v' ? "double" : value->type, number);
    text_append(text, "flat out %s jgfx_out%d;\n", value->type, number);
}

bool relay_link(const struct action *action, const struct relayed *values, int count,
                struct variant *variant, struct error *error) {
    char names[VARIANT_MAX_VARYINGS][24];
    const char *varyings[VARIANT_MAX_VARYINGS], *version = choose_version(action, values, count);
    struct program_text text = {{{.stage = GL_VERTEX_SHADER}, {.stage = GL_FRAGMENT_SHADER}}, 2};
    struct bytes *vertex = &text.stages[0].text;
    text_append(vertex, "#version %s\n", version);
    for (int i = 0; i < count; i++) {
        snprintf(names[i], sizeof names[i], "jgfx_out%d", i);
        varyings[i] = names[i];
        declare(vertex, &values[i], i);
    }
    text_append(vertex, "void main() {\n");
    for (int i = 0; i < count; i++) {
        if (values[i].expression)
            text_append(vertex, "    %s = %s;\n", names[i], values[i].expression);
        else
            text_append(vertex, "    %s = %s(jgfx_in%d);\n", names[i], values[i].type, i);
    }
    text_append(vertex, "    gl_Position = %s;\n    gl_PointSize = 1.0;\n}\n",
                strcmp(values->type, "vec4") == 0 ? "jgfx_out0" : "vec4(0)");
    text_append(&text.stages[1].text, "#version %s\nvoid main() {}\n", version);
    *variant = (struct variant){
        .program =
            variant_link(action, &(struct variant_source){&text, varyings, count, NULL}, error)};
    program_text_finish(&text);
    return variant->program;
}

bool draw_takes_points(const struct call *draw) {
    struct block_reader reader;
    if (draw->info->id != CALL_glBeginEnd)
        return true;
    block_open(&reader, draw);
    return !block_next(&reader) || reader.gives != GIVES_MESH;
}

bool relay_record(const struct action *action, const struct variant *variant, size_t vertex_size,
                  size_t room, struct bytes *recorded) {
    struct call points = *action->call;
    bool takes_points = draw_takes_points(&points);
    if (takes_points)
        points.args[0].u = GL_POINTS;
    return redraw(
        action, &(struct redraw){.variant = variant,
                                 .call = &points,
                                 .vertices = recorded,
                                 .vertex_size = vertex_size,
                                 .vertex_room = room,
                                 .primitive = takes_points ? GL_POINTS : rules_primitive(&points)});
}
