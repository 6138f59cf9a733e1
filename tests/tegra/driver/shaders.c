/* Takes the qualifier order of NVIDIA's camera sample, and spots explicit uniform locations. */
#include "driver.h"
#include <regex.h>

static bool search(const char *pattern, const char *text, regmatch_t parts[4]) {
    regex_t compiled;
    if (regcomp(&compiled, pattern, REG_EXTENDED) != 0)
        abort();
    bool is_found = regexec(&compiled, text, 4, parts, 0) == 0;
    regfree(&compiled);
    return is_found;
}

char *shader_source(GLuint shader) {
    GLint size = 0;
    mesa.glGetShaderiv(shader, GL_SHADER_SOURCE_LENGTH, &size);
    char *source = allocate(size + 1);
    mesa.glGetShaderSource(shader, size + 1, NULL, source);
    return source;
}

/* Exchanges the two parts of each "in layout(...) ". */
static bool move_layouts_first(char *source) {
    regmatch_t parts[4];
    bool is_changed = false;
    while (search("\\<((in|out)\\s+)(layout\\s*\\([^)]*\\)\\s*)", source, parts)) {
        char *start = source + parts[1].rm_so;
        size_t storage_size = parts[1].rm_eo - parts[1].rm_so;
        size_t layout_size = parts[3].rm_eo - parts[3].rm_so;
        char *storage = strndup(start, storage_size);
        memmove(start, start + storage_size, layout_size);
        memcpy(start + layout_size, storage, storage_size);
        free(storage);
        source += parts[0].rm_eo;
        is_changed = true;
    }
    return is_changed;
}

void hook_glCompileShader(GLuint shader) {
    if (!mesa.glIsShader(shader)) {
        mesa.glCompileShader(shader);
        return;
    }
    char *original = shader_source(shader), *accepted = shader_source(shader);
    bool is_changed = move_layouts_first(accepted);
    if (is_changed)
        mesa.glShaderSource(shader, 1, (const char **)&accepted, NULL);
    mesa.glCompileShader(shader);
    if (is_changed)
        mesa.glShaderSource(shader, 1, (const char **)&original, NULL);
    free(original);
    free(accepted);
}

static bool has_explicit_location(const char *source) {
    regmatch_t parts[4];
    return search("location\\s*=[^;{]*\\<uniform\\>|\\<uniform\\>[^;{]*location\\s*=", source,
                  parts);
}

void hook_glLinkProgram(GLuint program) {
    mesa.glLinkProgram(program);
    GLint is_linked = false;
    if (mesa.glIsProgram(program))
        mesa.glGetProgramiv(program, GL_LINK_STATUS, &is_linked);
    if (!is_linked)
        return;
    GLuint shaders[8];
    GLsizei count = 0;
    bool are_explicit = false;
    mesa.glGetAttachedShaders(program, COUNT(shaders), &count, shaders);
    for (int i = 0; i < count; i++) {
        char *source = shader_source(shaders[i]);
        are_explicit |= has_explicit_location(source);
        free(source);
    }
    locations_choose(program, are_explicit);
}

GLuint hook_glCreateShaderProgramv(GLenum stage, GLsizei count, const GLchar *const *sources) {
    GLuint program = mesa.glCreateShaderProgramv(stage, count, sources);
    bool are_explicit = false;
    for (int i = 0; program && i < count; i++)
        are_explicit |= has_explicit_location(sources[i]);
    locations_choose(program, are_explicit);
    return program;
}
