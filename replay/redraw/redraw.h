/* The one way to run a draw or a dispatch again with changes. Unless it is asked to write, a redraw
 * leaves no trace: in the targets, in storage, in transform feedback or in the state. */
#pragma once
#include "replay/redraw/rules.h"
#include "replay/redraw/shaders.h"

#define CALL_RASTERIZES (CALL_DRAW | CALL_RASTER)

/* Most of those do, but not glAccum, or an image with stencil values. */
bool call_makes_fragments(const struct call *call);
/* An image of depths. Mesa draws it without the fragment shader that is in use. */
bool call_gives_depths(const struct call *call);

/* What a draw runs for its vertices, or for its fragments. */
enum stage_kind {
    STAGE_SHADER,
    STAGE_ARB_PROGRAM,
    STAGE_FIXED,
};

/* As answers give it. */
static inline const char *stage_kind_name(enum stage_kind kind) {
    return kind == STAGE_SHADER ? "shader" : kind == STAGE_FIXED ? "fixed_function" : "arb_program";
}

/* The call that an action wrapper is about to run, and what it would run under. */
struct action {
    struct player *player;
    struct call *call;
    void (*run)(struct call *call);
    /* NULL if it cannot run for want of a program. With fixed functions, they may be none. */
    struct shaders *shaders;
    struct shader_traits traits; /* of ARB programs too */
    enum stage_kind vertex_stage, fragment_stage;
    struct rules rules;
};

void action_init(struct action *action, struct player *player, struct shader_notes *notes,
                 struct call *call, void (*run)(struct call *call));

/* A call that the state table has as a row's setter, or glDisable. */
struct setting {
    enum call_id setter;
    GLint args[5];
};

#define REDRAW_MAX_SETTINGS 8

/* A program that runs in place of the action's. */
struct variant {
    GLuint program;
    GLuint binding;              /* of JGFX_STORAGE; see instrument.h */
    enum value_type output_type; /* of jgfx_output; VALUE_VOID if the shader has no such output */
    int output_components;
};

/* How it differs from the real one. A field that is zero changes nothing. */
struct redraw {
    unsigned lifted;       /* the rules that are off */
    const struct box *box; /* only these pixels, as far as the scissor lets them through */
    struct setting settings[REDRAW_MAX_SETTINGS];
    int setting_count;

    /* Without these two, it rasterizes on its own framebuffer, and every write is masked. */
    bool writes;        /* there, as it really would */
    GLuint framebuffer; /* to this one of jgfx's, with no blending and no colour mask */
    uint8_t marks[2];   /* stencil bits that front and back faces set there, in place of the test */

    const struct variant *variant;
    const GLint (*ask)[4]; /* the variant's jgfx_ask */
    GLuint storage;        /* and its JGFX_STORAGE */

    struct call *call;        /* runs in place of the action's */
    void (*draw)(void *data); /* or this does */
    void *data;

    GLuint *query; /* gets an occlusion query, for redraw_take_passed */
    /* Gets the variant's varyings for up to `vertex_room` vertices, which are not rasterized. */
    struct bytes *vertices;
    size_t vertex_size, vertex_room;
    GLenum primitive; /* what those make: GL_POINTS, GL_LINES or GL_TRIANGLES */
    GLenum counted;   /* the query's target, if it is not GL_ANY_SAMPLES_PASSED */
};

#define REDRAW_ASK_VECTORS 6

/* False if GL refused any of it. A raster call that makes no fragments always writes. */
bool redraw(const struct action *action, const struct redraw *how);
/* Whether any fragment gets through. */
bool redraw_passes(const struct action *action, struct redraw how);
/* The result of a query on `target`, such as GL_PRIMITIVES_GENERATED, or -1. */
int64_t redraw_count(const struct action *action, struct redraw how, GLenum target);
/* Runs the action for good, inside an occlusion query. The program must have none running. */
GLuint action_run_counted(const struct action *action);
/* Waits for an occlusion query, and deletes it. */
bool redraw_take_passed(GLuint query);
