#include "action.h"
#include "api.h"
#include "setting.h"
#include <GLES2/gl2ext.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static void *forbidden_memory(void) {
    return mmap(NULL, 1 << 20, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

static void crash_in_driver(void) {
    gl.GetIntegerv(GL_VIEWPORT, forbidden_memory());
}

static void crash_in_upload(void) {
    gl.BindBuffer(GL_ARRAY_BUFFER, 1);
    gl.BufferData(GL_ARRAY_BUFFER, 1 << 20, forbidden_memory(), GL_STATIC_DRAW);
}

static void attach_shader(GLuint program, GLenum stage, const char *source) {
    GLuint shader = gl.CreateShader(stage);
    gl.ShaderSource(shader, 1, &source, NULL);
    gl.CompileShader(shader);
    gl.AttachShader(program, shader);
}

static void crash_in_client_array(void) {
    GLuint program = gl.CreateProgram();
    attach_shader(program, GL_VERTEX_SHADER, "attribute vec4 p; void main() { gl_Position = p; }");
    attach_shader(program, GL_FRAGMENT_SHADER, "void main() { gl_FragColor = vec4(1); }");
    gl.LinkProgram(program);
    gl.UseProgram(program);
    gl.VertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, 0, forbidden_memory());
    gl.EnableVertexAttribArray(0);
    gl.DrawArrays(GL_TRIANGLES, 0, 3);
}

static void crash(void) {
    *(volatile char *)forbidden_memory() = 0;
}

static void exit_at_once(void) {
    _exit(7);
}

static void kill_self(void) {
    raise(SIGKILL);
}

/* Holds the frame until standard input ends. */
static void wait_for_input(void) {
    printf("waiting %d\n", (int)getpid());
    while (getchar() != EOF) {
    }
}

static void run_child(void (*body)(void)) {
    int status = -1;
    pid_t child = fork();
    if (child == 0) {
        body();
        _exit(0);
    }
    waitpid(child, &status, 0);
    require(status == 0, "the child");
}

static void call_gl(void) {
    gl.Scissor(1, 2, 3, 4);
}

static void exit_with_handlers(void) {
    exit(0);
}

static void become_another_painter(void) {
    execl("/proc/self/exe", "second_painter", "count=20", "first=100", (char *)NULL);
    _exit(1);
}

static void fork_and_call_gl(void) {
    run_child(call_gl);
}

static void fork_and_exit(void) {
    run_child(exit_with_handlers);
}

static void fork_and_exec(void) {
    run_child(become_another_painter);
}

static void close_descriptors(void) {
    for (int fd = 0; fd < 1024; fd++)
        close(fd);
}

static void call_unsupported(void) {
    ((PFNGLCOVERAGEMODULATIONNVPROC)egl.GetProcAddress("glCoverageModulationNV"))(GL_NONE);
}

/* The registry lacks this name, so jgfx has no row for it. libglvnd gives a function for any. */
static void call_unknown(void) {
    ((void (*)(GLenum))egl.GetProcAddress("glUnlistedNV"))(GL_TRIANGLES);
}

static void print_binary_formats(void) {
    GLint count = -1;
    gl.GetIntegerv(GL_NUM_PROGRAM_BINARY_FORMATS, &count);
    printf("%d binary formats\n", count);
}

void action_run(void) {
    static const struct {
        const char *name;
        void (*run)(void);
    } actions[] = {
        {"crash_in_driver", crash_in_driver},
        {"crash_in_upload", crash_in_upload},
        {"crash_in_client_array", crash_in_client_array},
        {"crash", crash},
        {"abort", abort},
        {"_exit", exit_at_once},
        {"kill", kill_self},
        {"wait", wait_for_input},
        {"fork", fork_and_call_gl},
        {"fork_exit", fork_and_exit},
        {"fork_exec", fork_and_exec},
        {"close", close_descriptors},
        {"unsupported", call_unsupported},
        {"unknown", call_unknown},
        {"binary_formats", print_binary_formats},
    };
    size_t i = 0, count = sizeof actions / sizeof actions[0];
    while (i < count && !setting_is("do", actions[i].name))
        i++;
    require(i < count, "finding the action");
    if (i < count)
        actions[i].run();
}

void action_upload_noise(int size) {
    static uint64_t state = 1;
    uint8_t *noise = malloc((size_t)size);
    for (int i = 0; noise && i < size; i++) {
        state = state * 6364136223846793005u + 1442695040888963407u;
        noise[i] = (uint8_t)(state >> 56);
    }
    gl.BindBuffer(GL_ARRAY_BUFFER, 1);
    gl.BufferData(GL_ARRAY_BUFFER, size, noise, GL_STREAM_DRAW);
    free(noise);
}
