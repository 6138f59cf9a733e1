/* GL cannot tell what a display list holds, so each is kept as it is compiled. Everything here
 * needs the session's lock, except that a thread may use its own context's open list and block. */
#pragma once
#include "core/gl/block.h"
#include "interposer/track/tracker.h"

enum list_trait {
    LIST_IS_LOST = 1 << 0,    /* there was no room for its calls, or their data could not be read */
    LIST_IS_PARTIAL = 1 << 1, /* it holds a call that jgfx does not know how to keep */
    LIST_IS_GLYPH = 1 << 2,   /* glXUseXFont made it, and its bitmap has not been read */
    LIST_IS_LIVELY = 1 << 3,  /* it holds a call that has a hook, or half a block */
    LIST_CALLS_LISTS = 1 << 4, /* or changes which lists they call */
    /* These are for immediate/unsteady.c. The last two are known once it is surveyed. */
    LIST_IS_SWAYED = 1 << 5, /* by a list that calls it */
    LIST_IS_SURVEYED = 1 << 6,
    LIST_IS_UNSTEADY = 1 << 7,
    LIST_HAS_BLOCK = 1 << 8,
};

#define LIST_IS_NOT_WHOLE (LIST_IS_LOST | LIST_IS_PARTIAL | LIST_IS_GLYPH)

/* Each call is its id, in two bytes, and its packed arguments. An array draw is a glBeginEnd. A
 * glPixelStorei, which no list can hold, tells how the next call's pixels lie. */
struct kept_list {
    uint32_t traits;
    size_t size;
    uint8_t calls[];
};

/* Between glNewList and glEndList. */
struct open_list {
    GLuint name;
    GLenum mode;
    uint32_t traits;
    struct bytes calls;
    size_t first_element; /* 1 + where the first glArrayElement is whose data has not been read */
    bool is_in_block;     /* as compiled, whether or not that is executed */
    GLenum block_mode;
    /* The driver is not compiling, so that jgfx can make calls of its own. It is given the list's
     * calls again at glEndList. */
    bool is_set_aside;
    bool may_hold_back; /* the driver may not have drawn a block that it is to execute */
};

/* The block that is being recorded, which may come from called lists too. */
struct open_block {
    uint32_t epoch; /* of the range that it is for; 0 while none is open */
    GLenum mode;
    bool had_illegal_call;
    struct block_writer writer;
};

bool lists_are_open_anywhere(void);
bool lists_may_be_lively(void);

/* Of the current context. Opening fails only without memory, which ends the capture. */
bool lists_open(GLuint name, GLenum mode);
void lists_close(void);
void lists_append(struct bytes *calls, const struct call *call);
/* False at the end. */
bool lists_take(struct cursor *calls, struct unpacked_call *into);

/* Of the current share group. */
const struct kept_list *lists_find(GLuint name);
void lists_define(GLuint name, uint32_t traits, const struct bytes *calls);
void lists_add_traits(GLuint name, uint32_t traits);
void lists_delete(GLuint first, int64_t count);

void lists_forget_context(struct context *context);
void lists_forget_group(struct share_group *group);

/* Goes through what a glCallList or a glCallLists does. */
struct list_walk {
    /* Each call but those that call lists. */
    void (*visit)(struct list_walk *walk, struct call *call);
    /* These may be NULL. `enter` may define the list anew. */
    void (*enter)(struct list_walk *walk, GLuint name);
    void (*leave)(struct list_walk *walk);
    void (*miss)(struct list_walk *walk, GLuint name); /* a list calls one that does nothing */
    uint32_t wanted;   /* passes over lists that have none of these traits, unless it is 0 */
    uint32_t unwanted; /* and over those that have any of these */
    GLuint base;
    GLuint name; /* of the innermost list */
    int depth, pushed;
    struct {
        bool has_base;
        GLuint base;
    } attributes[32];
};

void lists_walk(struct list_walk *walk, const struct call *call);
/* The bytes of each name that glCallLists takes, or 0 for a type that it refuses. */
size_t lists_name_size(GLenum type);
