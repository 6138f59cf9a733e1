/* Editing a shader in the Shaders panel, and what came of an edit. */
#pragma once
#include "inspector/panels/panels.h"
#include "inspector/model/shader_edits.h"

/* It stays with that shader when another draw is selected. False if the text is too long. */
bool shader_editor_open(const struct shader_name *name, const char *title, const json_t *source);
bool shader_editor_is_open(void);
void shader_editor_apply(struct inspector *inspector);
void shader_editor_close(void);
/* Applies any changes, and closes. */
void shader_editor_finish(struct inspector *inspector);
void shader_editor_draw(struct inspector *inspector, struct panel *panel);

/* shader_outcome.c */

/* Cuts lines off the top that say whether the edit runs, and what it does to the times. */
void shader_outcome_draw(const struct inspector *inspector, struct rect *body, const json_t *edit);
/* Keeps the selected frame's times while there are no edits. NULL forgets them. */
void shader_outcome_keep_times(const struct inspector *inspector);
