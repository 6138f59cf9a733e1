/* An X error ends most programs, and XLockDisplay can be held by a thread that waits for the one
 * being recorded. So a window's size is asked over a short-lived connection of jgfx's own, which
 * takes none of the program's events, needs no XInitThreads, and fails harmlessly. */
#include "interposer/window_system/x11.h"
#include "interposer/common/loader.h"
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

/* The X protocol's reply to GetGeometry. */
struct geometry {
    uint8_t kind, depth;
    uint16_t sequence;
    uint32_t length, root;
    int16_t x, y;
    uint16_t width, height;
};

struct cookie {
    unsigned sequence;
};

static struct {
    void *const *global_lock;
    char *(*display_string)(void *display);
    const int *(*add_extension)(void *display); /* XExtCodes, which begins with the number */
    void *(*set_close_display)(void *display, int extension, int (*closing)(void *, void *));
    int (*sync)(void *display, int discards);
    void *(*connect)(const char *name, int *screen);
    void (*disconnect)(void *connection);
    struct cookie (*get_geometry)(void *connection, uint32_t drawable);
    struct geometry *(*get_geometry_reply)(void *connection, struct cookie cookie, void **error);
} x11;

#define FIND(member, name) x11.member = (__typeof__(x11.member))loader_dlsym(xlib, name)

static void load_once(void) {
    void *xlib = dlopen("libX11.so.6", RTLD_LAZY | RTLD_NOLOAD);
    if (xlib) {
        FIND(global_lock, "_Xglobal_lock");
        FIND(display_string, "XDisplayString");
        FIND(add_extension, "XAddExtension");
        FIND(set_close_display, "XESetCloseDisplay");
        FIND(sync, "XSync");
        /* Xlib is built on XCB, so its handle finds these too. */
        FIND(connect, "xcb_connect");
        FIND(disconnect, "xcb_disconnect");
        FIND(get_geometry, "xcb_get_geometry");
        FIND(get_geometry_reply, "xcb_get_geometry_reply");
    }
    dlerror();
}

void x11_load(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_once);
}

bool x11_has_locks(void) {
    return x11.global_lock && *x11.global_lock;
}

void x11_watch_close(void *display, int (*closing)(void *display, void *codes)) {
    const int *codes = x11.add_extension ? x11.add_extension(display) : NULL;
    if (codes)
        x11.set_close_display(display, *codes, closing);
}

void x11_sync(void *display) {
    if (x11.sync)
        x11.sync(display, false);
}

/* On the program's connection this could wait for XLockDisplay, or race with a thread that is in an
 * Xlib without locks, and glXQueryDrawable would end the program if the window were gone. */
bool x11_query_size(void *display, uintptr_t drawable, int32_t *width, int32_t *height) {
    if (!display || !x11.get_geometry_reply)
        return false;
    int saved_errno = errno;
    void *connection = x11.connect(x11.display_string(display), NULL);
    void *error = NULL;
    struct geometry *reply = x11.get_geometry_reply(
        connection, x11.get_geometry(connection, (uint32_t)drawable), &error);
    bool exists = reply;
    if (exists) {
        *width = reply->width;
        *height = reply->height;
    }
    free(reply);
    free(error);
    x11.disconnect(connection);
    errno = saved_errno;
    return exists;
}
