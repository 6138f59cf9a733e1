#include "inspector/layout.h"
#include "inspector/panels/panels.h"
#include <SDL_keycode.h>
#include <math.h>

#define HEADER_HEIGHT 42.0f
#define STATUS_HEIGHT 26.0f
#define MIN_PANEL 72.0f

enum side {
    LEFT,
    RIGHT,
    TOP,
    BOTTOM
};

/* The share of its area that each panel takes. Dragging a gap changes it. */
static struct {
    float draws, details, shaders, textures, uniforms;
} shares = {
    .draws = 0.24f, .details = 0.35f, .shaders = 0.32f, .textures = 0.23f, .uniforms = 0.47f};

/* Cuts a panel off one side, with a gap after it that can be dragged. */
static struct rect split(struct rect *area, const char *id, enum side side, float *share) {
    static struct rect (*const cuts[])(struct rect *, float) = {cut_left, cut_right, cut_top,
                                                                cut_bottom};
    bool is_column = side == LEFT || side == RIGHT;
    float start = is_column ? area->x : area->y, length = is_column ? area->width : area->height;
    struct rect panel =
        cuts[side](area, roundf(fmaxf(MIN_PANEL, fminf(*share * length, length - MIN_PANEL))));
    struct rect gap = cuts[side](area, GAP);
    struct touch touch = ui_touch(id, 0, gap);
    if (touch.is_hovered || touch.is_held) {
        ui_set_cursor(is_column ? UI_CURSOR_COLUMNS : UI_CURSOR_ROWS);
        ui_fill(rect_inset(gap, 2, 2), COLOR_ACCENT, 1);
    }
    if ((touch.drag.x || touch.drag.y) && length > 0) {
        float along = ((is_column ? touch.pointer.x : touch.pointer.y) - start) / length;
        *share = (side == LEFT || side == TOP ? along : 1 - along) - GAP / 2 / length;
        *share = fmaxf(0.05f, fminf(*share, 0.95f));
    }
    return panel;
}

void layout_draw(struct inspector *inspector) {
    struct rect area = rect_inset(ui_window(), GAP, 0);
    header_draw(inspector, cut_top(&area, HEADER_HEIGHT));
    status_draw(inspector, cut_bottom(&area, STATUS_HEIGHT));
    header_draw_banners(inspector, &area);
    struct rect draws = split(&area, "split draws", LEFT, &shares.draws),
                details = split(&area, "split details", RIGHT, &shares.details),
                shaders = split(&area, "split shaders", BOTTOM, &shares.shaders),
                textures = split(&details, "split textures", TOP, &shares.textures),
                uniforms = split(&details, "split uniforms", TOP, &shares.uniforms);
    /* Panels that are drawn earlier get their answers earlier. */
    picture_draw(inspector, area);
    draws_draw(inspector, draws);
    textures_draw(inspector, textures);
    uniforms_draw(inspector, uniforms);
    state_draw(inspector, details);
    if (inspector->shows_notices)
        notices_draw(inspector, shaders);
    else
        shaders_draw(inspector, shaders);
}

void layout_handle_key(struct inspector *inspector, int key) {
    struct place place = inspector->place;
    switch (key) {
    case SDLK_UP:
    case SDLK_DOWN:
        inspector_step(inspector, &place, key == SDLK_UP ? -1 : 1);
        inspector_select(inspector, place);
        break;
    case SDLK_PAGEUP:
    case SDLK_PAGEDOWN:
        inspector_select_frame(inspector, place.frame + (key == SDLK_PAGEUP ? -1 : 1));
        break;
    case SDLK_HOME:
    case SDLK_END:
        inspector_select(inspector, (struct place){place.frame, key == SDLK_HOME ? 0 : INT_MAX});
        break;
    case SDLK_n:
        inspector->shows_notices = !inspector->shows_notices;
        break;
    case SDLK_ESCAPE:
        inspector->shows_notices = false;
        inspector_select(inspector, place);
        break;
    default:
        picture_handle_key(inspector, key);
    }
}
