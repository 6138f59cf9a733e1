/* Follows transform feedback while it is active: GL cannot tell how far it has written. */
#pragma once
#include "interposer/track/tracker.h"

struct active_feedback {
    GLenum mode;
    GLuint program;
    int64_t vertices;
    bool count_is_unknown;
    uint32_t shifted_epoch; /* the range whose replay binds the buffers past what was written */
};

/* Draws are watched only while this holds. */
bool feedback_is_active_anywhere(void);
void feedback_count_draw(const struct call *call);
void feedback_forget(struct context *context);
