#include "inspector/ui/window.h"
#include "inspector/ui/transcript.h"
#include "core/base/message.h"
#include "inspector/ui/bridge.h"
#include "inspector/ui/display.h"
#include "inspector/ui/fonts.h"
#include "inspector/ui/renderer.h"
#include <SDL.h>
#include <stdatomic.h>

#define PREFERRED_WIDTH 1560
#define PREFERRED_HEIGHT 920
#define MIN_WIDTH 1000
#define MIN_HEIGHT 560
#define FRAME_ROOM 40
/* A click or a scroll takes effect in one pass, and shows in the following ones. */
#define SETTLING_PASSES 3
/* SDL can miss a signal that comes just before it sleeps. */
#define LONGEST_SLEEP_MS 2000

struct window {
    SDL_Window *handle;
    SDL_GLContext context;
    SDL_Cursor *cursors[UI_CURSOR_COUNT];
    enum ui_cursor cursor;
    float wanted_zoom;
    struct point wanted_size;
    int first_width, first_height;
    float zoom;  /* window coordinates for each point */
    float scale; /* pixels for each point, as the fonts were made */

    struct ui_input input;
    int passes_due;
    bool has_pointer, is_damaged, is_closed;
    /* ImGui samples buttons and keys, so each change needs passes of its own or a quick one is
     * lost. */
    int passes_owed;
    char *dropped_file;
    int pointer_x, pointer_y;
};

static atomic_bool takes_events;

/* In steps of a quarter, and no larger than lets the smallest window fit. */
static float fit_zoom(float zoom, const SDL_Rect *bounds) {
    zoom = fminf(zoom, fminf((float)bounds->w / MIN_WIDTH, (float)bounds->h / MIN_HEIGHT));
    return zoom >= 1.25f ? floorf(zoom * 4) / 4 : 1;
}

static void close_window(struct window *window) {
    if (window->context)
        SDL_GL_DeleteContext(window->context);
    if (window->handle)
        SDL_DestroyWindow(window->handle);
    window->context = window->handle = NULL;
}

static bool open_window(void *data) {
    struct window *window = data;
    SDL_Rect bounds = {0, 0, PREFERRED_WIDTH, PREFERRED_HEIGHT};
    SDL_GetDisplayUsableBounds(0, &bounds);
    /* Wayland does not tell how much of the screen its panels and the window's frame take. */
    bounds.w -= display_is_wayland() ? FRAME_ROOM : 0;
    bounds.h -= display_is_wayland() ? 2 * FRAME_ROOM : 0;
    float zoom = window->zoom =
        window->wanted_zoom ? window->wanted_zoom : fit_zoom(display_zoom(), &bounds);
    struct point size = window->wanted_size;
    int width = (int)((size.x >= MIN_WIDTH ? size.x : PREFERRED_WIDTH) * zoom),
        height = (int)((size.y >= MIN_HEIGHT ? size.y : PREFERRED_HEIGHT) * zoom);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_ES);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 0);
    SDL_GL_SetAttribute(SDL_GL_RED_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_GREEN_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_BLUE_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
    window->handle = SDL_CreateWindow("jgfx", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                      SDL_min(width, bounds.w), SDL_min(height, bounds.h),
                                      SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE |
                                          SDL_WINDOW_ALLOW_HIGHDPI | SDL_WINDOW_HIDDEN);
    window->context = window->handle ? SDL_GL_CreateContext(window->handle) : NULL;
    if (!window->context || !renderer_init()) {
        if (window->context)
            SDL_SetError("its shaders do not compile");
        close_window(window);
        return false;
    }
    SDL_SetWindowMinimumSize(window->handle, SDL_min((int)(MIN_WIDTH * zoom), bounds.w),
                             SDL_min((int)(MIN_HEIGHT * zoom), bounds.h));
    SDL_GetWindowSize(window->handle, &window->first_width, &window->first_height);
    return true;
}

struct window *window_create(const char *title, float scale, struct point size) {
    static const SDL_SystemCursor cursors[UI_CURSOR_COUNT] = {
        SDL_SYSTEM_CURSOR_ARROW, SDL_SYSTEM_CURSOR_CROSSHAIR, SDL_SYSTEM_CURSOR_SIZEWE,
        SDL_SYSTEM_CURSOR_SIZENS};
    struct window *window = calloc(1, sizeof *window);
    if (!window) {
        message("there is not enough memory.");
        return NULL;
    }
    window->wanted_zoom = scale;
    window->wanted_size = size;
    window->passes_due = SETTLING_PASSES;
    if (!fonts_init() || !display_open(open_window, window)) {
        window_destroy(window);
        return NULL;
    }
    for (int i = 0; i < UI_CURSOR_COUNT; i++)
        window->cursors[i] = SDL_CreateSystemCursor(cursors[i]);
    /* An input method would swallow keys. */
    SDL_StopTextInput();
    window_set_title(window, title);
    SDL_ShowWindow(window->handle);
    takes_events = true;
    return window;
}

void window_destroy(struct window *window) {
    if (!window)
        return;
    takes_events = false;
    if (window->scale)
        ui_finish();
    for (int i = 0; i < UI_CURSOR_COUNT; i++)
        SDL_FreeCursor(window->cursors[i]);
    close_window(window);
    SDL_free(window->dropped_file);
    display_close();
    free(window);
}

void window_wake(void) {
    if (takes_events)
        SDL_PushEvent(&(SDL_Event){.type = SDL_USEREVENT});
}

static void move_pointer(struct window *window, int x, int y) {
    window->has_pointer = true;
    window->pointer_x = x;
    window->pointer_y = y;
}

static enum ui_key editing_key(SDL_Keycode key, bool has_control) {
    static const SDL_Keycode keys[UI_KEY_COUNT] = {
        0,           SDLK_TAB,       SDLK_LEFT,     SDLK_RIGHT, SDLK_UP,
        SDLK_DOWN,   SDLK_PAGEUP,    SDLK_PAGEDOWN, SDLK_HOME,  SDLK_END,
        SDLK_DELETE, SDLK_BACKSPACE, SDLK_RETURN,   SDLK_a,     SDLK_c,
        SDLK_v,      SDLK_x,         SDLK_y,        SDLK_z,     SDLK_ESCAPE};
    bool is_vertical =
        key == SDLK_UP || key == SDLK_DOWN || key == SDLK_PAGEUP || key == SDLK_PAGEDOWN;
    if ((is_vertical && ui_typing() == UI_TYPING_LINE) || (key == SDLK_RETURN && has_control))
        return UI_KEY_NONE;
    for (enum ui_key known = UI_KEY_TAB; known < UI_KEY_COUNT; known++) {
        if (keys[known] == key && (has_control || key < SDLK_a || key > SDLK_z))
            return known;
    }
    return UI_KEY_NONE;
}

/* Returns the key, unless it is for a text field. */
static int handle_press(struct window *window, SDL_Keysym press) {
    bool has_control = press.mod & KMOD_CTRL, has_shift = press.mod & KMOD_SHIFT;
    SDL_Keycode key = press.sym == SDLK_KP_ENTER ? SDLK_RETURN : press.sym;
    if (press.mod & (KMOD_ALT | KMOD_GUI))
        return 0;
    window->is_closed |= has_control && key == SDLK_q;
    if (ui_typing() && (window->input.key = editing_key(key, has_control))) {
        window->input.has_control = has_control;
        window->input.has_shift = has_shift;
        window->passes_owed = 2;
        return key == SDLK_ESCAPE ? KEY_LEFT_FIELD : 0;
    }
    if (ui_typing() && !has_control && !(key & SDLK_SCANCODE_MASK))
        return 0;
    return key | (has_control ? KEY_CONTROL : 0) | (has_shift ? KEY_SHIFT : 0);
}

/* Returns the keycode, if the event is a press. */
static int handle_event(struct window *window, const SDL_Event *event) {
    window->passes_due = SETTLING_PASSES;
    switch (event->type) {
    case SDL_QUIT:
        window->is_closed = true;
        break;
    case SDL_KEYDOWN:
        return handle_press(window, event->key.keysym);
    case SDL_TEXTINPUT:
        SDL_strlcpy(window->input.typed, event->text.text, sizeof window->input.typed);
        window->passes_owed = 1;
        break;
    case SDL_DROPFILE:
        SDL_free(window->dropped_file);
        window->dropped_file = event->drop.file;
        return KEY_DROPPED_FILE;
    case SDL_MOUSEMOTION:
        move_pointer(window, event->motion.x, event->motion.y);
        break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        move_pointer(window, event->button.x, event->button.y);
        if (event->button.button == SDL_BUTTON_LEFT) {
            window->input.is_pressed = event->type == SDL_MOUSEBUTTONDOWN;
            window->passes_owed = 1;
        }
        break;
    case SDL_MOUSEWHEEL:
        window->input.wheel_x -= (float)event->wheel.x;
        window->input.wheel_y += (float)event->wheel.y;
        break;
    case SDL_WINDOWEVENT:
        window->is_damaged = true;
        if (event->window.event == SDL_WINDOWEVENT_LEAVE && !window->input.is_pressed)
            window->has_pointer = false;
        break;
    default:
        break;
    }
    return 0;
}

int window_next_key(struct window *window) {
    while (!window->is_closed && !window->passes_owed) {
        SDL_Event event;
        double wanted = window->passes_due ? 0 : ui_longest_sleep() * 1000;
        bool has_event = wanted < 1
                             ? SDL_PollEvent(&event)
                             : SDL_WaitEventTimeout(&event, (int)fmin(wanted, LONGEST_SLEEP_MS));
        if (!has_event && wanted <= LONGEST_SLEEP_MS)
            break;
        int key = has_event ? handle_event(window, &event) : 0;
        if (key)
            return key;
    }
    return 0;
}

const char *window_dropped_file(const struct window *window) {
    return window->dropped_file;
}

void window_set_title(struct window *window, const char *title) {
    if (strcmp(title, SDL_GetWindowTitle(window->handle)) != 0)
        SDL_SetWindowTitle(window->handle, title);
}

bool window_was_resized(const struct window *window, struct point *size) {
    int width, height;
    SDL_GetWindowSize(window->handle, &width, &height);
    *size =
        (struct point){roundf((float)width / window->zoom), roundf((float)height / window->zoom)};
    return !(SDL_GetWindowFlags(window->handle) & (SDL_WINDOW_MAXIMIZED | SDL_WINDOW_FULLSCREEN)) &&
           (width != window->first_width || height != window->first_height);
}

bool window_is_closed(const struct window *window) {
    return window->is_closed;
}

void window_begin(struct window *window) {
    struct ui_input *input = &window->input;
    int width, height;
    SDL_GetWindowSize(window->handle, &width, &height);
    SDL_GL_GetDrawableSize(window->handle, &input->width, &input->height);
    float density = width > 0 && input->width > 0 ? (float)input->width / (float)width : 1;
    /* The density changes when the window moves to another display. */
    if (fabsf(density * window->zoom - window->scale) > 0.02f) {
        if (window->scale)
            ui_finish();
        window->scale = density * window->zoom;
        ui_init(window->scale);
    }
    input->has_pointer = window->has_pointer;
    input->pointer =
        (struct point){(float)window->pointer_x * density, (float)window->pointer_y * density};
    input->seconds = (double)SDL_GetPerformanceCounter() / (double)SDL_GetPerformanceFrequency();
    transcript_begin();
    ui_begin(input);
    input->wheel_x = input->wheel_y = 0;
    input->key = UI_KEY_NONE;
    input->has_control = input->has_shift = false;
    input->typed[0] = '\0';
    window->passes_owed -= window->passes_owed > 0;
}

void window_end(struct window *window) {
    enum ui_cursor cursor;
    bool has_changed = ui_end(window->is_damaged, &cursor);
    if (has_changed)
        SDL_GL_SwapWindow(window->handle);
    if (cursor != window->cursor)
        SDL_SetCursor(window->cursors[window->cursor = cursor]);
    if (!ui_typing() != !SDL_IsTextInputActive())
        (ui_typing() ? SDL_StartTextInput : SDL_StopTextInput)();
    transcript_end(has_changed);
    window->is_damaged = false;
    window->passes_due -= window->passes_due > 0;
}
