/* What a draw's shaders do, and versions of them that report each fragment. */
#pragma once
#include "replay/redraw/variant.h"

struct program_traits {
    bool has_source, has_fragment_stage;
    bool has_geometry_stage;
    bool has_middle_stages;  /* geometry or tessellation */
    bool numbers_primitives; /* gl_PrimitiveID means something in the fragment shader */
    bool may_drop_fragments; /* by discard or gl_SampleMask */
    bool writes_depth, tests_early;
    bool stores_per_vertex, stores; /* to buffers, counters or images */
};

struct reporting {
    /* GLSL that defines `void jgfx_report(bool is_discarded)`, which ends each fragment. It has
     * the storage `uint jgfx_words[]`, the uniform `ivec4 jgfx_ask[2]`, and these functions:
     * uvec4 jgfx_output(), float jgfx_depth(), bool jgfx_is_front(), and int jgfx_instance(),
     * jgfx_primitive(), jgfx_layer(), jgfx_samples() and jgfx_sample_mask(), which give -1 for all
     * or unknown. */
    const char *code;
    int output; /* the draw buffer that jgfx_output is about */
    bool tests_early, tells_instance, tells_layer;
    bool outlines; /* triangles become their edges; bit 3 of jgfx_ask[0].z says that CCW is front */
    GLuint binding;
    /* Set by programs_begin_reporting. */
    enum value_type output_type; /* VALUE_VOID if the shader has no such output */
    struct variant variant;
};

/* Keeps all that for the length of one query. Zero it to start. */
struct program_notes {
    struct map programs, texts;
};

/* These are about the programs that a draw would run now. NULL if there are none. */
const struct program_traits *programs_traits(struct program_notes *notes, struct player *player);
/* Both are ended by variant_end, and say in the variant's log why they failed. The first has a
 * fragment shader that does nothing. */
bool programs_begin_blank(struct program_notes *notes, struct player *player,
                          struct variant *variant);
bool programs_begin_reporting(struct program_notes *notes, struct player *player,
                              struct reporting *reporting);
void programs_set_ask(const struct reporting *reporting, const GLint ask[8]);
void program_notes_finish(struct program_notes *notes);
