/* Makes and deletes objects in every frame. Prints how far its heap grew after the first
 * quarter of the frames, and its last size. Settings, besides those in target.h:
 *   count=N each=N   how many frames, and how many times each runs the job
 *   job=NAME         one of `jobs`
 *   scene=N          every frame also reads N MiB of textures that do not compress
 *   crash=N          abort at the end of frame N */
#include "setting.h"
#include "target.h"
#include <GLES2/gl2ext.h>
#include <dlfcn.h>
#include <malloc.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#define LOAD(type, function) type function = (type)eglGetProcAddress(#function)

static struct target target;
static GLuint other_array, holder;
static unsigned serial;

static GLuint new_buffer(GLsizeiptr size, const void *data) {
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, size, data, GL_STATIC_DRAW);
    return buffer;
}

static GLuint new_texture(GLsizei side) {
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, side, side);
    return texture;
}

static GLuint new_shader(GLenum stage, size_t padding) {
    char *text = malloc(padding + 100);
    require(text, "memory");
    sprintf(text, "#version 300 es\nvoid main() {} // %u %*s\n", serial, (int)padding, "");
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, (const char **)&text, NULL);
    glCompileShader(shader);
    free(text);
    return shader;
}

static EGLContext new_context(EGLContext share) {
    const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    EGLContext context = eglCreateContext(target.display, target.config, share, attributes);
    require(context, "eglCreateContext");
    return context;
}

static void on_thread(void *(*function)(void *)) {
    pthread_t thread;
    require(pthread_create(&thread, NULL, function, NULL) == 0, "pthread_create");
    pthread_join(thread, NULL);
}

/* The array is not bound as the buffer is deleted, so it goes on holding it. */
static void orphan_in(GLuint array, GLuint attribute, GLsizeiptr size) {
    static unsigned vertices[1 << 18];
    vertices[0] = serial;
    glBindVertexArray(array);
    GLuint buffer = new_buffer(size, vertices);
    glVertexAttribPointer(attribute, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glBindVertexArray(other_array);
    glDeleteBuffers(1, &buffer);
    glBindVertexArray(0);
}

static void default_array(void) {
    orphan_in(0, 1, 1 << 14);
}

static void arrays(void) {
    GLuint array;
    glGenVertexArrays(1, &array);
    orphan_in(array, 1, 16);
    glDeleteVertexArrays(1, &array);
}

static void buffers(void) {
    GLuint buffer = new_buffer(16, NULL);
    glMapBufferRange(GL_ARRAY_BUFFER, 0, 16, GL_MAP_WRITE_BIT);
    glDeleteBuffers(1, &buffer);
}

static void images(void) {
    LOAD(PFNGLTEXTUREVIEWOESPROC, glTextureViewOES);
    GLuint framebuffer, renderbuffer, textures[2] = {new_texture(1)};
    glGenTextures(1, &textures[1]);
    glTextureViewOES(textures[1], GL_TEXTURE_2D, textures[0], GL_RGBA8, 0, 1, 0, 1);
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, 4, GL_DEPTH24_STENCIL8, 1, 1);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, textures[1], 0);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, GL_RENDERBUFFER,
                              renderbuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glDeleteTextures(2, textures);
    glDeleteRenderbuffers(1, &renderbuffer);
    glDeleteFramebuffers(1, &framebuffer);
}

static void small_objects(void) {
    GLuint name;
    glGenSamplers(1, &name);
    glBindSampler(0, name);
    glDeleteSamplers(1, &name);
    glGenQueries(1, &name);
    glBeginQuery(GL_ANY_SAMPLES_PASSED, name);
    glEndQuery(GL_ANY_SAMPLES_PASSED);
    glDeleteQueries(1, &name);
    glGenTransformFeedbacks(1, &name);
    glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, name);
    glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, 0);
    glDeleteTransformFeedbacks(1, &name);
    glGenProgramPipelines(1, &name);
    glBindProgramPipeline(name);
    glDeleteProgramPipelines(1, &name);
    glDeleteSync(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0));
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, serial, -1, "brief");
    glPopDebugGroup();
}

/* Each is deleted while something still uses it. */
static void programs(void) {
    GLuint program = glCreateProgram();
    for (int i = 0; i < 2; i++) {
        GLuint shader = new_shader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER, 0);
        glAttachShader(program, shader);
        glDeleteShader(shader);
    }
    glBindAttribLocation(program, 0, "place");
    glLinkProgram(program);
    glUseProgram(program);
    glDeleteProgram(program);
    glUseProgram(0);
}

static void egl_objects(void) {
    LOAD(PFNGLEGLIMAGETARGETTEXTURE2DOESPROC, glEGLImageTargetTexture2DOES);
    GLuint textures[2] = {new_texture(1)};
    EGLImage image = eglCreateImage(target.display, target.context, EGL_GL_TEXTURE_2D,
                                    (EGLClientBuffer)(uintptr_t)textures[0], NULL);
    require(image, "eglCreateImage");
    glGenTextures(1, &textures[1]);
    glBindTexture(GL_TEXTURE_2D, textures[1]);
    glEGLImageTargetTexture2DOES(GL_TEXTURE_2D, image);
    eglDestroyImage(target.display, image);
    glDeleteTextures(2, textures);
    eglDestroySync(target.display, eglCreateSync(target.display, EGL_SYNC_FENCE, NULL));
}

static void streams(void) {
    LOAD(PFNEGLCREATESTREAMKHRPROC, eglCreateStreamKHR);
    LOAD(PFNEGLSTREAMCONSUMERGLTEXTUREEXTERNALKHRPROC, eglStreamConsumerGLTextureExternalKHR);
    LOAD(PFNEGLDESTROYSTREAMKHRPROC, eglDestroyStreamKHR);
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_EXTERNAL_OES, texture);
    EGLStreamKHR stream = eglCreateStreamKHR(target.display, NULL);
    require(stream && eglStreamConsumerGLTextureExternalKHR(target.display, stream), "a stream");
    eglDestroyStreamKHR(target.display, stream);
    glDeleteTextures(1, &texture);
}

static void surfaces(void) {
    EGLSurface surface = target_add_pbuffer(&target, 1, 1);
    target_use(&target, surface);
    glClear(GL_COLOR_BUFFER_BIT);
    eglDestroySurface(target.display, surface);
    target_use(&target, target.surface);
}

/* Most have a share group of their own. */
static void *use_context(void *unused) {
    EGLContext context = new_context(serial % 32 ? EGL_NO_CONTEXT : target.context);
    require(eglMakeCurrent(target.display, EGL_NO_SURFACE, EGL_NO_SURFACE, context), "a context");
    GLuint texture = new_texture(1);
    glDeleteTextures(1, &texture);
    eglDestroyContext(target.display, context);
    eglReleaseThread();
    return unused;
}

static void contexts(void) {
    on_thread(use_context);
}

static void contexts_and_surfaces(void) {
    contexts();
    surfaces();
}

static void *fail_to_make_context(void *unused) {
    const EGLint attributes[] = {EGL_CONTEXT_OPENGL_NO_ERROR_KHR, 1, EGL_CONTEXT_MAJOR_VERSION, 9,
                                 EGL_NONE};
    require(!eglCreateContext(target.display, target.config, NULL, attributes), "no such version");
    eglReleaseThread();
    return unused;
}

static void threads(void) {
    on_thread(fail_to_make_context);
}

static void lookups(void) {
    char name[32];
    snprintf(name, sizeof name, "glMadeUp%u", serial % 8);
    eglGetProcAddress(name);
    require(eglGetProcAddress("glClear") && dlsym(RTLD_DEFAULT, "glClear"), "glClear");
}

/* These keep what they make, and so reach the bounds. */

static void hoard_shaders(void) {
    new_shader(GL_VERTEX_SHADER, 1 << 20);
}

static void hoard_orphans(void) {
    orphan_in(0, 1 + serial % 15, 1 << 20);
}

static void hoard_attachments(void) {
    static GLuint texture;
    GLuint framebuffer;
    texture = texture ? texture : new_texture(1);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    for (GLenum i = 0; i < 4; i++)
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0 + i, GL_TEXTURE_2D, texture, 0);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

/* Deeper than jgfx lists groups. */
static void nest_markers(void) {
    LOAD(PFNGLPUSHGROUPMARKEREXTPROC, glPushGroupMarkerEXT);
    LOAD(PFNGLPOPGROUPMARKEREXTPROC, glPopGroupMarkerEXT);
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "outer");
    for (int i = 0; i < 300; i++)
        glPushGroupMarkerEXT(0, "inner");
    for (int i = 0; i < 300; i++)
        glPopGroupMarkerEXT();
    glPushDebugGroup(GL_DEBUG_SOURCE_API, 0, -1, "refused");
    glClear(GL_DEPTH_BUFFER_BIT);
    glPopDebugGroup();
    while (glGetError()) {
    }
}

static void run_job(void) {
#define JOB(function)                                                                              \
    { #function, function }
    static const struct {
        const char *name;
        void (*run)(void);
    } jobs[] = {JOB(default_array),
                JOB(arrays),
                JOB(buffers),
                JOB(images),
                JOB(small_objects),
                JOB(programs),
                JOB(egl_objects),
                JOB(streams),
                JOB(surfaces),
                JOB(contexts),
                JOB(contexts_and_surfaces),
                JOB(threads),
                JOB(lookups),
                JOB(hoard_shaders),
                JOB(hoard_orphans),
                JOB(hoard_attachments),
                JOB(nest_markers)};
    serial++;
    for (size_t i = 0; i < sizeof jobs / sizeof *jobs; i++) {
        if (setting_is("job", jobs[i].name))
            jobs[i].run();
    }
}

/* Copies a corner of each texture, of 1 MiB, to the picture. */
static void show_scene(int count) {
    static GLuint textures[256], framebuffer;
    static uint32_t texels[512 * 512], noise = 1;
    if (!framebuffer)
        glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    for (int i = 0; i < count && i < 256; i++) {
        if (!textures[i]) {
            for (size_t n = 0; n < sizeof texels / sizeof *texels; n++)
                texels[n] = noise = noise * 1664525 + 1013904223 + (noise >> 15);
            textures[i] = new_texture(512);
            glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 512, 512, GL_RGBA, GL_UNSIGNED_BYTE, texels);
        }
        glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                               textures[i], 0);
        glBlitFramebuffer(0, 0, 2, 2, i * 2, 0, i * 2 + 2, 2, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    }
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
}

static long long heap_size(void) {
#if __GLIBC_PREREQ(2, 33)
    struct mallinfo2 heap = mallinfo2();
#else
    struct mallinfo heap = mallinfo();
#endif
    return (long long)heap.uordblks + (long long)heap.hblkhd;
}

int main(int argc, char **argv) {
    (void)argc;
    settings_init(argv);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    load_api();
    target = target_open();
    glGenVertexArrays(1, &other_array);
    glGenVertexArrays(1, &holder);
    orphan_in(holder, 1, 16);
    int count = setting_number("count", 10);
    long long early = 0;
    for (int frame = 0; frame < count; frame++) {
        for (int i = setting_number("each", 1); i > 0; i--)
            run_job();
        /* Its buffer was deleted before all the others, and must not have been forgotten. */
        glBindVertexArray(holder);
        glBindVertexArray(0);
        glClearColor((float)(frame % 256) / 255, 0.4f, 0.8f, 1);
        glClear(GL_COLOR_BUFFER_BIT);
        if (setting_number("scene", 0))
            show_scene(setting_number("scene", 0));
        require(!glGetError(), "no GL error");
        if (frame == setting_number("crash", -1))
            abort();
        glFinish();
        if (frame == count / 4 - 1)
            early = heap_size();
        if (frame == count - 1)
            printf("%lld %lld\n", heap_size() - early, heap_size());
        eglSwapBuffers(target.display, target.surface);
    }
    return 0;
}
