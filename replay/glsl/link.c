#include "replay/glsl/link.h"
#include "core/base/hash.h"
#include "core/gl/program_interface.h"
#include <stdio.h>
#include <string.h>

bool link_text(GLuint program, const struct program_text *text) {
    GLuint own[REPAIR_MAX_STAGES], made[REPAIR_MAX_STAGES];
    GLsizei own_count = 0;
    gl.GetAttachedShaders(program, REPAIR_MAX_STAGES, &own_count, own);
    for (GLsizei i = 0; i < own_count; i++)
        gl.DetachShader(program, own[i]);
    for (int i = 0; i < text->count; i++) {
        const struct bytes *source = &text->stages[i].text;
        made[i] = gl.CreateShader(text->stages[i].stage);
        gl.ShaderSource(made[i], 1, &(const char *){source->size ? (char *)source->data : ""},
                        &(GLint){(GLint)source->size});
        gl.CompileShader(made[i]);
        gl.AttachShader(program, made[i]);
    }
    gl.LinkProgram(program);
    bool links = gl_program_parameter(program, GL_LINK_STATUS);
    for (int i = 0; i < text->count; i++) {
        gl.DetachShader(program, made[i]);
        gl.DeleteShader(made[i]);
    }
    for (GLsizei i = 0; i < own_count; i++)
        gl.AttachShader(program, own[i]);
    return links;
}

void link_read_log(GLuint program, char *log, GLsizei size) {
    GLuint shaders[REPAIR_MAX_STAGES];
    GLsizei count = 0;
    gl.GetProgramInfoLog(program, size, NULL, log);
    gl.GetAttachedShaders(program, COUNT_OF(shaders), &count, shaders);
    for (GLsizei i = 0; i < count; i++) {
        if (!gl_shader_parameter(shaders[i], GL_COMPILE_STATUS))
            gl.GetShaderInfoLog(shaders[i], size, NULL, log);
    }
    log[strcspn(log, "\n")] = '\0';
}

/* Gives the name as the shader's author wrote it, and its hash. */
static uint64_t written_name(const struct program_resource *input, char name[PROGRAM_NAME_MAX]) {
    snprintf(name, PROGRAM_NAME_MAX, "%s", input->name);
    repair_restore_name(name);
    return hash_bytes(name, strlen(name), 0);
}

static void note_input(const struct program_resource *input, void *inputs) {
    char name[PROGRAM_NAME_MAX];
    map_put(inputs, written_name(input, name), true);
    map_put(inputs, hash_bytes(name, strcspn(name, ".["), 0), true);
}

void link_note_inputs(GLuint program, struct map *inputs) {
    program_visit_uniforms(program, note_input, inputs);
    program_visit_attributes(program, note_input, inputs);
}

bool link_has_input(const struct map *inputs, const char *variable) {
    struct program_resource input;
    char name[PROGRAM_NAME_MAX];
    snprintf(input.name, sizeof input.name, "%s", variable);
    return map_get(inputs, written_name(&input, name));
}

struct new_inputs {
    const struct map *known;
    struct bytes *names;
    uint64_t latest_array;
};

static void list_input(const struct program_resource *input, void *data) {
    struct new_inputs *list = data;
    char name[PROGRAM_NAME_MAX];
    if (map_get(list->known, written_name(input, name)) || strncmp(name, "jgfx_", 5) == 0)
        return;
    const char *subscript = strrchr(name, '[');
    uint64_t array =
        subscript && !strchr(subscript, '.') ? hash_bytes(name, (size_t)(subscript - name), 0) : 0;
    if (!array || array != list->latest_array)
        bytes_append(list->names, name, strlen(name) + 1);
    list->latest_array = array;
}

void link_list_new_inputs(GLuint program, const struct map *inputs, struct bytes *names) {
    struct new_inputs list = {inputs, names, 0};
    program_visit_uniforms(program, list_input, &list);
    program_visit_attributes(program, list_input, &list);
}

struct repair_host link_host(bool (*links)(void *data, const struct repair *repair), void *data) {
    return (struct repair_host){gl_extensions(), 300 + 10 * gl_integer(GL_MINOR_VERSION), links,
                                data};
}
