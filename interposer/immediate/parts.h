/* What the files of this folder share. All of it is about the current context. */
#pragma once
#include "interposer/common/quiet.h"
#include "interposer/common/session.h"
#include "interposer/common/stream.h"
#include "interposer/track/lists.h"

static inline bool is_primitive_mode(uint64_t mode) {
    return mode <= GL_PATCHES;
}

static inline bool calls_lists(const struct call *call) {
    return call->info->id == CALL_glCallList || call->info->id == CALL_glCallLists;
}

static inline bool is_shape(const struct call *call) {
    GLuint gives = call->info->flags & CALL_MULTI_DRAW ? vertex_call_gives(call) : GIVES_NOTHING;
    return gives == GIVES_RECTANGLE || gives == GIVES_MESH;
}

/* immediate.c */

/* Gives the call to the driver, and does nothing else. */
void make_bare(struct call *call);
/* False while a list is open that cannot be set aside. */
bool may_make_own_calls(void);
/* Takes the lock. If it returns true, the range is on, and what the call reaches can be saved. */
bool enter_recorder(const struct call *call);
void leave_recorder(void);
/* Writes a call that has been made, and took no time. Needs the lock. Returns its number. */
uint64_t record_made(struct call *call, GLenum error);
/* The same for one that a block did not allow. */
void record_illegal(const struct call *call);

/* blocks.c. These take the lock as they need it. */

void blocks_begin(struct call *call);
/* Any call of the program's inside a block, but for those that call lists. */
void blocks_continue(struct call *call);
/* For a block that turns out not to have begun. */
void blocks_give_up(void);
/* A glRect, a glEvalMesh, or a glArrayElement outside a block. */
void blocks_make_alone(struct call *call);

/* These need the lock, and make no call of the program's. */

struct recorded_draws;
bool blocks_is_recording(void);
void blocks_open(GLenum mode);
void blocks_add(struct call *call);
/* Writes the open block, and counts it among `draws`. `list` held all of it, or is 0. */
void blocks_close(GLuint list, struct recorded_draws *draws);
void count_draw(struct recorded_draws *draws, uint64_t number);

/* elements.c: reads the enabled arrays, as a list or a glArrayElement does. None of this needs
 * quiet_begin, and none is allowed in a block. */

struct element_sink {
    void (*add)(struct element_sink *sink, const struct call *call);
    void (*restart)(struct element_sink *sink);
};

/* Gives the sink the calls that each index stands for. False if some data could not be read. */
bool elements_of_draw(const struct call *draw, struct element_sink *sink);

struct elements;
/* For the indices from `first` to `last`, and `restart`, which may be -1. NULL if their data cannot
 * be read. */
struct elements *elements_open(int64_t first, int64_t last, int64_t restart);
void elements_give(const struct elements *elements, int64_t index, struct element_sink *sink);
void elements_close(struct elements *elements);
/* From the buffer that is bound there. False if it does not hold those bytes. */
bool read_bound_buffer(GLenum target, int64_t offset, size_t size, struct bytes *data);

/* unpack.c: the state that says how a call's pixels lie. */

#define UNPACK_NAME_COUNT 8

struct unpack_state {
    GLint values[UNPACK_NAME_COUNT];
    GLuint buffer;
};

/* Gives the driver, and if `is_recorded` the capture, the state that a kept list's calls had. */
struct unpacker {
    bool is_recorded, has_changed, has_wish;
    struct unpack_state program, present, wish;
};

/* The index of the argument that the unpack buffer or the unpack state applies to, or -1. */
int unpack_argument(const struct call_info *info);
/* Appends the glPixelStorei calls that differ from a new context's. */
void unpack_keep(struct bytes *calls, bool is_tight);
/* Before each call of a kept list. True if the call only told of that state. */
bool unpacker_take(struct unpacker *unpacker, const struct call *call);
/* Puts the program's state back. */
void unpacker_finish(struct unpacker *unpacker);

/* compile.c. These take the lock as they need it. */

/* Keeps a call that is made while a list is open. True if nothing more is to be done with it. */
bool compile_take(struct call *call);
/* After any call that is made while a list is open, or that opens, deletes or makes lists. */
void compile_follow(struct call *call);

/* reissue.c */

/* Needs the lock. */
void reissue_set_aside(void);
/* Makes an array draw of a list that is set aside, if the driver would have made it as blocks. It
 * is kept in the list from that byte on. Takes the lock as it needs it. */
bool reissue_draw_as_blocks(size_t start);
/* Has the driver compile kept calls, and leaves its list open. */
void reissue_calls(GLuint name, const uint8_t *calls, size_t size);

/* unsteady.c. These need the lock, and a list that is kept. */

void unsteady_follow_definition(GLuint name);
/* Whether Mesa may draw the list's blocks otherwise than replay has it draw them. */
bool unsteady_may_differ(GLuint name);

/* called.c. Takes the lock as it needs it. */
void called_lists_make(struct call *call);

/* glyphs.c. Gives a LIST_IS_GLYPH list its call. Needs the lock, and no open block. */
void glyph_read(GLuint name);
