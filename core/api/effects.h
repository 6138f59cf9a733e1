/* What each call does to state: to which object, to which piece of it, and how. The table is
 * generated from the "effect" lines of the rules. Making and deleting objects is told by
 * CALL_CREATES and CALL_DELETES. */
#pragma once
#include "core/api/call.h"

/* The comments say what an effect's key, index and value are. */
enum state_piece {
    /* Of a context. */
    PIECE_STATE,       /* a row of the state table: its selector; a buffer, viewport or face */
    PIECE_PIXEL_STORE, /* pname */
    PIECE_CONSTANT,    /* the value of the attribute `index` while it has no array */
    PIECE_ACTIVE_UNIT,
    PIECE_BINDING,         /* target; for a kind that has none, its object_identifier */
    PIECE_TEXTURE_BINDING, /* target, on the active unit */
    PIECE_SAMPLER_BINDING, /* by unit */
    PIECE_IMAGE_BINDING,   /* by unit */
    PIECE_INDEXED_BINDING, /* target and index; for transform feedback, the object owns it */
    PIECE_QUERY,           /* target */
    PIECE_DEBUG_GROUP,
    PIECE_BARRIER,   /* the order of the writes before it */
    PIECE_RESOURCES, /* all that the running programs reach through their uniforms and blocks */
    PIECE_MATRIX,    /* the stack that the matrix mode picks, which a push begins and a pop ends */
    PIECE_ATTRIBUTE_STACK, /* likewise; the key is a push's mask, and the value 1 for the client's
                            */
    PIECE_TABLE,           /* the polygon stipple, a pixel map or an evaluator */
    PIECE_ACCUMULATION,    /* of its draw surface */
    PIECE_ASSEMBLY, /* the ARB program at the key's target: its text, or the local parameter `index`
                     */
    /* Of several kinds of object. */
    PIECE_LABEL,
    PIECE_PARAMETER, /* pname */
    PIECE_STORAGE,   /* all of it at once; the value is a buffer's size */
    PIECE_SIZE,      /* the same for storage that can be given again, level by level */
    PIECE_IMPORT,    /* storage from outside GL, which replay gets from the calls that follow */
    PIECE_VIEW,      /* the value is the object whose storage it shows */
    PIECE_HIDDEN,    /* samples or views that no copy and no saved state reaches */
    PIECE_CONTENTS,  /* the index is a level, or the offset of `count` bytes */
    PIECE_MIPMAPS,   /* the levels that come from the base level */
    PIECE_MAPPING,   /* the key holds GL_MAP_*_BIT */
    /* Of a framebuffer. */
    PIECE_ATTACHMENT, /* point; the index is the first of `count` layers, if the call picks any */
    PIECE_DRAW_BUFFERS,
    PIECE_READ_BUFFER,
    PIECE_IMAGES, /* the key holds GL_*_BUFFER_BIT; the index is a draw buffer */
    /* Of a vertex array, by attribute or by binding. */
    PIECE_FORMAT,
    PIECE_ENABLED,
    PIECE_ATTRIBUTE_BINDING,
    PIECE_VERTEX_BUFFER, /* the element buffer has the index GL_ELEMENT_ARRAY_BUFFER */
    PIECE_DIVISOR,
    PIECE_VERTICES, /* the contents of its arrays */
    /* Of a transform feedback object. */
    PIECE_RECORDING, /* the value tells whether it is paused */
    PIECE_OUTPUTS,   /* the contents of its buffers, while it records */
    /* Of a shader, a program or a pipeline. */
    PIECE_SOURCE,
    PIECE_BUILD, /* whatever else goes into a link, or comes of it */
    PIECE_SHADERS,
    PIECE_EXECUTABLE,
    PIECE_UNIFORM,       /* `count` locations from `index` */
    PIECE_SAMPLER_UNITS, /* a uniform that may be a sampler */
    PIECE_BLOCK_BINDING,
    PIECE_STAGES, /* the key holds GL_*_SHADER_BIT */
    PIECE_ACTIVE_PROGRAM,
    PIECE_COUNT
};

enum effect_verb {
    VERB_READS,   /* any of the piece, so it has no index */
    VERB_SETS,    /* all of it */
    VERB_WRITES,  /* some of it, or from what the GPU holds */
    VERB_UPLOADS, /* from the program's memory, or from a buffer that stands for it */
    VERB_DISCARDS,
    VERB_BEGINS,
    VERB_CONTINUES,
    VERB_ENDS,
};

/* The index of a call that takes none. A face's is 0 for the front and 1 for the back. */
#define EVERY_INDEX UINT32_MAX

/* An object, or with no kind a plain number. The program that is bound is the one that glUniform
 * reaches. */
struct reference {
    enum object_kind kind;
    bool is_bound; /* it is whichever is bound to `target`, and not `name` */
    GLenum target; /* may be a cube map's face */
    uint64_t name;
};

struct effect {
    const struct call *call;
    enum effect_verb verb;
    enum state_piece piece;
    enum call_id setter;    /* stands for all the calls that set the same PIECE_STATE */
    struct reference owner; /* of no kind for the context */
    GLenum key;
    uint64_t index, count;
    struct reference value;
    int turn; /* of EACH_EFFECT */
};

/* Goes through a call's effects, reads first. GL_FRAMEBUFFER and GL_DEPTH_STENCIL_ATTACHMENT come
 * as the two that they stand for. No pointer is followed. */
#define EACH_EFFECT(effect, of_call)                                                               \
    for (struct effect effect = {.call = (of_call)}; effect_next(&(effect));) /* NOLINT */
bool effect_next(struct effect *effect);

/* The names that a decoded CALL_CREATES or CALL_DELETES call makes or deletes, one by one. False
 * past the last. */
bool call_life_name(const struct call *call, size_t which, struct reference *object);

/* The generated table. */

#define OPERAND_CONSTANT (-1)
#define OPERAND_RESULT (-2)

struct effect_operand {
    int8_t arg; /* or one of the two above */
    uint8_t kind;
    bool is_bound; /* it gives a target */
    uint32_t constant;
};

struct effect_rule {
    uint8_t verb, piece;
    uint16_t setter;
    struct effect_operand owner, key, index, count, value;
};

#define PIECE_BIT(name) ((uint64_t)1 << PIECE_##name)
#define KIND_BIT(name) (1u << OBJECT_##name)

struct call_effects {
    uint64_t changed_pieces;
    uint16_t changed_kinds; /* of the objects that it changes, or binds to a target */
    uint16_t bound_kinds;   /* of those that it reaches through a binding */
    uint16_t first_rule, rule_count;
};

extern const struct effect_rule effect_rules[];
extern const struct call_effects call_effects[CALL_COUNT];

/* These need no arguments, and tell what some such call may do. */

static inline bool call_changes(const struct call_info *info, uint64_t piece_bits) {
    return call_effects[info->id].changed_pieces & piece_bits;
}

static inline bool call_changes_kind(const struct call_info *info, unsigned kind_bits) {
    return call_effects[info->id].changed_kinds & kind_bits;
}

static inline bool call_reaches_bound(const struct call_info *info, unsigned kind_bits) {
    return call_effects[info->id].bound_kinds & kind_bits;
}
