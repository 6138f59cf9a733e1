/* Each panel is one file, with one function that draws it into an area. */
#ifndef INSPECTOR_PANELS_H
#define INSPECTOR_PANELS_H

#include "inspector/inspector.h"
#include "inspector/ui/widgets.h"

void draws_draw(struct inspector *inspector, struct rect area);
void header_draw(struct inspector *inspector, struct rect area);
/* Cuts a banner off the top for each piece of bad news. */
void header_draw_banners(struct inspector *inspector, struct rect *area);
void notices_draw(struct inspector *inspector, struct rect area);
void picture_draw(struct inspector *inspector, struct rect area);
void picture_handle_key(struct inspector *inspector, int key);
void shaders_draw(struct inspector *inspector, struct rect area);
void state_draw(struct inspector *inspector, struct rect area);
void status_draw(struct inspector *inspector, struct rect area);
void textures_draw(struct inspector *inspector, struct rect area);
void uniforms_draw(struct inspector *inspector, struct rect area);

struct panel {
    struct rect bar; /* what the title leaves of the top line */
    struct rect body;
};

struct panel panel_begin(struct rect area, const char *title);
void panel_end(void);
/* The selected draw's state. If it is still the last selection's, the panel is marked and faded.
 * NULL, after saying why in the panel, if there is none. */
const json_t *panel_state(const struct inspector *inspector, struct panel *panel);
/* The same, but also NULL where the draw runs no program. */
const json_t *panel_program_state(const struct inspector *inspector, struct panel *panel);

struct verdict {
    uint32_t color;
    const char *summary;
    struct phrase detail;
};

/* Whether the frame's replay matches the device. */
struct verdict panel_verdict(const struct inspector *inspector, const struct frame *frame);

#endif
