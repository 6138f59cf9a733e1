/* Share groups, and the contexts in which the driver does its own GL work. */
#include "driver.h"
#include <pthread.h>
#include <stdio.h>

static struct group *groups;
static struct map group_by_context, driver_group_by_display;
static _Thread_local struct group *current;

static struct group *group_create(EGLDisplay display) {
    struct group *group = allocate(sizeof *group);
    *group = (struct group){.display = display, .next = groups};
    groups = group;
    return group;
}

EGLContext hook_eglCreateContext(EGLDisplay display, EGLConfig config, EGLContext share,
                                 const EGLint *attributes) {
    if (!config && !display_offers_no_config()) {
        egl_result(EGL_BAD_CONFIG);
        return EGL_NO_CONTEXT;
    }
    EGLContext context = mesa.eglCreateContext(display, config, share, attributes);
    types_forget_context(context);
    if (context)
        map_put_pointer(&group_by_context, (uintptr_t)context,
                        share ? map_get_pointer(&group_by_context, (uintptr_t)share)
                              : group_create(display));
    return context;
}

EGLBoolean hook_eglMakeCurrent(EGLDisplay display, EGLSurface draw, EGLSurface read,
                               EGLContext context) {
    if (!mesa.eglMakeCurrent(display, window_back_buffer(draw), window_back_buffer(read), context))
        return EGL_FALSE;
    current = map_get_pointer(&group_by_context, (uintptr_t)context);
    return EGL_TRUE;
}

EGLBoolean hook_eglReleaseThread(void) {
    current = NULL;
    return mesa.eglReleaseThread();
}

struct group *group_current(void) {
    return current;
}

static void add_helper(struct group *group, EGLContext member) {
    /* Contexts that share objects must agree on what a reset does. */
    static const EGLint strategies[] = {EGL_NO_RESET_NOTIFICATION, EGL_LOSE_CONTEXT_ON_RESET};
    EGLenum api = mesa.eglQueryAPI();
    mesa.eglBindAPI(EGL_OPENGL_ES_API);
    for (int i = 0; i < COUNT(strategies) && !group->helper; i++)
        group->helper =
            mesa.eglCreateContext(group->display, EGL_NO_CONFIG_KHR, member,
                                  (EGLint[]){EGL_CONTEXT_MAJOR_VERSION, 3,
                                             EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT,
                                             strategies[i], EGL_NONE});
    mesa.eglBindAPI(api);
}

struct group *group_with_helper(void) {
    if (current)
        add_helper(current, mesa.eglGetCurrentContext());
    return current;
}

struct group *group_of_driver(EGLDisplay display) {
    struct group *group = map_get_pointer(&driver_group_by_display, (uintptr_t)display);
    if (!group || !group->display) {
        group = group_create(display);
        map_put_pointer(&driver_group_by_display, (uintptr_t)display, group);
    }
    add_helper(group, EGL_NO_CONTEXT);
    return group;
}

struct errand {
    struct group *group;
    void (*job)(void *);
    void *data;
};

static void *run_errand(void *data) {
    const struct errand *errand = data;
    const struct group *group = errand->group;
    bool is_current =
        group->helper && mesa.eglMakeCurrent(group->display, NULL, NULL, group->helper);
    if (is_current) {
        mesa.glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
        errand->job(errand->data);
        mesa.glFinish();
    }
    GLenum error = is_current ? mesa.glGetError() : (GLenum)mesa.eglGetError();
    if (error || !is_current) {
        fprintf(stderr, "Tegra stand-in: its own GL work failed with error 0x%x.\n", error);
        abort();
    }
    mesa.eglReleaseThread();
    return NULL;
}

void group_run(struct group *group, void (*job)(void *), void *data) {
    if (!group->display)
        return;
    if (current)
        mesa.glFinish();
    pthread_t thread;
    struct errand errand = {group, job, data};
    if (pthread_create(&thread, NULL, run_errand, &errand) != 0)
        abort();
    pthread_join(thread, NULL);
}

void groups_terminate(EGLDisplay display) {
    for (struct group *group = groups; group; group = group->next)
        if (group->display == display)
            group->display = NULL;
}

uintptr_t note_get(enum note kind, GLuint name) {
    driver_lock();
    uintptr_t value = current ? map_get(&current->notes, (uint64_t)kind << 32 | name) : 0;
    driver_unlock();
    return value;
}

void note_set(enum note kind, GLuint name, uintptr_t value) {
    if (current)
        map_put(&current->notes, (uint64_t)kind << 32 | name, value);
}

void *note_pointer(enum note kind, GLuint name) {
    return (void *)note_get(kind, name);
}

void hook_glDeleteTextures(GLsizei count, const GLuint *names) {
    static const enum note kinds[] = {NOTE_TEXTURE_SAMPLES, NOTE_IMPLICIT_OF_TEXTURE,
                                      NOTE_TEXTURE_BORDER,  NOTE_TEXTURE_STORE,
                                      NOTE_WRAP_S,          NOTE_WRAP_T};
    for (int i = 0; i < count; i++) {
        mirror_attach(NOTE_TEXTURE_MIRROR, names[i], NULL);
        for (int kind = 0; kind < COUNT(kinds); kind++)
            note_set(kinds[kind], names[i], 0);
    }
    mesa.glDeleteTextures(count, names);
}

void hook_glDeleteRenderbuffers(GLsizei count, const GLuint *names) {
    for (int i = 0; i < count; i++) {
        mirror_attach(NOTE_RENDERBUFFER_MIRROR, names[i], NULL);
        note_set(NOTE_RENDERBUFFER_SAMPLES, names[i], 0);
        note_set(NOTE_IMPLICIT_OF_RENDERBUFFER, names[i], 0);
    }
    mesa.glDeleteRenderbuffers(count, names);
}

void hook_glDeleteBuffers(GLsizei count, const GLuint *names) {
    for (int i = 0; i < count; i++) {
        mirror_attach(NOTE_BUFFER_MIRROR, names[i], NULL);
        note_set(NOTE_BUFFER_STORE, names[i], 0);
        maps_end(names[i]);
    }
    mesa.glDeleteBuffers(count, names);
}
