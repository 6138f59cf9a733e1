/* The shaders that a draw or a dispatch runs, as this driver compiles them, and what they do. */
#pragma once
#include "core/gl/program_interface.h"
#include "replay/glsl/repair.h"
#include "replay/glsl/syntax.h"
#include "replay/player/player.h"

struct shader_traits {
    bool has_source, has_fragment_stage, has_geometry_stage, has_tessellation;
    bool numbers_primitives; /* gl_PrimitiveID means something in the fragment shader */
    bool picks_viewport, has_views;
    bool writes_clip_distance, writes_cull_distance;
    bool may_drop_fragments; /* by discard or gl_SampleMask */
    bool writes_depth, tests_early;
    bool fetches;                   /* it reads what the framebuffer holds */
    bool stores_per_vertex, stores; /* to buffers, counters or images */
};

struct shaders {
    struct shader_traits traits;
    GLuint programs[PROGRAM_MAX_STAGES]; /* more than one only for a pipeline */
    int program_count;
    struct program_text text;
    int owners[REPAIR_MAX_STAGES]; /* for each stage, an index into `programs` */
    bool are_too_many;             /* for `text` */
    /* From shaders_parse. */
    bool is_parsed;
    struct source sources[REPAIR_MAX_STAGES];
    struct syntax syntaxes[REPAIR_MAX_STAGES];
    struct repair renaming;  /* the names that a later version keeps for itself */
    struct map instrumented; /* struct instrumented */
};

/* What the instrumenter made of them. */
struct instrumented {
    struct program_text text;
    char failure[512]; /* why it did not link, once that is known */
};

/* Keeps them for the length of one query. Zero it to start. */
struct shader_notes {
    struct map shaders;
};

/* Those that would run now. NULL if no program is in use, unless fixed functions can do without. */
struct shaders *shaders_find(struct shader_notes *notes, struct player *player, bool is_dispatch);
/* False if they have no source, or are past the limits of the front end. */
bool shaders_parse(struct shaders *shaders);
/* After that has failed: why, as a clause. */
const char *shaders_why_unread(const struct shaders *shaders);
/* The index of the stage's first shader, or -1. Only on the desktop can it have more. */
int shaders_stage(const struct shaders *shaders, GLenum stage);
/* The same for the one that defines main, once they are parsed. */
int shaders_main(const struct shaders *shaders, GLenum stage);
void shader_notes_finish(struct shader_notes *notes);

static inline bool traits_have_middle_stages(const struct shader_traits *traits) {
    return traits->has_geometry_stage || traits->has_tessellation;
}
