/* What the instrumenter adds to a fragment shader. */
#include "replay/redraw/writing.h"
#include <stdio.h>

/* A stage can be made of several shaders on the desktop. */
static const struct source *find_word(const struct writing *writing, const char *word) {
    const struct shaders *shaders = writing->action->shaders;
    for (int i = 0; i < shaders->text.count; i++) {
        if (shaders->sources[i].stage == GL_FRAGMENT_SHADER &&
            source_find(&shaders->sources[i], word))
            return &shaders->sources[i];
    }
    return NULL;
}

static bool find_built_in_outputs(struct writing *writing) {
    const char *const words[][3] = {
        {"gl_FragColor", "gl_FragData", RESPELLED_OUTPUT},
        {"gl_SecondaryFragColorEXT", "gl_SecondaryFragDataEXT", RESPELLED_SECOND}};
    for (int i = 0; i < 2; i++) {
        struct output *output = &writing->outputs[i];
        const struct source *of_array = find_word(writing, words[i][1]);
        if (!(output->source = of_array ? of_array : find_word(writing, words[i][0])))
            continue;
        output->type = uniform_type_find(GL_FLOAT_VEC4);
        bool is_kept = writing->dialect.profile == PROFILE_COMPATIBILITY;
        snprintf(output->name, PROGRAM_NAME_MAX, is_kept && !of_array ? "%s" : "%s[%d]",
                 words[i][is_kept ? of_array != NULL : 2],
                 of_array ? writing->instrument->output : 0);
    }
    return writing->outputs[0].type;
}

static void find_declared_outputs(struct writing *writing) {
    static const GLenum wanted[] = {GL_LOCATION, GL_ARRAY_SIZE, GL_TYPE};
    GLuint program = program_for_stage(GL_FRAGMENT_SHADER);
    GLint count = 0, location = writing->instrument->output;
    gl.GetProgramInterfaceiv(program, GL_PROGRAM_OUTPUT, GL_ACTIVE_RESOURCES, &count);
    for (GLuint i = 0; i < (GLuint)count; i++) {
        GLint values[COUNT_OF(wanted)] = {-1}, source = 0;
        gl.GetProgramResourceiv(program, GL_PROGRAM_OUTPUT, i, COUNT_OF(wanted), wanted,
                                COUNT_OF(wanted), NULL, values);
        gl.GetProgramResourceiv(program, GL_PROGRAM_OUTPUT, i, 1, &(GLenum){GL_LOCATION_INDEX_EXT},
                                1, NULL, &source);
        if (values[0] < 0 || location < values[0] || location - values[0] >= values[1])
            continue;
        struct output *output = &writing->outputs[source > 0];
        struct bytes name = {0};
        gl.GetProgramResourceName(program, GL_PROGRAM_OUTPUT, i, sizeof output->name, NULL,
                                  output->name);
        char *subscript = strchr(output->name, '[');
        if (subscript)
            *subscript = '\0';
        output->source = find_word(writing, output->name);
        repair_rename(&writing->action->shaders->renaming, output->name, &name);
        if (subscript)
            text_append(&name, "[%d]", location - values[0]);
        snprintf(output->name, sizeof output->name, "%s", text_of(&name));
        output->type = uniform_type_find((GLenum)values[2]);
        bytes_finish(&name);
    }
    gl_take_error();
}

void writing_find_outputs(struct writing *writing) {
    if (!find_built_in_outputs(writing))
        find_declared_outputs(writing);
}

static void write_outputs(const struct writing *writing, struct bytes *code) {
    static const char *const paddings[] = {"", ", 0, 0, 1", ", 0, 1", ", 1", ""};
    for (int i = 0; i < 2; i++) {
        const struct output *output = &writing->outputs[i];
        enum value_type base = output->type ? output->type->base : VALUE_UINT;
        const char *vector = base == VALUE_FLOAT ? "vec4" : base == VALUE_INT ? "ivec4" : "uvec4";
        text_append(code, "uvec4 jgfx_%soutput() { %s jgfx_v = %s(%s%s); return %s(jgfx_v); }\n",
                    i ? "second_" : "", vector, vector, output->type ? output->name : "0",
                    paddings[output->type ? output->type->components : 0],
                    base == VALUE_FLOAT ? "floatBitsToUint" : "uvec4");
    }
    const struct output *first = writing->outputs;
    text_append(code, "void jgfx_set_output(uvec4 jgfx_v) {\n");
    if (first->type && writing->action->traits.fetches)
        text_append(code, "%s = %s(%s(jgfx_v));\n", first->name, first->type->glsl,
                    first->type->base == VALUE_FLOAT ? "uintBitsToFloat" : "");
    text_append(code, "}\n");
}

void writing_add_fragment_functions(const struct writing *writing, const struct source *source,
                                    struct bytes *code) {
    const struct instrument *instrument = writing->instrument;
    const struct shader_traits *traits = &writing->action->traits;
    bool outlines = instrument->ending == ENDING_OUTLINES,
         is_latest = writing->dialect.version >= 320 && !outlines;
    const char *const functions[][2] = {
        {"float jgfx_depth(float jgfx_z)",
         source && traits->writes_depth ? "gl_FragDepth" : "jgfx_z"},
        {"ivec2 jgfx_pixel(int jgfx_height)",
         source && source_find(source, "origin_upper_left")
             ? "ivec2(gl_FragCoord.x, jgfx_height - 1 - int(gl_FragCoord.y))"
             : "ivec2(gl_FragCoord.xy)"},
        {"bool jgfx_is_front()", outlines ? "jgfx_front != 0" : "gl_FrontFacing"},
        {"int jgfx_instance()",
         writing_passes_ids(writing) && instrument->tells_instance ? "jgfx_ids.x" : "-1"},
        {"int jgfx_primitive()", is_latest && traits->numbers_primitives ? "gl_PrimitiveID" : "-1"},
        {"int jgfx_layer()", traits->has_views                      ? "jgfx_ids.y"
                             : is_latest && instrument->tells_layer ? "gl_Layer"
                                                                    : "-1"},
        {"int jgfx_viewport()", traits->picks_viewport ? "gl_ViewportIndex" : "-1"},
        {"int jgfx_samples()", is_latest ? "gl_SampleMaskIn[0]" : "-1"},
        {"int jgfx_sample_mask()",
         source && source_find(source, "gl_SampleMask") ? "gl_SampleMask[0]" : "-1"},
    };
    text_append(code, "%s%s%s", instrument->tests_early ? "layout(early_fragment_tests) in;\n" : "",
                writing_passes_ids(writing) ? "flat in ivec2 jgfx_ids;\n" : "",
                outlines ? "flat in int jgfx_front;\n" : "");
    write_outputs(writing, code);
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        text_append(code, "%s { return %s; }\n", functions[i][0], functions[i][1]);
}

/* Lines have no face, so the stage tells that of their triangle. */
void writing_add_outlining(const struct writing *writing, struct bytes *code) {
    const struct action *action = writing->action;
    unsigned distances = action->traits.writes_clip_distance ? action->rules.clip_distances : 0;
    bool is_es = writing->dialect.profile == PROFILE_ES;
    text_append(code,
                "#version %s\n%s"
                "layout(triangles) in;\n"
                "layout(line_strip, max_vertices = 4) out;\n"
                "flat out int jgfx_front;\n"
                "void main() {\n"
                "    float area = determinant(mat3(gl_in[0].gl_Position.xyw,\n"
                "        gl_in[1].gl_Position.xyw, gl_in[2].gl_Position.xyw));\n"
                "    for (int i = 0; i < 4; i++) {\n"
                "        gl_Position = gl_in[i %% 3].gl_Position;\n"
                "        jgfx_front = int(area %c 0.0);\n",
                is_es ? "320 es" : "150",
                distances && is_es ? "#extension GL_EXT_clip_cull_distance : enable\n" : "",
                action->rules.front_face == GL_CCW ? '>' : '<');
    for (int i = 0; distances >> i; i++)
        text_append(code, "gl_ClipDistance[%d] = gl_in[i %% 3].gl_ClipDistance[%d];\n", i, i);
    text_append(code, "        EmitVertex();\n    }\n}\n");
}
