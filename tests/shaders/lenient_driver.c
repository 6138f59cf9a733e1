/* Preloaded behind jgfx, this stands for a driver that takes shaders which Mesa rejects. For a
 * source equal to $TWINS/STAGE it compiles $TWINS/STAGE.twin, which is valid and means the same.
 * In a twin, a name that ends in _twin stands for the name without, and a line
 * `// initial TYPE NAME = NUMBERS` for a uniform's initializer. */
#include <GLES3/gl32.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NEXT(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))
#define TEXT_MAX (1 << 20)
#define SUFFIX "_twin"

static const char *const stages[] = {"vertex", "fragment"};

static char *read_file(const char *stage, const char *ending, char *text) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s%s", getenv("TWINS"), stage, ending);
    FILE *file = fopen(path, "rb");
    text[file ? fread(text, 1, TEXT_MAX - 1, file) : 0] = '\0';
    if (file)
        fclose(file);
    return text;
}

static const char *twin_of(const char *source) {
    static char text[TEXT_MAX];
    for (int i = 0; i < 2; i++) {
        if (strcmp(read_file(stages[i], "", text), source) == 0)
            return read_file(stages[i], ".twin", text);
    }
    return source;
}

void glCompileShader(GLuint shader) {
    static char source[TEXT_MAX];
    NEXT(glGetShaderSource)(shader, sizeof source, NULL, source);
    NEXT(glShaderSource)(shader, 1, &(const char *){twin_of(source)}, NULL);
    NEXT(glCompileShader)(shader);
    NEXT(glShaderSource)(shader, 1, &(const char *){source}, NULL);
}

static void initialize_uniform(GLuint program, const char *line) {
    char type[16], name[64];
    GLfloat v[4] = {0};
    sscanf(line, "// initial %15s %63s = %f %f %f %f", type, name, v, v + 1, v + 2, v + 3);
    GLint location = NEXT(glGetUniformLocation)(program, name);
    if (strcmp(type, "float") == 0)
        NEXT(glProgramUniform1fv)(program, location, 1, v);
    else if (strcmp(type, "vec3") == 0)
        NEXT(glProgramUniform3fv)(program, location, 1, v);
    else if (strcmp(type, "mat2") == 0)
        NEXT(glProgramUniformMatrix2fv)(program, location, 1, GL_FALSE, v);
    else
        NEXT(glProgramUniform1i)(program, location, (GLint)v[0]);
}

static GLuint initialize_uniforms(GLuint program) {
    static char text[TEXT_MAX];
    for (int i = 0; i < 2; i++) {
        for (char *at = read_file(stages[i], ".twin", text); (at = strstr(at, "// initial ")); at++)
            initialize_uniform(program, at);
    }
    return program;
}

void glLinkProgram(GLuint program) {
    NEXT(glLinkProgram)(program);
    initialize_uniforms(program);
}

GLuint glCreateShaderProgramv(GLenum type, GLsizei count, const GLchar *const *strings) {
    return initialize_uniforms(
        NEXT(glCreateShaderProgramv)(type, count, &(const char *){twin_of(strings[0])}));
}

/* Marks the first word, if a twin has it so. */
static const char *in_twin(const char *name) {
    static char text[TEXT_MAX], marked[256];
    int word = (int)strcspn(name, ".[");
    snprintf(marked, sizeof marked, " %.*s" SUFFIX, word, name);
    if (!strstr(read_file(stages[0], ".twin", text), marked) &&
        !strstr(read_file(stages[1], ".twin", text), marked))
        return name;
    snprintf(marked, sizeof marked, "%.*s" SUFFIX "%s", word, name, name + word);
    return marked;
}

static void unmark(GLchar *name, GLsizei *length) {
    char *mark = strstr(name, SUFFIX);
    if (mark)
        memmove(mark, mark + strlen(SUFFIX), strlen(mark + strlen(SUFFIX)) + 1);
    if (length)
        *length = (GLsizei)strlen(name);
}

GLint glGetUniformLocation(GLuint program, const GLchar *name) {
    return NEXT(glGetUniformLocation)(program, in_twin(name));
}

GLint glGetAttribLocation(GLuint program, const GLchar *name) {
    return NEXT(glGetAttribLocation)(program, in_twin(name));
}

void glBindAttribLocation(GLuint program, GLuint index, const GLchar *name) {
    NEXT(glBindAttribLocation)(program, index, in_twin(name));
}

void glTransformFeedbackVaryings(GLuint program, GLsizei count, const GLchar *const *varyings,
                                 GLenum mode) {
    NEXT(glTransformFeedbackVaryings)(program, count, &(const char *){in_twin(varyings[0])}, mode);
}

#define UNMARKING(function, size_type)                                                             \
    void function(GLuint program, GLuint index, GLsizei room, GLsizei *length,                     \
                  size_type *size, /* NOLINT(bugprone-macro-parentheses) */                        \
                  GLenum *type, GLchar *name) {                                                    \
        NEXT(function)(program, index, room, length, size, type, name);                            \
        unmark(name, length);                                                                      \
    }

UNMARKING(glGetActiveUniform, GLint)
UNMARKING(glGetActiveAttrib, GLint)
UNMARKING(glGetTransformFeedbackVarying, GLsizei)
