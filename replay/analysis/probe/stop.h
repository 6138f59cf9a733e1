/* The point in a shader's code that a line stands for. */
#pragma once
#include "replay/glsl/syntax.h"

struct stop {
    enum stop_moment {
        STOP_BEFORE,
        STOP_AFTER,
        STOP_ENTERING,
        STOP_LEAVING
    } moment;
    const struct statement *statement; /* a block, for the last two */
    const struct token *next;          /* the probe goes just before this */
    const struct token *viewpoint;     /* and sees what this token sees */
    bool needs_braces;                 /* around the statement and the probe */
};

/* False if no code runs on that line. */
bool stop_find(const struct syntax *syntax, uint32_t line, struct stop *stop);
/* False if there is no main. */
bool stop_at_end(const struct syntax *syntax, struct stop *stop);
/* The first line after `line` that begins a statement, or 0. */
uint32_t stop_next_line(const struct syntax *syntax, uint32_t line);
