/* Writes records to the ring, under the session's lock. The generated emit_* functions write the
 * calls that restore state; they reach the driver only at replay. */
#pragma once
#include "core/api/call.h"
#include "core/format/notice.h"
#include "interposer/common/channel.h"

/* Measures the call's data and writes its inputs. Returns its number, for stream_put_result. */
uint64_t stream_put_call(struct call *call);
void stream_put_result(struct call *call, uint64_t number, GLenum error);

/* Data that is never in memory all at once. It is asked for in order, a piece at a time. */
struct data_source {
    size_t size;
    const void *(*get)(void *data, size_t offset, size_t size);
    void *data;
};

/* Writes a pseudo-call whose last argument comes from `source`. */
void stream_emit_from(const struct call *call, const struct data_source *source);
/* Each subject is noted once. */
void stream_notice(enum notice notice, const char *subject);
void stream_object_notice(enum notice notice, enum object_kind kind, GLuint name);

struct call_ticks {
    int64_t start, end;
    int64_t own; /* what jgfx has taken since the thread's previous call */
};

void stream_put_time(uint64_t number, struct call_ticks ticks);
/* A short call with no outputs, written in place. False, with nothing written, if that cannot be
 * done at once. The second may be used if nothing has been written since the first. */
bool stream_begin_plain_call(struct channel *channel, struct call *call);
void stream_end_plain_call(struct channel *channel, GLenum error, const struct call_ticks *ticks);
/* Adds to the timeline. It is lost unless a range is being recorded, or frames are being timed. */
struct event;
void stream_put_event(const struct event *event);
/* Writes a pseudo-call that takes the place of call number `place`, and has no number of its own.
 */
void stream_emit_late(uint64_t place, struct call *call);
uint64_t stream_latest_call(void);
/* How a pseudo-call that is written next refers to an earlier call. */
uint64_t stream_distance(uint64_t number);
/* Around each capture. The frames are those of its first range. */
void stream_begin(enum trigger trigger, uint32_t first_frame, uint32_t last_frame);
void stream_end(enum trigger trigger);
