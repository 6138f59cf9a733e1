#include "interposer/record/hiding.h"
#include "core/base/text.h"
#include "interposer/common/session.h"
#include "interposer/measure/measure.h"
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define MAX_NAME 128

static const struct extension {
    const char *name;
    bool is_for_es;
    const char *calls;
} extensions[] = {
#include "extensions.inc"
};

static bool is_hidden[COUNT_OF(extensions)];

/* A list of extensions as the driver gives it, and as the program is shown it. A driver has one for
 * each version of ES at most, and the program may keep the pointer, so they are never freed. */
struct list {
    struct list *next;
    GLuint whole_count, shown_count;
    char *shown;
    char whole[];
};

static struct list *_Atomic lists;

static bool take_word(const char **at, char word[MAX_NAME]) {
    *at += strspn(*at, " ");
    size_t size = strcspn(*at, " ");
    snprintf(word, MAX_NAME, "%.*s", (int)size, *at);
    *at += size;
    return size;
}

static bool is_named(const char *extension) {
    char word[MAX_NAME];
    for (const char *at = session.settings.hidden_extensions; take_word(&at, word);) {
        if (strcasecmp(word, extension) == 0)
            return true;
    }
    return false;
}

/* The registry lists some calls under an extension that only another extension brings. */
static bool is_lost_call(const char *name, const struct extension *extension) {
    const struct call_info *info = call_find(name);
    if (strncmp(name, "glGet", 5) == 0 || strncmp(name, "glIs", 4) == 0 ||
        (strncmp(extension->name, "GL_ARB_", 7) == 0 && strcmp(name + strlen(name) - 2, "NV") == 0))
        return false;
    return !info || info->flags & CALL_UNSUPPORTED;
}

static void choose_extensions(void) {
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        char call[MAX_NAME];
        is_hidden[i] = is_named(extensions[i].name);
        for (const char *at = extensions[i].calls;
             session.settings.hides_unrecorded && take_word(&at, call);)
            is_hidden[i] |= is_lost_call(call, &extensions[i]);
    }
}

static bool is_on(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!session.settings.hides_unrecorded && !session.settings.hidden_extensions[0])
        return false;
    pthread_once(&once, choose_extensions);
    return true;
}

static int compare_name(const void *name, const void *extension) {
    return strcmp(name, ((const struct extension *)extension)->name);
}

static bool covers_extension(const char *name) {
    const struct extension *known =
        bsearch(name, extensions, COUNT_OF(extensions), sizeof *extensions, compare_name);
    return known ? is_hidden[known - extensions] : is_named(name);
}

bool hiding_covers_function(const char *name) {
    bool is_covered = false;
    session_attach();
    /* Core functions have no vendor's suffix, and some extensions list them. */
    const char *end = name + strlen(name);
    if (!is_on() || end - name < 2 || end[-1] < 'A' || end[-1] > 'Z' || end[-2] < 'A' ||
        end[-2] > 'Z')
        return false;
    /* Where OpenGL ES has the function, its extensions decide. */
    for (int for_es = 1; for_es >= 0 && !is_covered; for_es--) {
        for (size_t i = 0; i < COUNT_OF(extensions); i++) {
            if (extensions[i].is_for_es != for_es || !word_is_among(name, extensions[i].calls))
                continue;
            if (!is_hidden[i])
                return false;
            is_covered = true;
        }
    }
    return is_covered;
}

/* The current context's, or NULL. ES 2 has no other way to ask, and an error would show. */
static const struct list *current_list(void) {
    const char *whole = gl_extensions();
    struct list *list = lists;
    while (list && strcmp(list->whole, whole) != 0)
        list = list->next;
    if (list)
        return list;
    size_t size = strlen(whole) + 1;
    if (!(list = calloc(1, sizeof *list + 2 * size)))
        return NULL;
    char word[MAX_NAME], *end = list->shown = list->whole + size;
    memcpy(list->whole, whole, size);
    for (const char *at = whole; take_word(&at, word); list->whole_count++) {
        if (covers_extension(word))
            continue;
        /* Some programs count on the space that drivers leave after the last name. */
        end = stpcpy(stpcpy(end, word), *at ? " " : "");
        list->shown_count++;
    }
    list->next = lists;
    while (!atomic_compare_exchange_weak(&lists, &list->next, list)) {
    }
    return list;
}

bool hiding_watches(const struct call_info *info) {
    enum call_id id = info->canonical;
    return (info->flags & CALL_WINDOW_SYSTEM || id == CALL_glGetString || id == CALL_glGetStringi ||
            id == CALL_glGetIntegerv || id == CALL_glGetInteger64v || id == CALL_glGetFloatv) &&
           is_on();
}

/* An index past the last that is shown becomes one past the driver's last, and is its error. */
static GLuint driver_index(const struct list *list, uint64_t wanted) {
    GLuint index = 0;
    for (uint64_t shown = 0; index < list->whole_count; index++) {
        const char *name = (const char *)gl.GetStringi(GL_EXTENSIONS, index);
        if (!name || (!covers_extension(name) && shown++ == wanted))
            break;
    }
    return index;
}

/* A query that has failed, as it does on ES 2, has left something else there. */
static void mend_count(const struct list *list, enum call_id id, void *count) {
    if (id == CALL_glGetIntegerv && *(GLuint *)count == list->whole_count)
        *(GLuint *)count = list->shown_count;
    else if (id == CALL_glGetInteger64v && *(GLint64 *)count == list->whole_count)
        *(GLint64 *)count = list->shown_count;
    else if (id == CALL_glGetFloatv && *(GLfloat *)count == (GLfloat)list->whole_count)
        *(GLfloat *)count = (GLfloat)list->shown_count;
}

void hiding_invoke(api_function real, struct call *call) {
    enum call_id id = call->info->canonical;
    bool is_text = id == CALL_glGetString || id == CALL_glGetStringi;
    const struct list *list =
        !(call->info->flags & CALL_WINDOW_SYSTEM) &&
                call->args[0].u == (is_text ? GL_EXTENSIONS : GL_NUM_EXTENSIONS)
            ? current_list()
            : NULL;
    if (list && id == CALL_glGetStringi)
        call->args[1].u = driver_index(list, call->args[1].u);
    measure_invoke(real, call);
    if (list && id == CALL_glGetString && call->result.p)
        call->result.p = list->shown;
    else if (list && !is_text && call->args[1].p)
        mend_count(list, id, call->args[1].p);
}
