/* A shader's source with line numbers and colours, and its errors under their lines. */
#pragma once
#include "inspector/panels/source_search.h"

/* The parts of a line in sight. The last two have the height of its first row. */
struct source_line {
    struct rect whole, mark, margin;
};

struct source_view {
    const json_t *source; /* a string */
    const json_t *errors; /* each with `line` and `message`; may be NULL */
    int chosen_line;      /* from 1; 0 for none */
    int sought_line;      /* to be scrolled into sight; likewise */
    bool wraps;           /* long lines go on below, in place of a scroll bar */
    struct source_search *search;
    /* With this, a line has room for a mark at its left and a margin at its right. It needs
     * `wraps`, and is called before the line's text is drawn. */
    void (*decorate)(void *data, int line, const struct source_line *parts);
    void *data;
    float margin_width;
    /* Set by source_view_draw. */
    int clicked_line;
    bool is_double_clicked, is_mark_clicked;
    char hovered_word[128]; /* with the members that lead to it, as in light.color */
};

void source_view_draw(struct source_view *view, struct rect area);
/* Only the coloured text, as it lies in an editor: from `corner`, with no space between lines. */
void source_view_draw_text(const char *text, struct point corner, struct rect area,
                           struct source_search *search);

/* Among the state's programs, the shader of that stage, or failing that the last one. */
const json_t *shader_choose(const json_t *programs, const char *stage, const json_t **program);
/* The text that the replay runs, but for fixes: an edit that links, or else the captured one. */
const json_t *shader_running_source(const json_t *shader);
