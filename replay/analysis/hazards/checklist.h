/* The checks that are woven into one stage, each of which is a numbered site. */
#pragma once
#include "replay/analysis/hazards/hazards.h"
#include "replay/glsl/variable_use.h"
#include "replay/redraw/weave.h"

/* Numbers of sites are logged in 16 bits. */
#define MAX_SITES 65535
#define MAX_SHARED_INDICES 4
#define INDEX_OUTSIDE 0xffff
#define MAX_MUTED 8
/* Of an expression that a check repeats. It keeps the added text in step with the shader's. */
#define MAX_SPELLED_TOKENS 64

enum site_kind {
    SITE_NONE, /* the first, so that 0 is no site */
    SITE_INDEX,
    SITE_TEXEL,
    SITE_OVERHANG, /* follows each SITE_TEXEL */
    SITE_SHARED,
    SITE_OUTPUT,    /* a value leaves the invocation */
    SITE_INPUT,     /* one comes in, which may be NaN already */
    SITE_OPERATION, /* one is worked out */
};

struct site {
    enum site_kind kind;
    const struct expression *expression;
    struct variable_use use; /* of shared memory */
    bool logs_value;         /* for an atomic function, whether it changed anything */
    bool is_peek;            /* a read that an atomic function goes on to check */
};

struct checklist {
    const struct action *action;
    const struct source *source;
    const struct syntax *syntax;
    int stage;
    struct bytes running; /* from expressions_find_running */
    struct bytes sites;
    struct weave weave;
    struct bytes declarations, code;
    struct map defined; /* the functions for single types that `code` has */
    bool has_shared;
    const char *shared_gap; /* why shared memory is not followed, or NULL */
};

/* The storage begins with this. A slot for each site follows, and then the log. */
struct results {
    uint32_t invocations, logged;
};

/* What the invocations found at one site. */
struct slot {
    uint32_t count, inverted_first; /* the lowest key of those invocations */
    uint32_t is_claimed;            /* by the one that wrote the rest */
    int32_t who[3], at[3], size[3]; /* for a NaN, `at` begins with the site of the output */
};

/* One use of shared memory. Those of one invocation are logged in their order. */
struct touch {
    uint32_t group, barriers; /* that its invocation has passed */
    uint16_t site, invocation;
    uint16_t indices[MAX_SHARED_INDICES];
    uint32_t value; /* a hash of what it wrote */
};

/* As the shader reads jgfx_ask. */
union ask {
    struct {
        GLint log_start, log_room, group_step, counts_invocations;
        GLint muted[MAX_MUTED]; /* sites that report nothing, and whose NaNs become numbers */
        GLint target_height;
    };
    GLint vectors[REDRAW_ASK_VECTORS][4];
};

/* checklist.c */
void checklist_init(struct checklist *list, const struct action *action, int stage);
void checklist_finish(struct checklist *list);
/* Returns its number. */
int checklist_add(struct checklist *list, struct site site);
bool checklist_runs(const struct checklist *list, const struct expression *expression);
/* Puts two texts around the expression, of which the second is formatted. */
void checklist_wrap(struct checklist *list, const struct expression *expression,
                    const char *opening, const char *closing, ...)
    __attribute__((format(printf, 4, 5)));
/* Defines `TYPE name(TYPE jgfx_v, parameters)` for the type, once. The body runs for each column,
 * which it has as the uvec4 jgfx_bits, and may set jgfx_mends to replace the NaNs. */
void checklist_define(struct checklist *list, struct type type, const char *name,
                      const char *parameters, const char *body);
bool checklist_link(struct checklist *list, struct variant *variant, struct error *error);

static inline const struct site *checklist_site(const struct checklist *list, size_t number) {
    return &ARRAY_OF(struct site, list->sites)[number];
}

static inline size_t checklist_site_count(const struct checklist *list) {
    return ARRAY_COUNT(struct site, list->sites);
}

/* Each of these weaves in one kind of check, and is called in this order if at all. */
void bounds_weave(struct checklist *list);
void shared_weave(struct checklist *list);
void nans_weave_operations(struct checklist *list);
void nans_weave_outputs(struct checklist *list);

/* bounds.c: appends GLSL for the length of what an index expression indexes. False if unknown. */
bool bounds_spell_length(const struct expression *element, struct bytes *text);

/* races.c: appends the hazards that a log shows. One that is not whole cannot show that memory was
 * never written. False without memory. */
bool races_find(const struct checklist *list, const struct touch *log, size_t count, bool is_whole,
                struct bytes *hazards);
