/* One word for each pixel of a render target, which a draw's fragments mark or count in. */
#pragma once
#include "replay/analysis/pixel/subject.h"
#include "replay/redraw/canvas.h"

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

/* Set the first five, and zero the rest. */
struct marks {
    struct player *player;
    const struct subject *subject;
    enum marking marking;
    const struct bytes *depths; /* for MARKING_DEPTH: an "image" payload from before the draw */
    bool wants_outputs;         /* MARK_NAN and MARK_INFINITE are what is asked for */
    struct shader_notes notes;
    struct view view;
    GLuint buffer;
    struct canvas canvas;
    uint32_t canvas_context;
    struct bytes canvas_words; /* from marks_canvas.c, if any */
    bool has_unseen_drops;     /* those words say where only the real fragment stage drops all */
    uint32_t group;            /* the buffer's */
    char note[640];            /* what the marks leave out, or how else to read them */
};

/* Replays through the call. If that is a draw into the subject, its fragments leave their marks;
 * if it clears the whole subject, the marks so far go. */
void marks_play_call(struct marks *marks, uint32_t index);
/* marks_canvas.c: for draws whose fragments no shader of jgfx's can follow. `how` has the lifted
 * rules and the settings that all of the draw's marks share. */
bool marks_add_from_canvas(struct marks *marks, const struct action *action, struct redraw how);
/* Finds the pixels where the alpha test or an ARB program leaves none of the draw's fragments. */
bool marks_find_drops(struct marks *marks, const struct action *action, struct redraw how);
void marks_drop_canvas(struct marks *marks);

/* Gives the words, bottom row first, and finishes. */
bool marks_take(struct marks *marks, struct bytes *words);
