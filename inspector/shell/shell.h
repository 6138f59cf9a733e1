/* What surrounds the panels: their docks, the top and bottom lines, dialogs and keys. */
#pragma once
#include "inspector/panels/panels.h"
#include "inspector/ui/transcript.h"
#include "inspector/ui/dialog.h"

void docks_draw(struct desk *desk, struct rect area);
/* Gives the dock under the pointer the whole window, or gives that up. */
void docks_toggle_large(struct desk *desk);
void docks_forget_sizes(void);

void header_draw(struct desk *desk, struct rect area);
/* Cuts a banner off the top for each piece of news that must not be missed. */
void banners_draw(struct inspector *inspector, struct rect *area);
/* Cuts the line for editing a value off the top, if it is open. */
void what_if_draw(struct inspector *inspector, struct rect *area);
void status_draw(struct inspector *inspector, struct rect area);

void keys_handle(struct desk *desk, int key);
void keys_print(FILE *out);
void keys_show_help(void);
void keys_draw_help(void);

/* Shows the dialog that asks for a capture, with `problem` in it unless that is NULL. */
void application_ask_for_file(const char *problem);
