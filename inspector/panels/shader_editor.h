/* Editing a shader in the Shaders panel, and what came of an edit. */
#pragma once
#include "inspector/panels/source_search.h"
#include "inspector/model/shader_edits.h"

/* The latest times of a frame without edits. */
struct unedited {
    struct reply *profile;
    int frame;
};

struct editor {
    bool is_open, wants_focus, has_changes;
    struct shader_name name;
    struct phrase title;
    char text[MAX_EDITED_BYTES];
};

/* It stays with that shader when another draw is selected. False if the text is too long. */
bool shader_editor_open(struct editor *editor, const struct shader_name *name, const char *title,
                        const json_t *source);
void shader_editor_apply(struct editor *editor, struct inspector *inspector);
void shader_editor_draw(struct editor *editor, const struct unedited *unedited,
                        struct source_search *search, struct panel *panel);

/* shader_outcome.c */

/* Cuts lines off the top that say whether the edit runs, and what it does to the times. */
void shader_outcome_draw(const struct unedited *unedited, struct panel *panel, const json_t *edit);
