/* The record codec: calls to bytes and back. docs/format.md describes the encoding. */
#pragma once
#include "core/base/bytes.h"
#include "core/api/call.h"

/* Data of this size or more travels beside the records, in pieces that are stored once each. */
#define RECORD_INLINE_LIMIT 512
#define RECORD_PIECE_SIZE ((size_t)256 << 10)
#define RECORD_MAX_INPUTS (CALL_MAX_ARGS * (1 + MAX_VARINT + RECORD_INLINE_LIMIT))

/* Calls are timed in ticks of CLOCK_MONOTONIC. Finer ones would be noise that does not compress. */
#define RECORD_TICK_NANOSECONDS 100

/* In a result, in the place of a GL error: a render condition discarded the call. */
#define RESULT_DISCARDED GL_QUERY_WAIT_NV

/* The subjects of notices that only hold the place of a late call. They stand if none comes. */
#define LATE_MAP_SUBJECT "what the program last wrote to a persistent map"
#define LATE_WINDOW_SUBJECT "the window as the last frames found it"

enum record_tag {
    RECORD_SIGNATURE,
    RECORD_RESULT,
    RECORD_PIECE,      /* in a file: where a piece is */
    RECORD_PIECE_DATA, /* in the ring: the piece itself */
    RECORD_TIME,       /* in the ring: one entry of a TIME chunk */
    RECORD_EVENT,      /* in the ring: one entry of an EVNT chunk */
    /* In the ring, says that the next call, with its pieces, takes the place of one that is this
     * many calls back. In a file, each of those records comes inside a RECORD_LATE. */
    RECORD_LATE_NEXT = RECORD_PIECE,
    RECORD_LATE = RECORD_PIECE_DATA,
    /* Only in the ring, around each capture. The first holds the trigger and the frames to come;
     * the second, under --last, the trigger to save for. */
    RECORD_BEGIN = 6,
    RECORD_END,
    /* Then two tags for each signature number: the program's call, and a call that restores. */
    RECORD_FIRST_CALL = 8,
};

/* One letter for the result and for each argument, which says how it is encoded. */
void record_wire_types(const struct call_info *info, char types[CALL_MAX_ARGS + 2]);
/* These append a record's body, after its tag. */
void record_put_signature(struct bytes *out, const struct call_info *info);
void record_put_inputs(struct bytes *out, const struct call *call);
void record_put_outputs(struct bytes *out, const struct call *call);
/* The same into RECORD_MAX_INPUTS bytes of room. Returns the end. */
uint8_t *record_write_inputs(uint8_t *at, const struct call *call);
/* Joins an array of strings into the data of a SHAPE_STRINGS argument. */
void record_join_strings(struct bytes *out, const struct call *call, int index);

/* Data whose size is given but whose pointer is NULL lies in pieces. The others point into the
 * record, unaligned. Numbers come back in the range of their C type. */
bool record_get_inputs(struct cursor *in, struct call *call);
bool record_get_outputs(struct cursor *in, struct call *call);
/* The next string of a SHAPE_STRINGS argument, NUL-terminated; NULL at the end or on damage. */
const char *record_next_string(struct cursor *in, GLint *length);
