/* What the families of findings share. Object names are the host's, unless a comment says not.
 *
 * The frames are walked twice. The first walk checks state, and learns without waiting for the GPU
 * which draws left no pixel. The second experiments on those draws to find out why. */
#pragma once
#include "core/gl/draw_input.h"
#include "core/base/hash.h"
#include "core/gl/image.h"
#include "core/gl/program_interface.h"
#include "replay/analysis/findings/codes.h"
#include "replay/analysis/findings/pipeline.h"
#include "replay/player/player.h"
#include "replay/analysis/state/origins.h"
#include "replay/redraw/redraw.h"
#include <jansson.h>

struct audit {
    struct player *player;
    const struct frame *frame;
    uint32_t call, last_draw;
    bool is_explaining; /* this is the second walk */
    bool is_wanted;     /* the frame was asked about, and does not just lead up to one */
    bool checks_shaders;
    bool is_out_of_memory;
    struct origins origins;
    struct shader_notes shaders;
    struct map notes;           /* by KEY, about the contexts now alive */
    struct map first_walk;      /* by KEY, what it learned for the second; by the capture's names */
    struct map programs;        /* struct program_facts */
    struct bytes queries;       /* whose results are due */
    struct bytes shader_writes; /* that a barrier has yet to settle */
    json_t *shader_gaps;        /* what the checks of shaders had to leave out */
    struct bytes stack_uses;    /* of this frame */
    struct bytes scratch, pixels;
    struct bytes findings; /* struct finding */
    struct map finding_numbers;
    uint32_t kinds[FINDING_CODE_COUNT];
    uint32_t omitted, draw_count, outputs_examined, draws_to_explain;
    uint32_t shaders_checked, shaders_skipped; /* draws and dispatches */
    double calls_walked, calls_to_walk;
};

/* A key for maps, from a tag that is particular to its use and any numbers. */
#define KEY(tag, ...)                                                                              \
    hash_bytes((uint64_t[]){__VA_ARGS__}, sizeof((uint64_t[]){__VA_ARGS__}),                       \
               hash_bytes(tag, sizeof(tag), 0))

static inline uint64_t audit_context(const struct audit *audit) {
    return player_context_id(audit->player);
}

/* Tells an object from those of other kinds and other contexts. */
uint64_t audit_object(const struct audit *audit, enum object_kind kind, GLuint name);
/* Adds to a note, and returns what it was. */
uint64_t audit_count(struct audit *audit, uint64_t key, uint64_t amount);
/* Whether the capture's frames end at this kind of call: "swap", "finish"... */
bool audit_frames_end_at(const struct audit *audit, const char *kind);

/* programs.c: what checks need to know of a linked program, asked of the driver once. */
struct variable {
    char name[96];
    GLint location;
    const struct uniform_type *type;
};

struct program_facts {
    GLuint name;
    bool is_linked, has_outputs;
    struct bytes samplers, attributes; /* struct variable */
};

struct program_facts *program_facts(struct audit *audit, GLuint program);
void programs_forget(struct audit *audit);

/* The draw that is about to run. */
struct audited_draw {
    struct action action;
    struct pipeline state;
    struct program_facts *programs[PROGRAM_MAX_STAGES], *vertex, *fragment; /* NULL for no shader */
    int program_count;
    bool can_run;          /* it has a vertex shader, or fixed functions in its place */
    bool has_colors;       /* its fragment stage gives some */
    bool has_side_effects; /* it stores, or records transform feedback */
    bool is_measured; /* one of the program's queries counts what it does, or it only selects */
    /* From vertex_range.c. The vertices are known only if `has_range`. */
    int64_t count, instances, first_vertex, last_vertex, base_instance;
    bool has_range;
};

/* A family of findings is one file, with any of these. `call` has the capture's names. */
struct family {
    void (*before_call)(struct audit *audit, const struct call *call);
    void (*after_call)(struct audit *audit, const struct call *call);
    void (*before_draw)(struct audit *audit, struct audited_draw *draw);
    void (*before_dispatch)(struct audit *audit, const struct action *action);
    /* For a bitmap or an image, which is a draw without vertices. */
    void (*before_raster)(struct audit *audit, struct audited_draw *draw);
    void (*after_frame)(struct audit *audit);
    bool walks_twice; /* else it sees only the first walk */
};

extern const struct family barriers_family, colors_family, coverage_family, depth_stencil_family,
    desktop_family, errors_family, framebuffers_family, lighting_family, masks_family,
    programs_family, samplers_family, setters_family, shaders_family, stacks_family, stalls_family,
    texturing_family, undefined_family, uniforms_family, vertex_range_family, vertices_family;

/* report.c */
struct report {
    enum finding_code code;
    enum object_kind kind; /* of the object concerned, if any */
    GLuint name;
    uint64_t variant;   /* with the code and the object, what makes a repeat */
    uint32_t blame;     /* a call, or 0 for none */
    bool is_mild;       /* correct programs do this too: one step less severe */
    bool is_only_waste; /* it does no harm here, whatever its code */
    uint32_t minimum;   /* it is dropped unless one frame has this many */
};

#define MAX_FURTHER_PLACES 5

struct finding {
    struct report report;
    enum severity severity;
    char *message;
    json_t *object, *in_shader;
    uint32_t calls[1 + MAX_FURTHER_PLACES], count;
    uint32_t latest_frame, in_latest_frame, most_in_a_frame;
};

struct shader_place {
    uint32_t call;
    const struct shaders *shaders;
    int index; /* of the shader among them */
    uint32_t line;
};

/* Reports at the current call. Returns 1 + the finding's index, or 0 if it was not kept. */
uint32_t report(struct audit *audit, struct report what, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void report_again(struct audit *audit, uint32_t number);
/* These do nothing for the number 0. The first is for one that later calls have proved wrong. The
 * second adds the place in a shader, and takes the fields of a "step" request that choose an
 * invocation. */
void report_withdraw(struct audit *audit, uint32_t number);
void report_locate(struct audit *audit, uint32_t number, const struct shader_place *place,
                   json_t *invocation);
void report_append(struct finding *finding, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
json_t *report_describe(struct audit *audit);
void report_finish(struct audit *audit);

/* phrase.c: words for a message; use `.text` within the same expression. */
struct phrase {
    char text[320];
};

struct phrase phrase(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* As in: texture 3 "grass". Framebuffer 0 is "the window". */
struct phrase phrase_object(struct audit *audit, enum object_kind kind, GLuint name);
struct phrase phrase_enum(GLenum value);

/* setters.c: the latest call that set a piece of state, or 0, as origin_find gives it. */
uint32_t setter_of(struct audit *audit, enum call_id setter, GLuint owner, uint64_t which);
uint32_t setter_of_unit_switch(struct audit *audit, GLuint unit, GLenum name);
/* Whether the program has set an array's current value since the latest draw that was noted. */
bool audit_was_just_given(const struct audit *audit, GLuint array);
void audit_note_draw(struct audit *audit, const struct call *draw);
uint32_t setter_of_uniform(struct audit *audit, GLuint program, const char *name);
/* On the active unit; `target` may be a cube map's face. */
/* For what an effect of a recorded call refers to. */
GLuint audit_host_name(struct audit *audit, struct reference object);
GLuint texture_bound_to(uint64_t target);

/* desktop.c: whether draws now feed a query that replay leaves out, selection or feedback. */
bool desktop_is_measuring(const struct audit *audit);

/* errors.c: adds the replaying driver's words to each GL error, after the walks. */
void errors_ask_driver(struct audit *audit);

/* framebuffers.c: the draw framebuffer's size, and its depth or stencil image if it has one. */
struct target {
    int width, height;
    bool has_depth_stencil;
    struct image depth_stencil;
};

struct target target_describe(struct audit *audit);
/* Tells the image at GL_DEPTH_ATTACHMENT or GL_STENCIL_ATTACHMENT from all others. */
uint64_t target_identity(struct audit *audit, GLenum attachment);

/* uniforms.c: reports each NaN or infinity that the draw's uniforms and blocks hold. Returns the
 * first one's name, or "". */
struct phrase uniforms_find_nan(struct audit *audit, struct audited_draw *draw, uint32_t *blame);

/* masks.c: whether the draw could write no colour,
 * and the first walk cannot tell if that is meant. */
bool masks_need_explaining(const struct audited_draw *draw);
void masks_explain(struct audit *audit, struct audited_draw *draw);
void masks_note_sampled(struct audit *audit, GLuint depth_texture);

/* empty.c: runs the draw for good, and notes or explains that it leaves no pixel. */
void empty_run_draw(struct audit *audit, struct audited_draw *draw);
/* Before the context changes, and at a frame's end. */
void empty_collect_results(struct audit *audit);
/* Whether other draws of this frame left pixels, so that a hidden one is no surprise. */
bool frame_shows_something(const struct audit *audit);
/* The same, of draws that cull the same faces. */
bool frame_shows_with_culling(const struct audit *audit, const struct rules *rules);
/* A report about the draw's program. */
struct report draw_report(const struct audited_draw *draw, enum finding_code code, uint32_t blame,
                          bool is_mild);

/* depth_stencil.c: once the draw has been checked and explained. */
void depth_stencil_note_draw(struct audit *audit, const struct audited_draw *draw);

/* causes.c: whether any fragment passes the tests with one piece of state set otherwise. */
bool draw_shows_with(const struct audited_draw *draw, struct setting setting);

/* Each reports why a draw left no pixel, and returns what `report` does. */
uint32_t causes_explain(struct audit *audit, struct audited_draw *draw);
uint32_t depth_explain(struct audit *audit, struct audited_draw *draw, bool is_only_cause);
uint32_t stencil_explain(struct audit *audit, struct audited_draw *draw, bool is_only_cause);
/* For a draw that shows nothing even with every test off. */
uint32_t positions_explain(struct audit *audit, struct audited_draw *draw);
