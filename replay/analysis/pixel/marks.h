/* One word for each pixel of a render target, which a draw's fragments mark or count in. */
#pragma once
#include "replay/analysis/pixel/subject.h"
#include "replay/redraw/redraw.h"

/* As the shader in marks.c sets them. */
enum mark {
    MARK_DRAWN = 1,
    MARK_DISCARDED = 2,
    MARK_SCISSORED = 4,
    MARK_CULLED = 8,
    MARK_NAN = 16,
    MARK_INFINITE = 32,
    MARK_PASSED = 64,
};

enum marking {
    MARKING_FATE,  /* all marks but the last */
    MARKING_COUNT, /* of the fragments that would be MARK_DRAWN */
    MARKING_EDGES,
    MARKING_DEPTH, /* fate, and MARK_PASSED */
    MARKING_STENCIL,
};

/* Set the first four, and zero the rest. */
struct marks {
    struct player *player;
    const struct subject *subject;
    enum marking marking;
    const struct bytes *depths; /* for MARKING_DEPTH: an "image" payload from before the draw */
    struct shader_notes notes;
    struct view view;
    GLuint buffer;
    uint32_t group; /* the buffer's */
    char note[640]; /* what the marks leave out, or how else to read them */
};

/* Replays through the call. If that is a draw into the subject, its fragments leave their marks;
 * if it clears the whole subject, the marks so far go. */
void marks_play_call(struct marks *marks, uint32_t index);
/* Gives the words, bottom row first, and finishes. */
bool marks_take(struct marks *marks, struct bytes *words);
