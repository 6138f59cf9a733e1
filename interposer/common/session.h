/* This process's part in a capture: its link to jgfx-capture, and how far the capture has come. */
#pragma once
#include "core/api/call.h"
#include "interposer/common/channel.h"

struct session {
    struct channel *_Atomic channel; /* NULL while this process takes no part */
    struct channel *attached;        /* the same, but also in a process that takes no part */
    _Atomic bool is_recording;
    bool is_owner; /* this is the one process that writes to the ring */
    _Atomic bool awaits_error;
    _Atomic uint32_t program_wants_frames;
    struct capture_settings settings;
    _Atomic uint32_t frame;
    _Atomic uint32_t epoch; /* counts ranges: what was saved for an earlier one does not hold */
    uint32_t capture_count; /* each capture is a file, which must stand alone */
};

extern struct session session;

/* One lock guards the session, the tracker and the ring. */
void session_lock(void);
bool session_try_lock(void);
void session_unlock(void);
/* Joins the capture, once. */
void session_attach(void);
/* For each EGL or GLX call, once attached. */
void session_note_window_system(void);
void session_note(enum sighting sighting);
void session_report_obstacle(enum obstacle obstacle, const char *program);
/* -1 unless jgfx-capture has started this process. */
int session_channel_id(void);
/* Has the next frame start a capture, if triggers choose the frames.
 * 0 frames is the usual count. */
void session_trigger(enum trigger trigger, uint32_t frames);
/* The program has raised a GL error. */
void session_note_error(GLenum error);
/* Gives the capture up and goes back to forwarding. `why` may be 0. Needs the lock. */
void session_abandon(enum sighting why);
