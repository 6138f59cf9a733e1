/* What a fix works with. A fix looks at one stage, finds each place that a strict driver may
 * reject, and edits it without changing what the shader computes. The search then switches off
 * whatever this driver does not need. */
#pragma once
#include "replay/shader/repair.h"
#include "replay/shader/syntax.h"

#define RENAMED_PREFIX "jgfx_name_"

struct stage {
    struct source source;
    struct syntax syntax;
    uint32_t lines_added; /* above the code */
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
    const struct map *switched_off;
    struct map change_numbers;
    bool is_rehearsal; /* only to find the macros that must be expanded first */
};

struct fix {
    void (*run)(struct fixing *fixing);
    bool spans_stages; /* each subject is fixed in all stages or in none */
};

/* Whether to make a change, which is then reported. Changes of one fix, stage and `subject` stand
 * or fall together. */
bool fix_wanted(struct fixing *fixing, const char *subject, const struct token *place,
                const char *format, ...) __attribute__((format(printf, 4, 5)));
uint64_t fix_hash(const char *name);
/* Adds a name to one of the repair's sets. */
void fix_remember(struct fixing *fixing, struct map *set, const char *name);
/* Runs every fix but the changes whose keys are in `switched_off`. False past a limit. */
bool fixes_apply(struct repair *repair, const struct program_text *program,
                 const struct repair_host *host, const struct map *switched_off);
bool stage_read(struct stage *stage, const struct stage_text *text, const char *extensions);
void stage_finish(struct stage *stage);

/* Whether the stage has an external sampler that this host cannot run as it is. */
bool needs_plain_samplers(const struct stage *stage, const struct repair_host *host);

void fix_external_samplers(struct fixing *fixing);
