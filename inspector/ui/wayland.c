#include "inspector/ui/wayland.h"
#include "core/base/bytes.h"
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>
#include <wayland-client.h>

/* For a program that asks for the text and then does not read it. */
#define PATIENCE_MS 1000

struct globals {
    struct wl_seat *seat;
    struct wl_data_device_manager *manager;
};

static struct {
    struct wl_display *display;
    struct globals globals;
    struct wl_keyboard *keyboard;
    struct wl_pointer *pointer;
    uint32_t serial; /* of the latest key or button */
    uint32_t used_serial;
    struct wl_data_source *source;
    char *text;
} clipboard;

static void take_global(void *data, struct wl_registry *registry, uint32_t name,
                        const char *interface, uint32_t version) {
    struct globals *globals = data;
    if (!globals->seat && strcmp(interface, wl_seat_interface.name) == 0)
        globals->seat = wl_registry_bind(registry, name, &wl_seat_interface, 1);
    if (!globals->manager && strcmp(interface, wl_data_device_manager_interface.name) == 0 &&
        version >= WL_DATA_DEVICE_RELEASE_SINCE_VERSION)
        globals->manager = wl_registry_bind(registry, name, &wl_data_device_manager_interface,
                                            WL_DATA_DEVICE_RELEASE_SINCE_VERSION);
}

static void ignore_removal(void *data, struct wl_registry *registry, uint32_t name) {
    (void)data;
    (void)registry;
    (void)name;
}

static struct globals bind_globals(struct wl_display *display) {
    static const struct wl_registry_listener listener = {take_global, ignore_removal};
    struct globals globals = {0};
    struct wl_registry *registry = wl_display_get_registry(display);
    wl_registry_add_listener(registry, &listener, &globals);
    wl_display_roundtrip(display);
    wl_registry_destroy(registry);
    return globals;
}

static void destroy_proxy(void *proxy) {
    if (proxy)
        wl_proxy_destroy(proxy);
}

bool wayland_lacks_seat(void) {
    struct wl_display *display = wl_display_connect(NULL);
    if (!display)
        return false;
    struct globals globals = bind_globals(display);
    bool lacks_seat = !globals.seat;
    destroy_proxy(globals.seat);
    destroy_proxy(globals.manager);
    wl_display_disconnect(display);
    return lacks_seat;
}

/* For the events of the seat, its keyboard and pointer, a data device and a source. Few of them
 * matter. */
static int dispatch(const void *unused, void *proxy, uint32_t opcode,
                    const struct wl_message *message, union wl_argument *arguments);

static void *listen_to(void *proxy) {
    wl_proxy_add_dispatcher(proxy, dispatch, NULL, NULL);
    return proxy;
}

static void follow_capabilities(uint32_t capabilities) {
    if (!(capabilities & WL_SEAT_CAPABILITY_KEYBOARD)) {
        destroy_proxy(clipboard.keyboard);
        clipboard.keyboard = NULL;
    } else if (!clipboard.keyboard) {
        clipboard.keyboard = listen_to(wl_seat_get_keyboard(clipboard.globals.seat));
    }
    if (!(capabilities & WL_SEAT_CAPABILITY_POINTER)) {
        destroy_proxy(clipboard.pointer);
        clipboard.pointer = NULL;
    } else if (!clipboard.pointer) {
        clipboard.pointer = listen_to(wl_seat_get_pointer(clipboard.globals.seat));
    }
}

static void send_text(int fd) {
    const char *rest = clipboard.text;
    size_t size = strlen(rest);
    fcntl(fd, F_SETFL, O_NONBLOCK);
    while (size && poll(&(struct pollfd){fd, .events = POLLOUT}, 1, PATIENCE_MS) > 0) {
        ssize_t written = write(fd, rest, size);
        if (written <= 0)
            break;
        rest += written;
        size -= (size_t)written;
    }
    close(fd);
}

static void drop_source(void) {
    if (clipboard.source)
        wl_data_source_destroy(clipboard.source);
    free(clipboard.text);
    clipboard.source = NULL;
    clipboard.text = NULL;
}

static int dispatch(const void *unused, void *proxy, uint32_t opcode,
                    const struct wl_message *message, union wl_argument *arguments) {
    const char *event = message->name;
    (void)unused;
    (void)proxy;
    (void)opcode;
    if (strcmp(event, "capabilities") == 0)
        follow_capabilities(arguments[0].u);
    else if (strcmp(event, "key") == 0 || strcmp(event, "button") == 0)
        clipboard.serial = arguments[0].u;
    else if (strcmp(event, "keymap") == 0)
        close(arguments[1].h);
    else if (strcmp(event, "data_offer") == 0)
        wl_data_offer_destroy((struct wl_data_offer *)arguments[0].o);
    else if (strcmp(event, "send") == 0)
        send_text(arguments[1].h);
    else if (strcmp(event, "cancelled") == 0)
        drop_source();
    return 0;
}

void wayland_clipboard_open(struct wl_display *display) {
    clipboard.globals = bind_globals(display);
    if (clipboard.globals.seat && clipboard.globals.manager) {
        clipboard.display = display;
        listen_to(clipboard.globals.seat);
    }
}

void wayland_clipboard_close(void) {
    drop_source();
    follow_capabilities(0);
    destroy_proxy(clipboard.globals.seat);
    destroy_proxy(clipboard.globals.manager);
    memset(&clipboard, 0, sizeof clipboard);
}

/* The device lasts only for this, or a compositor could send dropped files to it and not to SDL's.
 * Its proxy must outlive the offers that are on their way, and its own queue keeps SDL's events
 * from being handled in the middle of a picture. */
static void set_selection(struct wl_data_source *source) {
    struct wl_event_queue *queue = wl_display_create_queue(clipboard.display);
    struct wl_data_device *device = listen_to(
        wl_data_device_manager_get_data_device(clipboard.globals.manager, clipboard.globals.seat));
    wl_proxy_set_queue((struct wl_proxy *)device, queue);
    wl_data_device_set_selection(device, source, clipboard.used_serial = clipboard.serial);
    wl_proxy_marshal((struct wl_proxy *)device, WL_DATA_DEVICE_RELEASE);
    wl_display_roundtrip_queue(clipboard.display, queue);
    destroy_proxy(device);
    wl_event_queue_destroy(queue);
}

bool wayland_copy(const char *text) {
    static const char *const types[] = {"text/plain;charset=utf-8", "text/plain", "UTF8_STRING"};
    char *copy = clipboard.display ? strdup(text) : NULL;
    if (!copy)
        return false;
    /* A held key repeats with no new event. */
    if (clipboard.source && clipboard.serial == clipboard.used_serial) {
        free(clipboard.text);
        clipboard.text = copy;
        return true;
    }
    struct wl_data_source *source =
        listen_to(wl_data_device_manager_create_data_source(clipboard.globals.manager));
    for (size_t i = 0; i < COUNT_OF(types); i++)
        wl_data_source_offer(source, types[i]);
    set_selection(source);
    drop_source();
    clipboard.source = source;
    clipboard.text = copy;
    return true;
}

const char *wayland_copied(void) {
    return clipboard.text;
}
