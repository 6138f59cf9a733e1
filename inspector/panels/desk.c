/* Makes the panels for a capture, and keeps which of them are in front. */
#include "inspector/panels/panels.h"

const struct panel_type *const panel_types[PANEL_COUNT] = {
#define PANEL(name) &name##_panel,
#include "inspector/panels/panel_list.h"
#undef PANEL
};

static struct panel *panel_create(const struct panel_type *type, struct desk *desk) {
    struct panel *panel = calloc(1, sizeof *panel + type->state_size);
    if (!panel)
        return NULL;
    *panel = (struct panel){type, desk->inspector, desk, .state = panel + 1};
    if (type->init)
        type->init(panel->state);
    return panel;
}

static void panel_destroy(struct panel *panel) {
    if (panel && panel->type->finish)
        panel->type->finish(panel->state);
    free(panel);
}

struct desk *desk_create(struct inspector *inspector) {
    struct desk *desk = malloc(sizeof *desk);
    if (!desk)
        return NULL;
    *desk = (struct desk){inspector, .hovered = DOCK_MAIN};
    for (int i = PANEL_COUNT; i--;) {
        if (!(desk->panels[i] = panel_create(panel_types[i], desk))) {
            desk_destroy(desk);
            return NULL;
        }
        desk->front[panel_types[i]->dock] = desk->panels[i];
    }
    return desk;
}

void desk_destroy(struct desk *desk) {
    for (int i = 0; desk && i < PANEL_COUNT; i++)
        panel_destroy(desk->panels[i]);
    free(desk);
}

void panel_bring_forward(struct panel *panel) {
    panel->desk->front[panel->type->dock] = panel;
    panel->desk->was_chosen[panel->type->dock] = true;
}

void panel_raise(struct panel *panel) {
    panel_bring_forward(panel);
    panel->desk->raised = panel->type->dock;
    panel->desk->has_large &= panel->desk->large == panel->type->dock;
}

void panel_suggest(struct panel *panel) {
    if (!panel->desk->was_chosen[panel->type->dock])
        panel->desk->front[panel->type->dock] = panel;
}

bool panel_is_in_front(const struct panel *panel) {
    return panel->desk->front[panel->type->dock] == panel;
}
