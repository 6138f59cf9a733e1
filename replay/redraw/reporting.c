#include "replay/redraw/reporting.h"
#include "core/gl/program_interface.h"
#include "replay/glsl/link.h"
#include "replay/redraw/respell.h"

struct writing {
    const struct program_traits *traits;
    const struct reporting *reporting;
    struct reporting_text *text;
    int version;
};

/* Appends the output at the location, and gives its type, or NULL if there is none. */
static const struct uniform_type *find_output(const struct writing *writing, struct bytes *output) {
    static const GLenum wanted[] = {GL_LOCATION, GL_ARRAY_SIZE, GL_TYPE};
    GLuint program = program_for_stage(GL_FRAGMENT_SHADER);
    GLint count = 0, location = writing->reporting->output;
    gl.GetProgramInterfaceiv(program, GL_PROGRAM_OUTPUT, GL_ACTIVE_RESOURCES, &count);
    for (GLuint i = 0; i < (GLuint)count; i++) {
        GLint values[COUNT_OF(wanted)] = {-1}, source = 0;
        char name[PROGRAM_NAME_MAX] = "";
        gl.GetProgramResourceiv(program, GL_PROGRAM_OUTPUT, i, COUNT_OF(wanted), wanted,
                                COUNT_OF(wanted), NULL, values);
        gl.GetProgramResourceiv(program, GL_PROGRAM_OUTPUT, i, 1, &(GLenum){GL_LOCATION_INDEX_EXT},
                                1, NULL, &source);
        if (values[0] < 0 || location < values[0] || location - values[0] >= values[1] ||
            source > 0)
            continue;
        gl.GetProgramResourceName(program, GL_PROGRAM_OUTPUT, i, sizeof name, NULL, name);
        char *subscript = strchr(name, '[');
        if (subscript)
            *subscript = '\0';
        struct bytes renamed = {0};
        repair_rename(&writing->text->repair, name, &renamed);
        text_append(output, "%s", text_of(&renamed));
        bytes_finish(&renamed);
        if (subscript)
            text_append(output, "[%d]", location - values[0]);
        return uniform_type_find((GLenum)values[2]);
    }
    return NULL;
}

static void write_output(const struct writing *writing, const struct source *source,
                         struct bytes *code) {
    static const char *const paddings[] = {"", ", 0, 0, 1", ", 0, 1", ", 1", ""};
    struct bytes output = {0};
    const struct uniform_type *type = uniform_type_find(GL_FLOAT_VEC4);
    if (source->version != 100)
        type = find_output(writing, &output);
    else if (source_find(source, "gl_FragData"))
        text_append(&output, RESPELLED_OUTPUT "[%d]", writing->reporting->output);
    else if (source_find(source, "gl_FragColor"))
        text_append(&output, RESPELLED_OUTPUT "[0]");
    if (!type || !output.size) {
        text_append(code, "uvec4 jgfx_output() { return uvec4(0); }\n");
    } else {
        bool is_float = type->base == VALUE_FLOAT;
        const char *vector = is_float ? "vec4" : type->base == VALUE_INT ? "ivec4" : "uvec4";
        text_append(code,
                    "uvec4 jgfx_output() { %s jgfx_wide = %s(%s%s); return %s(jgfx_wide); }\n",
                    vector, vector, text_of(&output), paddings[type->components],
                    is_float ? "floatBitsToUint" : "uvec4");
        writing->text->output_type = type->base;
    }
    bytes_finish(&output);
}

static bool tells_instance(const struct writing *writing) {
    return writing->reporting->tells_instance && !writing->traits->has_middle_stages;
}

static void write_fragment_stage(const struct writing *writing, const struct source *source,
                                 struct bytes *code) {
    const struct reporting *reporting = writing->reporting;
    bool is_latest = writing->version >= 320;
    respell(source, &writing->text->repair,
            &(struct respelling){writing->version, "void jgfx_report(bool is_discarded);",
                                 "jgfx_main", "{ jgfx_report(true); discard; }"},
            code);
    text_append(code,
                "precision highp float;\nprecision highp int;\n%s%s"
                "layout(std430, binding = %u) coherent buffer jgfx_block { uint jgfx_words[]; };\n"
                "uniform ivec4 jgfx_ask[2];\n",
                reporting->tests_early ? "layout(early_fragment_tests) in;\n" : "",
                tells_instance(writing) ? "flat in int jgfx_instance_id;\n" : "",
                reporting->binding);
    write_output(writing, source, code);
    const char *const functions[][2] = {
        {"float jgfx_depth", writing->traits->writes_depth ? "gl_FragDepth" : "gl_FragCoord.z"},
        {"bool jgfx_is_front",
         reporting->outlines ? "jgfx_is_ccw == (jgfx_ask[0].z >> 3 & 1)" : "gl_FrontFacing"},
        {"int jgfx_instance", tells_instance(writing) ? "jgfx_instance_id" : "-1"},
        {"int jgfx_primitive",
         is_latest && writing->traits->numbers_primitives ? "gl_PrimitiveID" : "-1"},
        {"int jgfx_layer", is_latest && reporting->tells_layer ? "gl_Layer" : "-1"},
        {"int jgfx_samples", is_latest ? "gl_SampleMaskIn[0]" : "-1"},
        {"int jgfx_sample_mask", source_find(source, "gl_SampleMask") ? "gl_SampleMask[0]" : "-1"},
    };
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        text_append(code, "%s() { return %s; }\n", functions[i][0], functions[i][1]);
    text_append(code, "%s\nvoid main() { jgfx_main(); jgfx_report(false); }\n", reporting->code);
}

static void write_stage(const struct writing *writing, const struct source *source,
                        struct bytes *code) {
    if (source->stage == GL_FRAGMENT_SHADER) {
        write_fragment_stage(writing, source, code);
        return;
    }
    bool passes_instance = source->stage == GL_VERTEX_SHADER && tells_instance(writing);
    respell(source, &writing->text->repair,
            &(struct respelling){writing->version, "", passes_instance ? "jgfx_main" : NULL, NULL},
            code);
    if (passes_instance)
        text_append(code, "flat out highp int jgfx_instance_id;\n"
                          "void main() { jgfx_instance_id = gl_InstanceID; jgfx_main(); }\n");
}

bool reporting_write(const struct program_text *original, const struct program_traits *traits,
                     const struct reporting *reporting, struct reporting_text *text) {
    struct repair_host host = link_host(NULL, NULL);
    struct writing writing = {traits, reporting, text, host.version};
    struct source sources[REPAIR_MAX_STAGES] = {0};
    bool is_written = true;
    for (int i = 0; i < original->count && is_written; i++) {
        struct syntax syntax = {0};
        sources[i] = (struct source){original->stages[i].stage, .text = original->stages[i].text};
        is_written = source_read(&sources[i], host.extensions) && syntax_read(&syntax, &sources[i]);
        respell_find_names(&syntax, &text->repair);
        syntax_finish(&syntax);
    }
    for (int i = 0; i < original->count; i++) {
        struct stage_text *stage = &text->repair.fixed.stages[text->repair.fixed.count++];
        stage->stage = sources[i].stage;
        if (is_written)
            write_stage(&writing, &sources[i], &stage->text);
        is_written &= !stage->text.failed;
        source_forget(&sources[i]);
    }
    gl_take_error();
    return is_written;
}

static const char outlining_stage[] =
    "#version 320 es\n"
    "layout(triangles) in;\n"
    "layout(line_strip, max_vertices = 4) out;\n"
    "flat out int jgfx_is_ccw;\n"
    "void main() {\n"
    "    float area = determinant(mat3(gl_in[0].gl_Position.xyw, gl_in[1].gl_Position.xyw,\n"
    "                                  gl_in[2].gl_Position.xyw));\n"
    "    for (int i = 0; i < 4; i++) {\n"
    "        gl_Position = gl_in[i % 3].gl_Position;\n"
    "        jgfx_is_ccw = int(area > 0.0);\n"
    "        EmitVertex();\n"
    "    }\n"
    "}\n";
static const char outlined_stage[] =
    "#version 320 es\nflat in highp int jgfx_is_ccw;\nvoid main() {}\n";

static struct stage_text stage_of(GLenum stage, const char *text) {
    return (struct stage_text){stage, {.data = (uint8_t *)text, .size = strlen(text)}};
}

bool reporting_write_outlines(const struct program_text *original,
                              const struct program_traits *traits,
                              const struct reporting *reporting, struct reporting_text *text) {
    struct program_text outlined = {0}; /* borrows its texts */
    struct reporting without_output = *reporting;
    for (int i = 0; i < original->count && outlined.count < REPAIR_MAX_STAGES - 2; i++) {
        if (original->stages[i].stage != GL_FRAGMENT_SHADER)
            outlined.stages[outlined.count++] = original->stages[i];
    }
    outlined.stages[outlined.count++] = stage_of(GL_GEOMETRY_SHADER, outlining_stage);
    outlined.stages[outlined.count++] = stage_of(GL_FRAGMENT_SHADER, outlined_stage);
    without_output.output = -1;
    return reporting_write(&outlined,
                           &(struct program_traits){.has_middle_stages = traits->has_middle_stages},
                           &without_output, text);
}
