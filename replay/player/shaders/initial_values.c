/* An initializer can call any built-in function, so the driver works it out, in a compute shader
 * that stores each component. */
#include "replay/player/shaders/initial_values.h"
#include "core/gl/program_interface.h"
#include "replay/glsl/link.h"
#include "replay/glsl/syntax.h"

/* Each is followed by the uniform's name, padded to keep the next one aligned. */
struct initial_value {
    GLuint words[16];
    GLenum type;
    uint32_t size; /* up to the next */
};

struct gathering {
    struct repair *repair;
    int stage;
    struct bytes *text;
    size_t words;
};

static void add_uniform(const struct program_resource *uniform, void *data) {
    struct gathering *gathering = data;
    const struct uniform_type *type = uniform_type_find(uniform->type);
    if (!type || !repair_was_initialized(gathering->repair, gathering->stage, uniform->name))
        return;
    struct type shape = type_named(type->glsl);
    for (int i = 0; shape.rows && i < type->components; i++) {
        text_append(gathering->text, "jgfx_words[%zu] = %s(%s", gathering->words++,
                    type->base == VALUE_FLOAT ? "floatBitsToUint" : "uint", uniform->name);
        if (shape.columns > 1)
            text_append(gathering->text, "[%d]", i / shape.rows);
        if (shape.rows > 1)
            text_append(gathering->text, "[%d]", i % shape.rows);
        text_append(gathering->text, ");\n");
    }
    size_t length = strlen(uniform->name), size = sizeof(struct initial_value) + (length | 3) + 1;
    struct initial_value *value = bytes_extend(&gathering->repair->initial_values, size);
    if (value) {
        *value = (struct initial_value){.type = uniform->type, .size = (uint32_t)size};
        memcpy(value + 1, uniform->name, length + 1);
    }
}

static bool link_repair(void *data, const struct repair *repair) {
    return link_text(*(GLuint *)data, &repair->fixed);
}

/* The constants come from a shader that needed repairs, and may need their own. */
static bool link_leniently(GLuint program, const struct program_text *text) {
    struct repair_host host = link_host(link_repair, &program);
    struct repair repair = {0};
    bool links = link_text(program, text) ||
                 (repair_search(&repair, text, &host) && link_text(program, &repair.fixed));
    repair_finish(&repair);
    return links;
}

static void copy_words(struct bytes *values, size_t at, const GLuint *words) {
    for (struct initial_value *value; at < values->size; at += value->size) {
        value = (struct initial_value *)(values->data + at);
        size_t count = (size_t)uniform_type_find(value->type)->components;
        memcpy(value->words, words, count * sizeof *words);
        words += count;
    }
}

static bool compute(const struct program_text *text, size_t words, struct bytes *values,
                    size_t first) {
    const GLenum target = GL_SHADER_STORAGE_BUFFER;
    GLsizeiptr size = (GLsizeiptr)(words * sizeof(GLuint));
    GLuint program = gl.CreateProgram(), buffer;
    const GLuint *result = NULL;
    gl.GenBuffers(1, &buffer);
    if (link_leniently(program, text)) {
        gl.BindBufferBase(target, 0, buffer);
        gl.BufferData(target, size, NULL, GL_STREAM_READ);
        gl.UseProgram(program);
        gl.DispatchCompute(1, 1, 1);
        gl.UseProgram(0);
        gl.MemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
        result = gl.MapBufferRange(target, 0, size, GL_MAP_READ_BIT);
    }
    if (result)
        copy_words(values, first, result);
    gl.DeleteBuffers(1, &buffer);
    gl.DeleteProgram(program);
    return result;
}

static void work_out_stage(struct player *player, GLuint program, struct repair *repair,
                           int stage) {
    struct program_text text = {{{.stage = GL_COMPUTE_SHADER}}, 1};
    struct gathering gathering = {repair, stage, &text.stages[0].text, 0};
    struct bytes *values = &repair->initial_values;
    size_t first = values->size;
    text_append(gathering.text,
                "#version 310 es\nlayout(local_size_x = 1) in;\n"
                "layout(std430, binding = 0) buffer jgfx_block { uint jgfx_words[]; };\n"
                "%svoid main() {\n",
                text_of(&repair->constants[stage]));
    program_visit_uniforms(program, add_uniform, &gathering);
    text_append(gathering.text, "}\n");
    if (values->size > first && !values->failed) {
        values->failed =
            !player_enter_spare(player, NULL) || !compute(&text, gathering.words, values, first);
        player_leave_spare(player);
    }
    program_text_finish(&text);
}

void initial_values_work_out(struct player *player, GLuint program, struct repair *repair) {
    for (int stage = 0; stage < repair->fixed.count && player->context; stage++) {
        if (repair->initialized[stage].count)
            work_out_stage(player, program, repair, stage);
    }
}

bool initial_values_set(const struct player *player, GLuint program, const struct repair *repair) {
    const struct bytes *values = &repair->initial_values;
    size_t at = 0;
    for (struct initial_value *value; at < values->size && !values->failed; at += value->size) {
        value = (struct initial_value *)(values->data + at);
        const struct call_info *setter = &call_table[uniform_type_find(value->type)->setter];
        GLint location = gl.GetUniformLocation(program, (const char *)(value + 1));
        struct call call = {.info = setter, .args = {{.u = program}, {.i = location}, {.i = 1}}};
        call.args[setter->arg_count - 1].p = value->words;
        setter->invoke(player->host->lookup(setter->name), &call);
    }
    return !values->failed;
}
