/* Each panel is one file that defines a `struct panel_type`, and one row of panel_list.h. */
#pragma once
#include "inspector/model/inspector.h"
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

struct panel {
    struct rect bar; /* what the tabs leave of the top line */
    struct rect body;
};

/* A number beside a tab's name. */
struct badge {
    int count; /* 0 for none */
    uint32_t color;
};

struct shortcut {
    int key;          /* see window.h */
    const char *help; /* NULL to share the line of the row before */
    void (*run)(struct inspector *inspector, int key);
};

struct panel_type {
    const char *name;
    enum dock dock;
    int key; /* brings it to the front; may be 0 */
    void (*draw)(struct inspector *inspector, struct panel *panel);
    /* The rest may be NULL. This one runs in every pass, also while the panel is hidden. */
    struct badge (*update)(struct inspector *inspector);
    const struct shortcut *shortcuts; /* ends with an empty row; they work while it is hidden too */
    void (*reset)(void);              /* another capture has been opened */
};

#define PANEL(name) extern const struct panel_type name##_panel;
#include "inspector/panels/panel_list.h"
#undef PANEL
/* Ends with NULL. A dock's first is in front at the start. */
extern const struct panel_type *const panel_types[];

void panel_raise(const struct panel_type *type);
/* The same, but an enlarged panel stays so. */
void panel_bring_forward(const struct panel_type *type);
/* Only if the user has not chosen a tab of that dock. */
void panel_suggest(const struct panel_type *type);
bool panel_is_in_front(const struct panel_type *type);

/* Cuts a line for buttons off the top of the body. */
struct rect panel_toolbar(struct panel *panel);
/* Asks, and gives the answer. Until there is one, or if the query failed, it says so in `area` and
 * gives NULL. */
const struct reply *panel_ask(struct inspector *inspector, const struct request *request,
                              struct rect area);
/* The selected draw's state. If it is still the last selection's, the panel is marked and faded.
 * NULL, after saying why in the panel, if there is none. */
const json_t *panel_state(const struct inspector *inspector, struct panel *panel);
/* The same, but also NULL where the draw runs no program. */
const json_t *panel_program_state(const struct inspector *inspector, struct panel *panel);
/* Says which draw or call is selected, in the panel's bar. */
void panel_draw_selection(const struct inspector *inspector, struct panel *panel);

struct verdict {
    uint32_t color;
    const char *summary;
    struct phrase detail;
};

/* Whether the frame's replay matches the device. */
struct verdict panel_verdict(const struct inspector *inspector, const struct frame *frame);
