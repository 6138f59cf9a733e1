/* Saves state as calls that will restore it, just before the range first reaches that state.
 * Everything here acts on the calling thread's context, under the session's lock. */
#pragma once
#include "interposer/track/tracker.h"

/* Asks for the window's size if `call` will need it. This alone runs without the lock, because the
 * answer can wait on a display that another thread has locked. */
void save_query_surfaces(const struct call *call);
void save_announce_context(void);
/* Takes NULL. */
void save_announce_surface(struct surface *surface);
/* Saves the context's state and all it reaches, once in each range. */
void save_context(void);
void save_named_objects(const struct call *call);
bool save_has_met_named_objects(const struct call *call);
/* Saves what save_context left for later, if the call uses it. */
void save_deferred_bindings(const struct call *call);
void save_all_deferred_bindings(void);
/* False if that would surely do nothing. */
bool save_may_need_deferred(const struct call *call);
/* Names that a successful call made need no saving. */
void save_mark_created(const struct call *call);
/* Before save_window, for a call or for a frame's picture: these choose between the window's front
 * and back buffers. True if other surfaces are then current. */
bool save_follow_sides(const struct call *call);
bool save_follow_shown(bool is_swap);
/* Saves those of the window's buffers that `call`, which may be NULL, does not wholly clear. */
void save_window(const struct call *call);
/* Just before a swap, and once the picture that it showed has been read. Pixels may be NULL. */
void save_window_swapped(bool has_picture);
void save_note_swapped_picture(struct native surface, const uint8_t *pixels, size_t size);
/* Makes the draw surface the read surface too, and back. False if it cannot be, and then there
 * is no going back to do. */
bool save_read_from_draw_surface(bool from_draw);
void save_buffer_contents(GLenum target, GLuint name);
/* After any call, in case it has written the result of a query to a buffer. */
void save_query_result(const struct call *call);
/* With --portable, after a call that may have written compressed blocks: their pixels. */
void save_decoded_upload(const struct call *call);
/* The locations that a link gave, so that replay can map them to its own. */
void save_interface(GLuint program);
/* Feedback that was active at the start replays with its buffers bound further on,
 * until it ends. */
bool save_feedback_is_shifted(void);
void save_feedback_bindings(void);
