/* A shader's source with line numbers and colours, and its errors under their lines. */
#pragma once
#include "inspector/panels/panels.h"

struct source_view {
    const json_t *source; /* a string */
    const json_t *errors; /* each with `line` and `message`; may be NULL */
    int chosen_line;      /* from 1; 0 for none */
    int sought_line;      /* to be scrolled into sight; likewise */
    bool wraps;           /* long lines go on below, in place of a scroll bar */
    /* Set by source_view_draw. */
    int clicked_line;
    bool is_double_clicked;
};

void source_view_draw(struct source_view *view, struct rect area);

/* Among the state's programs, the shader of that stage, or failing that the last one. */
const json_t *shader_choose(const json_t *programs, const char *stage, const json_t **program);
/* The text that the replay runs, but for fixes: an edit that links, or else the captured one. */
const json_t *shader_running_source(const json_t *shader);
