/* Binds what a named call names, for as long as the call takes, so that it can be followed and
 * recorded as its plain twin. Needs the session's lock. */
#pragma once
#include "core/api/named_calls.h"

#define MAX_SELECTION_STEPS 6

struct selection {
    bool is_written; /* the calls that bind go into the capture */
    bool makes_objects;
    uint32_t epoch;
    GLenum targets[MAX_SELECTORS]; /* what the twin is to be given */
    int target_count, step_count;
    struct call steps_back[MAX_SELECTION_STEPS];
};

void selection_init(struct selection *selection, bool is_written, bool makes_objects);
/* Binds args[0]. False if it cannot be bound, which makes the named call fail too. */
bool selection_add(struct selection *selection, enum selector selector, const union value *args);
/* Binds back what was bound. */
void selection_finish(struct selection *selection);
/* Writes a call of jgfx's own, after the objects that it names, and does not make it. */
void selection_write(struct call *call);
/* Of a texture that has one; else 0. */
GLenum selection_texture_target(GLuint texture);

#define STEP(function, ...) ((struct call){&call_table[CALL_##function], .args = {__VA_ARGS__}})
