/* What a fix works with. A fix looks at one stage, finds each place that a strict driver may
 * reject, and edits it without changing what the shader computes. The search then switches off
 * whatever this driver does not need. */
#pragma once
#include "replay/glsl/declarations.h"
#include "replay/glsl/repair.h"

struct stage {
    struct source source;
    struct syntax syntax;
    uint32_t lines_added; /* above the code */
};

/* Which changes to make. */
struct selection {
    struct map switched_off; /* by their keys */
    int least_version;       /* to which every stage is raised */
};

struct fixing {
    const struct repair_host *host;
    struct repair *repair;
    struct stage stages[REPAIR_MAX_STAGES];
    int stage_count;
    struct stage *stage; /* the one to edit, and its parts */
    struct source *source;
    const struct syntax *syntax;

    const struct fix *fix;
    const struct selection *selection;
    struct map change_numbers;
    bool is_rehearsal; /* only to find the macros that must be expanded first */
};

struct fix {
    void (*run)(struct fixing *fixing);
    bool spans_stages; /* each subject is fixed in all stages or in none */
    int repeats;       /* further runs, for places that lie within each other */
};

/* Whether to make a change, which is then reported. Changes of one fix, stage and `subject` stand
 * or fall together. */
bool fix_wanted(struct fixing *fixing, const char *subject, const struct token *place,
                const char *format, ...) __attribute__((format(printf, 4, 5)));
/* Before the first code, on its line. */
void fix_insert_at_top(struct fixing *fixing, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
uint64_t fix_hash(const char *name);
/* Adds a name to one of the repair's sets. */
void fix_remember(struct fixing *fixing, struct map *set, const char *name);
/* Likewise, but by the name that the program knows, whether or not it has been changed. */
void fix_remember_uniform(struct fixing *fixing, struct map *set, const char *name);
/* Runs every fix. False past a limit. */
bool fixes_apply(struct repair *repair, const struct program_text *program,
                 const struct repair_host *host, const struct selection *selection);
bool stage_read(struct stage *stage, const struct stage_text *text, const char *extensions);
void stage_finish(struct stage *stage);

/* Whether the stage has an external sampler that this host cannot run as it is. */
bool needs_plain_samplers(const struct stage *stage, const struct repair_host *host);

void fix_byte_order_mark(struct fixing *fixing);
void fix_unknown_version(struct fixing *fixing);
void fix_low_version(struct fixing *fixing);
void fix_text_after_directives(struct fixing *fixing);
void fix_undefined_macros(struct fixing *fixing);
void fix_token_pasting(struct fixing *fixing);
void fix_external_samplers(struct fixing *fixing);
void fix_required_extensions(struct fixing *fixing);
void fix_reserved_names(struct fixing *fixing);
void fix_legacy_words(struct fixing *fixing);
void fix_legacy_outputs(struct fixing *fixing);
void fix_qualifier_order(struct fixing *fixing);
void fix_implicit_conversions(struct fixing *fixing);
void fix_uniform_initializers(struct fixing *fixing);
void fix_variable_initializers(struct fixing *fixing);
void fix_sampler_indices(struct fixing *fixing);
void fix_default_precision(struct fixing *fixing);
void fix_uniform_precision(struct fixing *fixing);
void fix_interpolation(struct fixing *fixing);
void fix_centroid(struct fixing *fixing);
void fix_invariance(struct fixing *fixing);
void fix_late_extensions(struct fixing *fixing);
