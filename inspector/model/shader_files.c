/* Follows the files that shaders are edited in. Their folders are watched, since many editors save
 * by renaming a new file over the old one. */
#include "inspector/model/shader_edits.h"
#include "inspector/ui/window.h"
#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

struct watch {
    struct watch *next;
    pthread_t thread;
    struct shader_name name;
    int events;

    atomic_bool was_saved;
    struct error problem;
    char path[PATH_MAX];
};

/* GLSL has no use for other bytes outside comments, so a file in an old code page loses nothing. */
static json_t *text_to_json(char *text, size_t size) {
    size_t mark = size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    json_t *source = json_stringn(text + mark, size - mark);
    for (size_t i = 0; !source && i < size; i++)
        text[i] = (char)(text[i] & 0x80 ? '?' : text[i]);
    return source ? source : json_stringn(text + mark, size - mark);
}

static json_t *read_file(const char *path, struct error *problem) {
    static char text[MAX_EDITED_BYTES + 1];
    struct stat status;
    /* Opening a pipe would freeze the window. */
    bool is_special = stat(path, &status) == 0 && !S_ISREG(status.st_mode);
    FILE *file = is_special ? NULL : fopen(path, "rbe");
    size_t size = file ? fread(text, 1, sizeof text, file) : 0;
    *problem = (struct error){0};
    if (!file || ferror(file))
        error_set(problem, "Cannot read %s: %s.", path,
                  is_special ? "it is not a plain file" : strerror(errno));
    else if (size > MAX_EDITED_BYTES)
        error_set(problem, "%s has over %d KiB. Try jgfx replay --replace-shader.", path,
                  MAX_EDITED_BYTES >> 10);
    else if (memchr(text, 0, size))
        error_set(problem, "%s is not plain text. If it is UTF-16, save it as UTF-8.", path);
    if (file)
        fclose(file);
    return *problem->text ? NULL : text_to_json(text, size);
}

static bool write_if_absent(const char *path, const json_t *source) {
    FILE *file = fopen(path, "wxe");
    if (!file)
        return errno == EEXIST;
    bool was_written = fputs(json_string_value(source), file) >= 0;
    return fclose(file) == 0 && was_written;
}

static void *wait_for_saves(void *data) {
    struct watch *watch = data;
    _Alignas(struct inotify_event) char events[4096];
    for (ssize_t size; (size = read(watch->events, events, sizeof events)) > 0 || errno == EINTR;) {
        for (const char *at = events; size > 0 && at < events + size;) {
            const struct inotify_event *event = (const void *)at;
            at += sizeof *event + event->len;
            if (event->len && strcmp(event->name, basename(watch->path)) != 0)
                continue;
            watch->was_saved = true;
            /* It must not be ended while it holds SDL's lock. */
            pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL);
            window_wake();
            pthread_setcancelstate(PTHREAD_CANCEL_ENABLE, NULL);
        }
    }
    return NULL;
}

static bool start(struct watch *watch) {
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s", (int)(basename(watch->path) - watch->path),
             watch->path);
    if ((watch->events = inotify_init1(IN_CLOEXEC)) < 0)
        return false;
    bool has_started =
        inotify_add_watch(watch->events, folder, IN_CLOSE_WRITE | IN_MOVED_TO) >= 0 &&
        (errno = pthread_create(&watch->thread, NULL, wait_for_saves, watch)) == 0;
    if (!has_started)
        close(watch->events);
    return has_started;
}

static bool is_for(const struct watch *watch, const struct shader_name *name) {
    return watch->name.call == name->call && strcmp(watch->name.stage, name->stage) == 0;
}

void shader_files_stop(struct inspector *inspector, const struct shader_name *name) {
    for (struct watch **link = &inspector->watches, *watch; (watch = *link);) {
        if (name && !is_for(watch, name)) {
            link = &watch->next;
            continue;
        }
        pthread_cancel(watch->thread);
        pthread_join(watch->thread, NULL);
        close(watch->events);
        *link = watch->next;
        free(watch);
    }
}

bool shader_files_watch(struct inspector *inspector, const struct shader_name *name,
                        const char *path, const json_t *source, struct error *error) {
    shader_files_stop(inspector, name);
    struct watch *watch = calloc(1, sizeof *watch);
    if (!watch || !write_if_absent(path, source) || !realpath(path, watch->path) || !start(watch)) {
        error_set(error, "Cannot watch %s: %s.", path, strerror(errno));
        free(watch);
        return false;
    }
    watch->name = *name;
    watch->next = inspector->watches;
    inspector->watches = watch;
    json_t *text = read_file(watch->path, error);
    if (text)
        shader_edits_set(inspector, name, text);
    else
        shader_files_stop(inspector, name);
    return text;
}

const char *shader_files_path(struct inspector *inspector, const struct shader_name *name,
                              const char **problem) {
    const struct watch *watch = inspector->watches;
    while (watch && !is_for(watch, name))
        watch = watch->next;
    *problem = watch ? watch->problem.text : "";
    return watch ? watch->path : NULL;
}

void shader_files_update(struct inspector *inspector) {
    for (struct watch *watch = inspector->watches; watch; watch = watch->next) {
        json_t *text = atomic_exchange(&watch->was_saved, false)
                           ? read_file(watch->path, &watch->problem)
                           : NULL;
        if (text)
            shader_edits_set(inspector, &watch->name, text);
    }
}
