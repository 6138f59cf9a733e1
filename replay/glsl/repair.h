/* Finds the fewest fixes with which a program's shaders link. Nothing here calls GL. */
#pragma once
#include "core/base/bytes.h"
#include "core/api/gl.h"
#include "core/base/map.h"

#define REPAIR_MAX_STAGES 6
/* Goes before a name that the language keeps for itself. */
#define RENAMED_PREFIX "jgfx_name_"

struct program_text {
    struct stage_text {
        GLenum stage;
        struct bytes text;
    } stages[REPAIR_MAX_STAGES];
    int count;
};

struct change {
    uint64_t key;
    int stage;       /* an index into the program's */
    uint32_t line;   /* of the first place, in the original */
    uint32_t places; /* how many there are */
    char what[200];
};

struct repair {
    struct program_text fixed;
    struct bytes changes;         /* struct change */
    struct map renamed;           /* hashes of the words that gave way */
    struct map external_samplers; /* hashes of uniforms' names, without their subscripts */
    /* By stage, the uniforms that lost an initializer: hashes of their names, and GLSL that
     * declares each as a constant. */
    struct map initialized[REPAIR_MAX_STAGES];
    struct bytes constants[REPAIR_MAX_STAGES];
    struct bytes initial_values; /* for the caller, who works them out */
    const char *refusal;         /* why no repair was sought, or NULL */
};

struct repair_host {
    const char *extensions;
    int version; /* the highest of GLSL ES, as in #version */
    bool (*links)(void *data, const struct repair *repair);
    void *data;
};

/* Whether the shaders would go wrong here even if they linked. */
bool repair_is_forced(const struct program_text *program, const struct repair_host *host);
/* False if no fixes help. Either way `repair` is to be finished. */
bool repair_search(struct repair *repair, const struct program_text *program,
                   const struct repair_host *host);
void repair_finish(struct repair *repair);
void program_text_finish(struct program_text *program);

/* Appends what a uniform, a block, an attribute or an output is called after the repair. */
void repair_rename(const struct repair *repair, const char *name, struct bytes *renamed);
/* The reverse, in place, for any repair. */
void repair_restore_name(char *name);
/* These take a uniform's name as GL lists it, from before or after the repair. */
bool repair_was_external(const struct repair *repair, const char *uniform);
bool repair_was_initialized(const struct repair *repair, int stage, const char *uniform);
/* "vertex" and so on. */
const char *stage_name(GLenum stage);
/* The reverse, in any case; 0 if there is none. */
GLenum stage_named(const char *name);
