/* This process's part in a capture: counts frames, and starts and stops recording. */
#pragma once
#include "core/api/call.h"
#include "interposer/common/channel.h"

struct session {
    struct channel *_Atomic channel; /* NULL while this process takes no part */
    _Atomic bool is_recording;
    struct capture_settings settings;
    _Atomic uint32_t frame;
    _Atomic uint32_t epoch; /* counts ranges: what was saved for an earlier one does not hold */
    uint32_t capture_count; /* each capture is a file, which must stand alone */
};

extern struct session session;

/* One lock guards the session, the tracker and the ring. */
void session_lock(void);
void session_unlock(void);
/* Joins the capture, once. */
void session_attach(bool uses_egl);
void session_note(enum sighting sighting);
void session_report_obstacle(enum obstacle obstacle, const char *program);
/* -1 unless jgfx-capture has started this process. */
int session_channel_id(void);
/* Has the next frame start a capture, if triggers choose the frames.
 * 0 frames is the usual count. */
void session_trigger(enum trigger trigger, uint32_t frames);
/* The program has raised a GL error. */
void session_note_error(GLenum error);
/* Whether the call matters to counting frames. */
bool session_watches(const struct call_info *info);
/* The kind of frame end that the call is, or FRAME_END_COUNT. Asked before the call is made. */
enum frame_end session_frame_end_of(const struct call *call);

/* The rest need the lock. */

/* Starts recording if frame 0 is chosen and `call` is about to make the first ES context. Under
 * --on-error, looks for one in a context that `call` is about to leave. */
void session_begin_if_due(const struct call *call);
void session_count_frame_end(const struct call *call, enum frame_end end);
/* Gives the capture up and goes back to forwarding. `why` may be 0. */
void session_abandon(enum sighting why);
