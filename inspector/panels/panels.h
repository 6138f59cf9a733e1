/* Each panel is one file that defines a `struct panel_type`, and one row of panel_list.h. */
#pragma once
#include "inspector/model/inspector.h"
#include "inspector/ui/viewer.h"
#include "inspector/ui/widgets.h"
#include "inspector/ui/window.h"

/* A place in the window. The panels that share one are its tabs. */
enum dock {
    DOCK_LEFT,
    DOCK_MAIN,
    DOCK_BOTTOM,
    DOCK_RIGHT_TOP,
    DOCK_RIGHT_MIDDLE,
    DOCK_RIGHT_BOTTOM,
    DOCK_COUNT
};

/* A number beside a tab's name. */
struct badge {
    int count; /* 0 for none */
    uint32_t color;
};

struct panel {
    const struct panel_type *type;
    struct inspector *inspector;
    struct desk *desk;
    void *state;
    struct badge badge;
    /* While it is drawn: what the tabs leave of the top line, and the rest. */
    struct rect bar, body;
};

struct shortcut {
    int key;          /* see window.h */
    const char *help; /* NULL to share the line of the row before */
    void (*run)(struct panel *panel, int key);
};

struct panel_type {
    const char *name;
    enum dock dock;
    int key; /* brings it to the front; may be 0 */
    void (*draw)(struct panel *panel);
    /* The rest may be left out. A panel is created with this much state, all zeros, when a capture
     * is opened, and is destroyed with the capture. */
    size_t state_size;
    void (*init)(void *state), (*finish)(void *state);
    struct badge (*update)(struct panel *panel); /* in every pass, also while it is hidden */
    const struct shortcut *shortcuts; /* ends with an empty row; they work while it is hidden too */
    void (*search)(struct panel *panel, int key); /* takes Ctrl+F and F3 while it is in use */
};

#define PANEL(name) extern const struct panel_type name##_panel;
#include "inspector/panels/panel_list.h"
#undef PANEL

enum {
#define PANEL(name) PANEL_##name,
#include "inspector/panels/panel_list.h"
#undef PANEL
    PANEL_COUNT
};

/* A dock's first is in front at the start. */
extern const struct panel_type *const panel_types[PANEL_COUNT];

/* The panels of one capture. */
struct desk {
    struct inspector *inspector;
    struct panel *panels[PANEL_COUNT], *front[DOCK_COUNT];
    bool was_chosen[DOCK_COUNT];
    enum dock hovered, raised, large;
    bool has_large; /* that dock has the whole window */
};

/* NULL without memory. The inspector must outlive it. */
struct desk *desk_create(struct inspector *inspector);
void desk_destroy(struct desk *desk);

void panel_raise(struct panel *panel);
/* The same, but an enlarged panel stays so. */
void panel_bring_forward(struct panel *panel);
/* Only if the user has not chosen a tab of that dock. */
void panel_suggest(struct panel *panel);
bool panel_is_in_front(const struct panel *panel);

/* Cuts a line for buttons off the top of the body. */
struct rect panel_toolbar(struct panel *panel);
/* Asks, and gives the answer. Until there is one, or if the query failed, it says so in `area` and
 * gives NULL. */
struct reply *panel_ask(struct inspector *inspector, const struct request *request,
                        struct rect area);
/* If the answer failed its check, cuts a line that says so off the top of `area`, and is true. */
bool panel_draw_check(struct rect *area, const json_t *answer);
/* The selected draw's state. If it is still the last selection's, the panel is marked and faded.
 * NULL, after saying why in the panel, if there is none. */
const json_t *panel_state(struct panel *panel);
/* The same, but also NULL where the draw runs no program. */
const json_t *panel_program_state(struct panel *panel);
/* Says which draw or call is selected, in the panel's bar. */
void panel_draw_selection(struct panel *panel);

/* At the right, with up to that many digits where the cell has room. */
void panel_draw_number(struct rect cell, const json_t *value, int digits, uint32_t color);
/* Cuts a number to type or to step off the left. It starts from `shown`, and sets `chosen` if it is
 * changed. */
void panel_choose_number(struct rect *line, const char *id, long long shown, long long last,
                         int *chosen);
/* The ground for one of the state's values, which a click edits. Gives whether it was clicked. */
bool panel_draw_editable(const json_t *item, int index, struct rect area);
/* After viewer_draw: a click chooses the pixel, and the chosen one is marked. */
void panel_pick_pixel(struct inspector *inspector, const struct viewer *viewer, struct rect area);

struct verdict {
    uint32_t color;
    const char *summary;
    struct phrase detail;
};

/* Whether the frame's replay matches the device. */
struct verdict panel_verdict(const struct inspector *inspector, const struct frame *frame);
