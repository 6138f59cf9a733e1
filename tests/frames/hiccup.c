/* usage: hiccup FRAMES [FRAME=TROUBLE...]
 * Draws quick frames, but for those that are given one of the troubles below. Those in the driver
 * need slow_driver.c. It exits with 3 if a wait of its own ends early. */
#include "setup.h"
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#include <errno.h>

#define NAMED __attribute__((noinline))
#define HEAD "#version 300 es\nprecision highp float;\n"
#define VERTEX HEAD "void main() { gl_Position = vec4(gl_VertexID & 1, gl_VertexID == 2, 0, 1); }"
#define FRAGMENT "out vec4 color; void main() { color = vec4(1); }"

static pthread_mutex_t queue = PTHREAD_MUTEX_INITIALIZER;
static sem_t is_held;

static double seconds(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void require(bool is_fine) {
    if (!is_fine)
        exit(3);
}

NAMED static void wait_for_camera(void) {
    /* So that the stack holds more than one function's records, as a real program's does. */
    volatile char image[40000];
    image[0] = 0;
    require(usleep(1000000 + (unsigned)image[0]) == 0);
}

/* None of these is restarted after a signal or a debugger's stop. */
NAMED static void wait_in_three_ways(void) {
    int pair[2], poller = epoll_create1(0);
    sigset_t none;
    char byte;
    sigemptyset(&none);
    require(socketpair(AF_UNIX, SOCK_STREAM, 0, pair) == 0);
    setsockopt(pair[0], SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){0, 300000},
               sizeof(struct timeval));
    require(epoll_wait(poller, &(struct epoll_event){0}, 1, 300) == 0);
    require(read(pair[0], &byte, 1) < 0 && errno == EAGAIN);
    require(sigtimedwait(&none, NULL, &(struct timespec){0, 300000000}) < 0 && errno == EAGAIN);
}

NAMED static void *load_model(void *unused) {
    prctl(PR_SET_NAME, "loader");
    pthread_mutex_lock(&queue);
    sem_post(&is_held);
    require(usleep(1000000) == 0);
    pthread_mutex_unlock(&queue);
    return unused;
}

NAMED static void take_from_queue(void) {
    pthread_t loader;
    sem_init(&is_held, 0, 0);
    pthread_create(&loader, NULL, load_model, NULL);
    sem_wait(&is_held);
    pthread_mutex_lock(&queue);
    pthread_mutex_unlock(&queue);
    pthread_join(loader, NULL);
}

NAMED static void crunch(clockid_t clock, double time) {
    for (double end = seconds(clock) + time; seconds(clock) < end;) {
        for (volatile int i = 0; i < 100000; i++) {
        }
    }
}

static void compute(void) {
    crunch(CLOCK_THREAD_CPUTIME_ID, 0.4);
}

static void share_core(void) {
    cpu_set_t all, one;
    sched_getaffinity(0, sizeof all, &all);
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    sched_setaffinity(0, sizeof one, &one);
    for (int i = 0; i < 4; i++) {
        if (!fork()) {
            crunch(CLOCK_MONOTONIC, 1);
            _exit(0);
        }
    }
    crunch(CLOCK_MONOTONIC, 1);
    while (wait(NULL) > 0) {
    }
    sched_setaffinity(0, sizeof all, &all);
}

static void upload(void) {
    static const GLubyte texels[777 * 4];
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 777, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
}

static void compile(void) {
    program_create("late", VERTEX,
                   "#version 300 es\n// slow to compile\nprecision highp float;" FRAGMENT);
}

static void load_gpu(void) {
    glDrawArrays(GL_TRIANGLES, 0, 777);
}

static void read_back(void) {
    GLubyte pixel[4];
    load_gpu();
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
}

NAMED static void hang(void) {
    sleep(1);
    raise(SIGKILL);
}

/* As a program with secrets does. Only root can then read its memory. */
static void seal(void) {
    prctl(PR_SET_DUMPABLE, 0);
}

static void make_trouble(const char *name) {
    static const struct {
        const char *name;
        void (*make)(void);
    } troubles[] = {{"camera", wait_for_camera},
                    {"waits", wait_in_three_ways},
                    {"mutex", take_from_queue},
                    {"compute", compute},
                    {"core", share_core},
                    {"upload", upload},
                    {"compile", compile},
                    {"gpu", load_gpu},
                    {"read", read_back},
                    {"hang", hang},
                    {"seal", seal}};
    for (size_t i = 0; i < COUNT_OF(troubles); i++) {
        if (strcmp(name, troubles[i].name) == 0)
            troubles[i].make();
    }
}

int main(int argc, char **argv) {
    window_open(16, 16);
    glUseProgram(program_create("plain", VERTEX, HEAD FRAGMENT));
    for (long frame = 0; frame < strtol(argv[1], NULL, 10); frame++) {
        for (int i = 2; i < argc; i++) {
            char *name;
            if (strtol(argv[i], &name, 10) == frame)
                make_trouble(name + 1);
        }
        glClear(GL_COLOR_BUFFER_BIT);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        window_swap();
    }
    return 0;
}
