#include "inspector/ui/display.h"
#include "core/base/message.h"
#include "inspector/ui/wayland.h"
#include <SDL.h>
#include <SDL_syswm.h>
#include <X11/Xlib.h>

#define PLAIN_DPI 96

static char *pasted;

static bool has_variable(const char *name) {
    const char *value = getenv(name);
    return value && *value;
}

/* Wayland first, since a compositor enlarges X11's windows by blurring them. Earlier versions of
 * SDL give a Wayland window no frame under GNOME. Left to itself, SDL would also fall back to a
 * driver whose windows nobody can see. */
static int list_drivers(const char *drivers[2]) {
    SDL_version version;
    int count = 0;
    SDL_GetVersion(&version);
    bool has_wayland = has_variable("WAYLAND_DISPLAY"),
         is_recent = SDL_VERSIONNUM(version.major, version.minor, version.patch) >=
                     SDL_VERSIONNUM(2, 0, 22);
    if (has_variable("SDL_VIDEODRIVER")) {
        drivers[count++] = getenv("SDL_VIDEODRIVER");
        return count;
    }
    if (has_wayland && is_recent)
        drivers[count++] = "wayland";
    if (has_variable("DISPLAY"))
        drivers[count++] = "x11";
    if (has_wayland && !is_recent)
        drivers[count++] = "wayland";
    return count;
}

static bool start_driver(const char *name) {
    if (strcasecmp(name, "wayland") != 0 || !wayland_lacks_seat())
        return SDL_VideoInit(name) == 0;
    SDL_SetError("the Wayland compositor has no keyboard or pointer");
    return false;
}

static void open_clipboard(SDL_Window *window) {
    SDL_SysWMinfo info;
    SDL_VERSION(&info.version);
    if (SDL_GetWindowWMInfo(window, &info) && info.subsystem == SDL_SYSWM_WAYLAND)
        wayland_clipboard_open(info.info.wl.display);
}

bool display_open(bool (*open)(void *data), void *data) {
    const char *drivers[2];
    char problem[512] = "neither DISPLAY nor WAYLAND_DISPLAY is set";
    bool had_display = false;
    SDL_SetHint("SDL_VIDEO_X11_FORCE_EGL", "1");
    SDL_SetHint(SDL_HINT_OPENGL_ES_DRIVER, "1");
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    for (int i = 0, count = list_drivers(drivers); i < count; i++) {
        bool has_display = start_driver(drivers[i]);
        if (has_display && open(data)) {
            open_clipboard(SDL_GL_GetCurrentWindow());
            return true;
        }
        if (has_display || !had_display)
            snprintf(problem, sizeof problem, "%s", SDL_GetError());
        had_display |= has_display;
        SDL_VideoQuit();
    }
    message("cannot open %s (%s). To get pictures without one, run jgfx replay FILE --png DIR.",
            had_display ? "an OpenGL ES 3 window" : "a display", problem);
    return false;
}

void display_close(void) {
    wayland_clipboard_close();
    SDL_free(pasted);
    SDL_VideoQuit();
    SDL_Quit();
}

void display_copy(const char *text) {
    if (!wayland_copy(text))
        SDL_SetClipboardText(text);
}

const char *display_paste(void) {
    SDL_free(pasted);
    pasted = wayland_copied() ? SDL_strdup(wayland_copied()) : SDL_GetClipboardText();
    return pasted;
}

bool display_is_wayland(void) {
    return strcmp(SDL_GetCurrentVideoDriver(), "wayland") == 0;
}

/* Where GNOME, KDE and Xfce keep the scale that the user chose. 0 if it is not set. */
static float desktop_zoom(void) {
    Display *display = XOpenDisplay(NULL);
    const char *dpi = display ? XGetDefault(display, "Xft", "dpi") : NULL;
    float zoom = dpi ? strtof(dpi, NULL) / PLAIN_DPI : 0;
    if (display)
        XCloseDisplay(display);
    return zoom;
}

/* X11 leaves scaling to programs. Wayland does it by giving the window more pixels. */
float display_zoom(void) {
    if (strcmp(SDL_GetCurrentVideoDriver(), "x11") != 0)
        return 1;
    float zoom = desktop_zoom(), dpi = 0;
    SDL_Rect screen;
    const char *setting = getenv("GDK_SCALE");
    if (setting)
        zoom = fmaxf(zoom, strtof(setting, NULL));
    /* Some screens misreport their size, so this guess must leave plenty of room. */
    if (!(zoom > 0) && SDL_GetDisplayDPI(0, NULL, &dpi, NULL) == 0 &&
        SDL_GetDisplayBounds(0, &screen) == 0)
        zoom = fminf(dpi / PLAIN_DPI, fminf((float)screen.w / 1280, (float)screen.h / 720));
    return zoom;
}
