/* The code that makes a shader log its whole run, and what each part of that log stands for.
 *
 * A log is a row of events. Each begins with a slot whose first word holds its site's index and a
 * type. Up to three 32-bit components follow in that slot, and anything larger after it, as slots.h
 * lays it out. An event with no type has the site's `variable` after it, if there is one. */
#pragma once
#include "replay/analysis/probe/slots.h"
#include "replay/glsl/expression.h"
#include "replay/redraw/weave.h"

#define EVENT_SITE_BITS 20
/* Of an array in shared memory, and of all the listings of that in one log. */
#define SHARED_MAX_ELEMENTS 4096
#define SHARED_MAX_SLOTS 32768

/* One of the stage's shaders. Their lines and tokens are numbered as if they were one text. */
struct unit {
    const struct source *source;
    const struct syntax *syntax;
    int64_t line_shift;
    uint32_t first_order;
};

/* A place where a step stops. */
struct point {
    enum point_kind {
        POINT_STATEMENT,
        POINT_ENTER,
        POINT_LEAVE,
        POINT_CONDITION,
        POINT_NEXT, /* the last part of a for's head */
        POINT_RETURN,
        POINT_JUMP,
        POINT_DISCARD,
        POINT_BARRIER,
    } kind;
    const struct statement *statement;
    const struct token *token;
    const struct unit *unit;
    uint32_t loop; /* 1 + the index of the innermost, or 0 */
    /* A store takes a driver long to compile, so a point has no mark where an event implies it. */
    bool has_event, has_calls;
    struct bytes after; /* statements to follow it */
};

struct loop {
    const struct statement *statement;
    const struct unit *unit;
    uint32_t parent; /* 1 + its index, or 0 */
};

/* A place that logs an event. */
struct site {
    enum site_kind {
        SITE_MARK,      /* a step begins */
        SITE_WRITE,     /* to the expression, or else to the variable */
        SITE_FORGET,    /* the same, but with no way to log the value */
        SITE_READ,      /* of a buffer or shared memory */
        SITE_OPERAND,   /* an index or an argument, for a later event */
        SITE_TEXEL,     /* what a call read or stored */
        SITE_CALL,      /* whose arguments will be needed */
        SITE_CONDITION, /* its result */
        SITE_RETURN,    /* with any result */
        /* These belong to no point. */
        SITE_INPUT,
        SITE_OUTPUT,
        SITE_OUTPUTS, /* before each set of those */
        SITE_SHARED,
    } kind;
    uint32_t point; /* 1 + its index */
    const struct expression *expression;
    struct variable variable;
    int change; /* to add to the value, which is from before a ++ or -- */
};

struct plan {
    GLenum stage;
    bool logs_only_outputs; /* and leaves the rest of the shader as it is */
    struct unit units[REPAIR_MAX_STAGES];
    int unit_count;
    struct bytes points, loops, sites;
    struct weave weave;
    struct bytes declarations, code; /* for the instrument */
    struct bytes unlisted;           /* names, each with a NUL, of variables too large to log */
    size_t output_count;
    bool has_shared_memory;
};

/* Needs the stage and the units. `active` is as for scope_list. False without memory. */
bool plan_make(struct plan *plan, const struct map *active);
void plan_finish(struct plan *plan);

static inline struct point *plan_point(const struct plan *plan, uint32_t number) {
    return &ARRAY_OF(struct point, plan->points)[number - 1];
}

static inline const struct loop *plan_loop(const struct plan *plan, uint32_t number) {
    return &ARRAY_OF(struct loop, plan->loops)[number - 1];
}

static inline int site_most_elements(const struct site *site) {
    return site->kind == SITE_SHARED ? SHARED_MAX_ELEMENTS : SLOTS_MAX_ELEMENTS;
}

/* The rest is for the plan's own files. */

/* notes.c */
uint32_t plan_add_site(struct plan *plan, struct site site);
/* Makes the span an expression that logs its value too. */
void plan_note(struct plan *plan, struct span span, struct site site);
/* Makes it one that first logs the site, with no value. */
void plan_mark(struct plan *plan, struct span span, struct site site);
/* Appends statements that log the site's variable, whose value `glsl` has. Takes from `budget` as
 * slots_write does, or from one of its own for NULL. Without enough, it logs only the site. */
void plan_log(struct plan *plan, struct site site, const char *glsl, int *budget,
              struct bytes *code);
/* The functions that the insertions call. */
void plan_add_functions(struct plan *plan, const struct map *active);

/* plan_expressions.c. Adds the sites that are the expression's own, and not its operands'. */
void plan_expression(struct plan *plan, const struct expression *expression, uint32_t point);
void plan_condition(struct plan *plan, const struct expression *condition, uint32_t number);
/* Of a call that reads a texel, those arguments, or NULL. The level can be a sample's number. */
const struct expression *call_offset(const struct expression *call);
const struct expression *call_level(const struct expression *call);
/* Whether the log has to tell which call it was that entered the function. */
bool function_needs_arguments(const struct symbol *function);
