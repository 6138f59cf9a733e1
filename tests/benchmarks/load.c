/* A load of any size, for scripts/benchmark-cost.py. It prints, a tenth of the way through and at
 * the end, its own memory and its parent's in KiB. Settings:
 *   count=N     frames
 *   draws=N     draws in each frame, which go through the textures in turn
 *   textures=N  how many textures, of side=N texels, each with other contents
 *   churn=1     make and delete one object of each kind in each frame
 *   calls=N     calls that only set state, in each frame
 *   ranges=N    NVTX ranges in each frame
 *   pause=N     microseconds of sleep in each frame */
#include "../pipeline/own_nvtx.h"
#include "../programs/setting.h"
#include "../programs/target.h"
#include "peak_memory.h"

static void attach(GLuint program, GLenum stage, const char *source) {
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

static GLuint make_program(void) {
    GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER,
           "void main() { gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 1.0; }");
    attach(program, GL_FRAGMENT_SHADER,
           "uniform sampler2D s; void main() { gl_FragColor = texture2D(s, vec2(0)); }");
    glLinkProgram(program);
    return program;
}

static GLuint make_texture(int side) {
    static uint64_t state = 1;
    GLuint texture;
    size_t count = ((size_t)side * (size_t)side + 1) / 2;
    uint64_t *texels = malloc(count * sizeof *texels);
    for (size_t i = 0; texels && i < count; i++) {
        state = state * 6364136223846793005u + 1442695040888963407u;
        texels[i] = state ^ state >> 32;
    }
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, side, side, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    free(texels);
    return texture;
}

static void churn(int frame) {
    GLuint texture = make_texture(1), buffer, renderbuffer, framebuffer, array, sampler;
    glGenBuffers(1, &buffer);
    glGenRenderbuffers(1, &renderbuffer);
    glGenFramebuffers(1, &framebuffer);
    glGenVertexArrays(1, &array);
    glGenSamplers(1, &sampler);
    glBindVertexArray(array);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    glFramebufferRenderbuffer(GL_READ_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER,
                              renderbuffer);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
    glBindVertexArray(0);
    glDeleteTextures(1, &texture);
    glDeleteBuffers(1, &buffer);
    glDeleteRenderbuffers(1, &renderbuffer);
    glDeleteFramebuffers(1, &framebuffer);
    glDeleteVertexArrays(1, &array);
    glDeleteSamplers(1, &sampler);
    glDeleteSync(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0));
    /* Compiling in every frame would take most of an hour. */
    glDeleteProgram(frame % 100 ? glCreateProgram() : make_program());
    glDeleteShader(glCreateShader(GL_VERTEX_SHADER));
}

int main(int argc, char **argv) {
    (void)argc;
    settings_init(argv);
    load_api();
    struct target target = target_open();
    int count = setting_number("count", 10), draws = setting_number("draws", 0),
        calls = setting_number("calls", 0), texture_count = setting_number("textures", 1);
    int pause = setting_number("pause", 0), ranges = setting_number("ranges", 0);
    bool churns = setting_is("churn", "1");
    GLuint *textures = calloc((size_t)texture_count, sizeof *textures);
    if (!textures)
        return 1;
    for (int i = 0; i < texture_count; i++)
        textures[i] = make_texture(setting_number("side", 4));
    glUseProgram(make_program());
    for (int frame = 0; frame < count; frame++) {
        if (churns)
            churn(frame);
        for (int call = 0; call < calls; call++)
            glDepthFunc(GL_LESS);
        for (int draw = 0; draw < draws; draw++) {
            glBindTexture(GL_TEXTURE_2D, textures[draw % texture_count]);
            glDrawArrays(GL_POINTS, 0, 1);
            /* llvmpipe's own queue would otherwise be most of the memory. */
            if (draw % 256 == 255)
                glFinish();
        }
        for (int range = 0; range < ranges; range++) {
            nvtxRangePushA("a layer of a network, by its name");
            nvtxRangePop();
        }
        if (pause)
            usleep((useconds_t)pause);
        eglSwapBuffers(target.display, target.surface);
        if (frame == count / 10 || frame == count - 1)
            printf("%ld %ld\n", peak_memory_kib(getpid()), peak_memory_kib(getppid()));
    }
    free(textures);
    return 0;
}
