/* The walk that builds the graph. It follows just enough GL state to tell what a call acts on. */
#pragma once
#include "replay/output/rewrite/graph.h"

/* More than any driver has of units, attributes or binding points. */
#define MODEL_MAX_INDEX 256
#define ALL_LAYERS (-1)

/* Words in a shader that tell what it can reach. */
enum shader_trait {
    TRAIT_SAMPLERS = 1 << 0,
    TRAIT_IMAGES = 1 << 1,
    TRAIT_STORAGE = 1 << 2,
};

/* State that decides which buffers a draw or a clear touches, and whether wholly. */
enum model_switch {
    SWITCH_SCISSOR = 1 << 0,
    SWITCH_DISCARD = 1 << 1,
    SWITCH_DEPTH_TEST = 1 << 2,
    SWITCH_STENCIL_TEST = 1 << 3,
    SWITCH_MASKS_COLOR = 1 << 4,
    SWITCH_MASKS_DEPTH = 1 << 5,
    SWITCH_MASKS_STENCIL = 1 << 6,
    SWITCH_RECTANGLES = 1 << 7,
    SWITCH_SELECTION = 1 << 8, /* or feedback, under which nothing is drawn or cleared */
};

/* The slots that hold a context's. */
enum context_part {
    PART_EXISTENCE,
    PART_STATE,       /* what every draw reads */
    PART_PIXEL_STORE, /* what transfers read */
    PART_UNIT,        /* the active one */
    PART_BINDINGS,
    PART_TEXTURES,
    PART_SAMPLERS,
    PART_IMAGES,
    PART_BLOCKS, /* indexed buffer bindings */
    PART_NAMES,
    PART_DEFAULT_TEXTURES,
    PART_COUNT
};

struct model_context {
    uint32_t parts[PART_COUNT];
    uint32_t group, shared_names;
    uint32_t debug_group;   /* the innermost one's slot */
    uint32_t latest_action; /* a slot that only that call writes */
    uint32_t switches;
    int64_t scissor[4];   /* a width of 0 if unknown */
    uint64_t fixed_units; /* those that may be sampled with no shader, modulo 64 */
    bool had_surface, has_stencil_faces;
};

struct model {
    struct graph *graph;
    struct map slots;
    struct bytes contexts;         /* struct model_context */
    struct model_context *context; /* current, or NULL */
    uint32_t index, frame;         /* of the call */
    uint32_t range, current;       /* slots */
    uint32_t client_arrays;        /* the slot of those for the next draw */
    uint32_t draw_surface, read_surface;
    /* Inside a jgfxObject, the slot that holds the bindings that will go back afterwards. */
    uint32_t block;
    bool has_source; /* the call has read the pixels that it writes from GL */
    bool has_failed; /* the call did, so it only reads, and the model stays as it is */
    bool is_out_of_memory;
};

/* model.c. Pointers to slots and objects die with the next call of any of these. */

#define SLOT(model, parent, ...)                                                                   \
    model_slot(model, parent, (const uint64_t[]){__VA_ARGS__},                                     \
               COUNT_OF(((const uint64_t[]){__VA_ARGS__})))
/* Finds or adds the slot with this key in `parent`. The key's first number becomes its index. */
uint32_t model_slot(struct model *model, uint32_t parent, const uint64_t *key, size_t count);
uint32_t model_new_slot(struct model *model, uint32_t parent);
void model_access(struct model *model, enum access_mode mode, uint32_t slot);
void model_touch(struct model *model, uint32_t object, enum use_role role);
uint32_t model_new_object(struct model *model, enum object_kind kind, GLuint name);
/* The slot whose value is the object that has the name now. */
uint32_t model_name_slot(struct model *model, enum object_kind kind, uint64_t name);
/* Makes the object if need be. */
uint32_t model_object(struct model *model, enum object_kind kind, uint64_t name);
/* Replaces a slot and sets its value. */
void model_set(struct model *model, uint32_t slot, uint32_t value);
/* Reads a slot and gives its value. */
uint32_t model_get(struct model *model, uint32_t slot);

#define OBJECT(model, object) graph_object((model)->graph, object)
#define SLOT_AT(model, slot) graph_slot((model)->graph, slot)
#define FOR_EACH_SLOT(child, model, parent)                                                        \
    for (uint32_t child = SLOT_AT(model, parent)->first_child; (child);                            \
         (child) = SLOT_AT(model, child)->next_sibling)

/* model_bindings.c. These read the binding, if any, and give its object, which may be named 0. */

uint32_t model_bound(struct model *model, enum object_kind kind, GLenum target);
uint32_t model_meant(struct model *model, struct reference object);
/* The same for an object that the call binds. A name becomes an object when it is first bound. */
uint32_t model_first_bound(struct model *model, struct reference object);
uint32_t model_pixel_store(struct model *model);
void model_delete(struct model *model, struct reference named);

/* model_images.c */

struct image_place {
    uint32_t object;
    int level, layer;
    GLenum aspect; /* GL_COLOR, GL_DEPTH or GL_STENCIL */
};

/* The slot of one image, or of more where the model cannot tell; `is_exact` says which. */
uint32_t model_image(struct model *model, struct image_place place, bool *is_exact);
/* The place's object is 0 if nothing is attached. */
struct image_place model_attachment(struct model *model, uint32_t framebuffer, GLenum point,
                                    bool is_read);
/* Reads, and for some roles writes, all of an object and whatever holds its memory. */
void model_use(struct model *model, uint32_t object, enum use_role role);
void model_read_framebuffer(struct model *model, uint32_t framebuffer, GLbitfield buffers);

/* model_fixed.c. False if the effect still needs noting. */

bool model_note_fixed(struct model *model, const struct effect *effect);

/* model_session.c */

void model_begin_range(struct model *model);
uint32_t model_surface(struct model *model, uint64_t id);
/* False unless it is one of the pseudo-calls that need no context. */
bool model_note_setting(struct model *model, const struct call *call);
/* For those that do. */
void model_note_pseudo_call(struct model *model, const struct call *call);

/* Each file's way to note an effect, by piece. `owner` is 0 for the context. */
typedef void (*model_note)(struct model *model, const struct effect *effect, uint32_t owner);
extern const model_note binding_notes[PIECE_COUNT], state_notes[PIECE_COUNT],
    program_notes[PIECE_COUNT], image_notes[PIECE_COUNT], buffer_notes[PIECE_COUNT],
    draw_notes[PIECE_COUNT], session_notes[PIECE_COUNT];
