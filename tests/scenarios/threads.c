// A worker thread that is in the middle of something when the main thread calls GL.
#include "draw.h"

#include <pthread.h>
#include <semaphore.h>

static struct {
    sem_t asked, answered;
    EGLContext context;
    void (*job)(int frame);
    int frame;
} worker;

// The context stays current between jobs, because letting go of it would flush.
static void *run_worker(void *unused) {
    harness_make_current(EGL_NO_SURFACE, worker.context);
    while (sem_wait(&worker.asked) == 0) {
        worker.job(worker.frame);
        expect_error(GL_NO_ERROR);
        sem_post(&worker.answered);
    }
    return unused;
}

static void worker_create(void) {
    pthread_t thread;
    worker.context = harness_create_context(harness.context);
    sem_init(&worker.asked, 0, 0);
    sem_init(&worker.answered, 0, 0);
    require(pthread_create(&thread, NULL, run_worker, NULL) == 0, "a thread");
    pthread_detach(thread);
}

static void worker_start(void (*job)(int frame), int frame) {
    worker.job = job;
    worker.frame = frame;
    sem_post(&worker.asked);
}

static void worker_do(void (*job)(int frame), int frame) {
    worker_start(job, frame);
    sem_wait(&worker.answered);
}

static struct {
    GLuint textures[2], framebuffers[2];
    GLsync drawn;
} producer;

static void produce(int frame) {
    if (frame < 2) {
        producer.framebuffers[frame] = framebuffer_create();
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                               producer.textures[frame], 0);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, producer.framebuffers[frame % 2]);
    glClearColor(frame % 10 * 0.1f, 0.5f, 0.2f, 1);
    glClear(GL_COLOR_BUFFER_BIT);
}

static void publish(int frame) {
    (void)frame;
    producer.drawn = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    glFlush();
}

// Both textures stay bound here, so the main context reaches each before the worker has flushed.
static void worker_drawing_unflushed_at_swap(int frame) {
    static GLuint program;
    if (frame == 0) {
        program = quad_program(FRAGMENT("uniform sampler2D image;", "texture(image, uv)"));
        for (int i = 0; i < 2; i++) {
            glActiveTexture(GL_TEXTURE0 + i);
            producer.textures[i] = noise_texture(16, i);
        }
        glFinish();
        worker_create();
        worker_do(produce, 0);
    }
    glActiveTexture(GL_TEXTURE0 + frame % 2);
    glUniform1i(glGetUniformLocation(program, "image"), frame % 2);
    worker_do(publish, frame);
    glClientWaitSync(producer.drawn, 0, GL_TIMEOUT_IGNORED);
    glDeleteSync(producer.drawn);
    glBindTexture(GL_TEXTURE_2D, producer.textures[frame % 2]);
    quad_draw(program, WHOLE);
    glFinish();
    worker_do(produce, frame + 1);
}

static struct {
    pthread_mutex_t mutex;
    sem_t locked, called_back;
    GLuint texture;
} loader = {.mutex = PTHREAD_MUTEX_INITIALIZER};

static void GL_APIENTRY log_under_mutex(GLenum source, GLenum type, GLuint id, GLenum severity,
                                        GLsizei length, const GLchar *text, const void *data) {
    (void)type, (void)severity, (void)length, (void)text, (void)data;
    if (source == GL_DEBUG_SOURCE_APPLICATION) {
        sem_post(&loader.called_back);
        pthread_mutex_lock(&loader.mutex);
        observe("message", id);
        pthread_mutex_unlock(&loader.mutex);
    }
}

static void upload_under_mutex(int frame) {
    pthread_mutex_lock(&loader.mutex);
    sem_post(&loader.locked);
    sem_wait(&loader.called_back);
    glBindTexture(GL_TEXTURE_2D, loader.texture);
    glTexSubImage2D(GL_TEXTURE_2D, 0, frame % 8, 0, 1, 8, GL_RGBA, GL_UNSIGNED_BYTE, noise(frame));
    glFinish();
    pthread_mutex_unlock(&loader.mutex);
}

// The main thread cannot leave its GL call until the worker has finished some of its own.
static void debug_callback_waits_for_loader(int frame) {
    if (frame == 0) {
        loader.texture = noise_texture(8, 20);
        sem_init(&loader.locked, 0, 0);
        sem_init(&loader.called_back, 0, 0);
        glEnable(GL_DEBUG_OUTPUT);
        glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
        glDebugMessageCallback(log_under_mutex, NULL);
        worker_create();
    }
    glFinish();
    worker_start(upload_under_mutex, frame);
    sem_wait(&loader.locked);
    glDebugMessageInsert(GL_DEBUG_SOURCE_APPLICATION, GL_DEBUG_TYPE_MARKER, frame,
                         GL_DEBUG_SEVERITY_HIGH, -1, "loading");
    sem_wait(&worker.answered);
    show_texture(loader.texture, WHOLE);
}

const struct scenario thread_scenarios[] = {
    {"worker_drawing_unflushed_at_swap", .draw = worker_drawing_unflushed_at_swap},
    {"debug_callback_waits_for_loader", .draw = debug_callback_waits_for_loader},
    {0},
};
