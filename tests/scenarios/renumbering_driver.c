// Preloaded into jgfx, it is a driver that numbers subroutines, storage blocks and fragment outputs
// in its own way.
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <GL/glcorearb.h>
#include <dlfcn.h>
#include <string.h>

#define REAL(name) ((__typeof__(name) *)find_real(#name))
#define SHIFT 7
#define MAX_LOCATIONS 16

typedef __eglMustCastToProperFunctionPointerType function;

static function find_real(const char *name) {
    return ((__typeof__(eglGetProcAddress) *)dlsym(RTLD_NEXT, "eglGetProcAddress"))(name);
}

static GLuint get_subroutine_index(GLuint program, GLenum stage, const char *name) {
    return REAL(glGetSubroutineIndex)(program, stage, name) + SHIFT;
}

static void get_chosen_subroutine(GLenum stage, GLint location, GLuint *index) {
    REAL(glGetUniformSubroutineuiv)(stage, location, index);
    *index += SHIFT;
}

static void choose_subroutines(GLenum stage, GLsizei count, const GLuint *indices) {
    GLuint plain[MAX_LOCATIONS];
    for (GLsizei i = 0; i < count && i < MAX_LOCATIONS; i++) {
        plain[i] = indices[i] - SHIFT;
    }
    REAL(glUniformSubroutinesuiv)(stage, count, plain);
}

static GLuint get_resource_index(GLuint program, GLenum interface, const char *name) {
    return REAL(glGetProgramResourceIndex)(program, interface, name) +
           (interface == GL_SHADER_STORAGE_BLOCK ? SHIFT : 0);
}

static void bind_storage_block(GLuint program, GLuint block, GLuint binding) {
    REAL(glShaderStorageBlockBinding)(program, block - SHIFT, binding);
}

static GLuint create_program(void) {
    GLuint program = REAL(glCreateProgram)();
    REAL(glBindFragDataLocation)(program, 1, "first");
    REAL(glBindFragDataLocation)(program, 0, "second");
    return program;
}

function eglGetProcAddress(const char *name) {
    static const struct {
        const char *name;
        function own;
    } rows[] = {
        {"glGetSubroutineIndex", (function)get_subroutine_index},
        {"glGetUniformSubroutineuiv", (function)get_chosen_subroutine},
        {"glUniformSubroutinesuiv", (function)choose_subroutines},
        {"glGetProgramResourceIndex", (function)get_resource_index},
        {"glShaderStorageBlockBinding", (function)bind_storage_block},
        {"glCreateProgram", (function)create_program},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        if (strcmp(name, rows[i].name) == 0) {
            return rows[i].own;
        }
    }
    return find_real(name);
}
