/* What jgfx knows of each context, share group, surface and thread. Guarded by the session's lock,
 * except that a thread may use its own context's errors and debug groups without it. */
#pragma once
#include "core/api/call.h"
#include "core/base/bytes.h"
#include "core/base/map.h"
#include "core/gl/vertex_input.h"
#include "core/gl/window_buffer.h"
#include <EGL/egl.h>

#define MAX_DEBUG_GROUPS 64
#define CONTEXT_STRING_COUNT 3

/* A context or a surface, as its window system knows it. */
struct native {
    const struct window_system *system;
    void *display, *handle;
};

/* Maps from `object_key` unless they say otherwise. Those "owned" hold memory that free() ends. */
struct share_group {
    uint32_t id, users;
    GLuint highest_name[OBJECT_KIND_COUNT];
    struct map shaders, programs; /* by name; see track/programs.h */
    size_t names_after_sweep;
    bool may_have_gone_names;
    struct map views;                  /* by name, owned: struct texture_view */
    struct map kept_renderbuffers;     /* by name; see track/attachments.h */
    struct map implicit_renderbuffers; /* by name; the same */
    bool has_lost_framebuffers;        /* with a context, since the kept ones were last looked at */
    struct map outside;                /* owned: struct outside_object */
    GLuint external_reader;            /* a program; see outside/external.c */
    GLuint feedback_counter;           /* a program; see record/feedback_draw.c */
    struct map deleted_buffers;        /* by name, owned: struct deleted_buffer */
    struct map set_types;              /* see track/types.h */
    struct map packed_buffers;         /* by name: those that pixels have been read into */
    struct map asked_access;           /* by buffer name; see track/readable_maps.c */
    uint64_t deletions;                /* counts buffer deletions */
    size_t buffers_after_sweep;
    struct map lists;         /* by name; see track/lists.h */
    GLuint highest_forgotten; /* of the deleted buffers that an array may still hold */
    /* For the range being recorded. */
    struct map saved;
    struct map mappings;                       /* by buffer name, owned: struct mapping */
    struct map unsaved;                        /* owned; see save/unsaved.c */
    struct map program_reaches, buffer_copies; /* owned; see the files of those names in save/ */
    struct map outside_hashes;                 /* see outside/reread.c */
    struct map
        new_storage; /* saved objects whose storage something outside GL has since replaced */
};

/* See track/conditions.h. */
struct condition {
    GLuint query; /* 0 while none is open */
    GLenum mode;
    bool is_decided, discards;
    bool is_deleted; /* by the program, and kept until the condition ends */
};

struct context {
    struct context *next;
    struct native native;
    void *config;
    int32_t spare_attributes[33]; /* what makes a context that can share with this one */
    /* The window system's vendor and so on. Asked for along with the program's own call: in the
     * middle of a frame, the display's lock may be held by a thread that waits for this one. */
    const char *strings[CONTEXT_STRING_COUNT];
    struct context_kind kind; /* once it has been current */
    uint32_t id;
    struct share_group *group;
    bool is_current, is_destroyed, had_surface;
    GLenum errors[8]; /* raised by the program and taken by jgfx, oldest first */
    int error_count;
    bool holds_disjoint; /* likewise GL_GPU_DISJOINT_EXT */
    GLuint highest_name[OBJECT_KIND_COUNT];
    struct map attachments;   /* by framebuffer << 32 | point, owned: struct attachment */
    struct map vertex_arrays; /* by name: 1 + the group's deletions when it was made */
    struct map feedbacks;     /* by name, owned: struct active_feedback */
    struct map query_excess;  /* by name; see track/query_excess.h */
    struct map set_types;     /* see track/types.h */
    GLenum feedback_mode;     /* of the latest glBeginTransformFeedback */
    struct condition condition;
    char debug_groups[MAX_DEBUG_GROUPS][128];
    int debug_group_count;
    GLint max_debug_depth, max_debug_length;
    GLuint orphans[MAX_VERTEX_ATTRIBUTES]; /* the deleted buffers that its default array holds */
    GLuint
        keepers[MAX_VERTEX_ATTRIBUTES]; /* for each, 0 or a vertex array of jgfx's that holds it */
    int orphan_count;
    /* See track/lists.h. */
    bool is_in_block; /* between glBegin and glEnd, unless that glBegin has failed */
    struct open_block *block;
    struct open_list *list;
    void (*set_list_aside)(void); /* before calls that the open list must not take in */
    GLuint list_base;             /* as it was last known */
    GLint max_list_depth;
    /* For the range being recorded. */
    uint32_t announced_epoch, saved_epoch;
    bool is_old;
    bool was_busy; /* current on another thread as the range began, so perhaps not flushed */
    struct map saved;
    struct map deferred; /* bindings; see save/deferred.c */
    uint64_t seen_sampler_changes;
    struct bytes drawn_outside; /* struct use: outside objects drawn to since the last flush */
};

struct surface {
    struct surface *next;
    struct native native;
    void *x_window; /* under GLX, the window that it draws to, if any */
    /* Asked for at creation, as a context's strings are, or else from GL. */
    int32_t red, green, blue, alpha, depth, stencil, samples;
    bool is_srgb, is_floating;
    bool has_two_buffers; /* and desktop OpenGL can tell them apart */
    bool ignores_swaps;
    GLenum texture_target; /* that a GLX pixmap binds to, if it is not GL_TEXTURE_2D */
    bool may_be_smaller;   /* than the size that was asked for */
    bool is_adopted;       /* the program did not make it, and will not destroy it */
    bool tells_age;        /* the program has asked how old its contents are */
    uint32_t id, users;
    bool is_destroyed;
    bool is_gone; /* its window was missing when its size was last asked for */
    /* For the range being recorded. */
    uint32_t announced_epoch, measured_frame;
    int32_t width, height;                 /* as announced */
    int32_t queried_width, queried_height; /* set by the thread that has it current */
    GLbitfield unsaved_buffers;
    /* The front buffer is recorded as a surface of its own; see save/window_sides.c. */
    bool has_announced_front, draws_front, reads_front;
    GLbitfield unsaved_front;
    bool was_swapped; /* and not drawn to since, so it may hold an older frame than replay's does */
    uint64_t swapped_hash; /* of the frame that replay's holds, or 0 if not known */
};

/* The number that a capture has for one of its buffers. */
static inline uint32_t surface_number(const struct surface *surface, bool is_front) {
    return surface->id + (is_front ? FRONT_SURFACE_BASE : 0);
}

/* Takes NULL. Drivers let a GLX window go by its X window's name too. */
static inline bool surface_has_name(const struct surface *surface, const void *name) {
    return surface && name && (surface->native.handle == name || surface->x_window == name);
}

struct thread {
    struct context *context;
    struct surface *draw, *read;
    const struct window_system *system; /* of the current context, even one that is not followed */
    uint32_t id, depth;
    EGLint egl_error; /* raised by the program and taken by jgfx */
};

extern _Thread_local struct thread this_thread __attribute__((tls_model("initial-exec")));
