#include "interposer/common/stream.h"
#include "core/gl/queries.h"
#include "core/api/named_calls.h"
#include "core/api/upload.h"
#include "core/gl/bindings.h"
#include "core/gl/quirks.h"
#include "core/base/hash.h"
#include "core/base/map.h"
#include "core/format/event.h"
#include "core/format/record.h"
#include "emit.h"
#include "interposer/common/session.h"
#include "interposer/common/context.h"
#include <stdio.h>
#include <string.h>

/* Outputs lie inside their record, which must fit a chunk. */
#define MAX_OUTPUT ((size_t)4 << 20)
/* A record this short has a length of one byte. */
#define MAX_SHORT_RECORD 128
#define PREFETCH_DISTANCE 1024
#define MAX_NOTED 4096
#define MAX_RESULT_AND_TIME (4 + 6 * MAX_VARINT)

static struct bytes body, strings, gathered;
static struct map noted;
static bool has_signature[CALL_COUNT];
static uint64_t call_count, last_timed;
static int64_t last_end;

static void write_bytes(const void *data, size_t size) {
    if (session.channel && !channel_write(session.channel, data, size))
        session_abandon(0);
}

/* The record's first byte was left for its length. */
static uint8_t *close_short_record(uint8_t *record, uint8_t *end) {
    record[0] = (uint8_t)(end - record - 1);
    return end;
}

static void write_short_record(uint8_t *record, uint8_t *end) {
    write_bytes(record, (size_t)(close_short_record(record, end) - record));
}

static void begin_record(uint64_t tag) {
    if (body.capacity >= 2 * MAX_VARINT || bytes_resize(&body, 2 * MAX_VARINT))
        body.size = (size_t)(put_varint(body.data + MAX_VARINT, tag) - body.data);
}

/* The length goes just before the body, so that the two enter the ring as one. `tail` follows
 * without being copied. */
static void end_record(const void *tail, size_t tail_size) {
    if (!body.data || body.failed || strings.failed) {
        session_abandon(SAW_NO_MEMORY);
        return;
    }
    size_t length = body.size - MAX_VARINT + tail_size;
    uint8_t *start = body.data + MAX_VARINT - 1;
    for (size_t rest = length; rest >= 0x80; rest >>= 7)
        start--;
    put_varint(start, length);
    write_bytes(start, (size_t)(body.data + body.size - start));
    if (tail_size)
        write_bytes(tail, tail_size);
}

static void put_pieces(const uint8_t *data, size_t size) {
    for (size_t at = 0; at < size && session.channel; at += RECORD_PIECE_SIZE) {
        begin_record(RECORD_PIECE_DATA);
        end_record(data + at, size - at < RECORD_PIECE_SIZE ? size - at : RECORD_PIECE_SIZE);
    }
}

static size_t measure_input(struct call *call, int index, bool is_own) {
    enum arg_shape shape = call->info->args[index].shape;
    if (!call->args[index].p || shape == SHAPE_OFFSET || shape == SHAPE_PACK_POINTER ||
        (!is_own && call_arg_is_offset(call, index)))
        return NO_DATA;
    if (shape != SHAPE_STRINGS)
        return call_arg_size(call, index);
    bytes_resize(&strings, 0);
    record_join_strings(&strings, call, index);
    call->args[index].p = strings.data;
    return strings.size;
}

static void put_source(struct call *call, int index, const struct data_source *source) {
    size_t size = call->sizes[index] = source->size;
    if (size < RECORD_INLINE_LIMIT)
        call->args[index].p = (void *)source->get(source->data, 0, size);
    for (size_t at = 0; size >= RECORD_INLINE_LIMIT && at < size && session.channel;
         at += RECORD_PIECE_SIZE) {
        size_t part = size - at < RECORD_PIECE_SIZE ? size - at : RECORD_PIECE_SIZE;
        put_pieces(source->get(source->data, at, part), part);
    }
}

/* `source`, if there is one, stands for the last argument. */
static uint64_t put_call(const struct call *original, bool is_own,
                         const struct data_source *source) {
    const struct call_info *info = original->info;
    struct call call;
    call.info = info;
    memcpy(call.args, original->args, (size_t)info->arg_count * sizeof call.args[0]);
    bool is_too_big = false;
    for (int i = 0; i < info->arg_count; i++) {
        if (source && i == info->arg_count - 1) {
            put_source(&call, i, source);
            break;
        }
        bool is_data = info->args[i].shape != SHAPE_SCALAR && !info->args[i].is_output;
        call.sizes[i] = is_data ? measure_input(&call, i, is_own) : NO_DATA;
        if (call.sizes[i] != NO_DATA && call.sizes[i] > CALL_MAX_DATA) {
            is_too_big = true;
            call.sizes[i] = 0;
        }
        if (call.sizes[i] != NO_DATA && call.sizes[i] >= RECORD_INLINE_LIMIT)
            put_pieces(call.args[i].p, call.sizes[i]);
    }
    if (!has_signature[info->id]) {
        has_signature[info->id] = true;
        begin_record(RECORD_SIGNATURE);
        record_put_signature(&body, info);
        end_record(NULL, 0);
    }
    begin_record(RECORD_FIRST_CALL + 2 * (uint64_t)info->id + is_own);
    record_put_inputs(&body, &call);
    end_record(NULL, 0);
    uint64_t number = call_count++;
    if (is_too_big)
        stream_notice(NOTICE_DATA_TOO_BIG, info->name);
    return number;
}

static const void *gather(void *upload, size_t offset, size_t size) {
    upload_copy(upload, offset, size, gathered.data);
    return gathered.data;
}

uint64_t stream_put_call(struct call *call) {
    struct upload upload;
    int pixels = upload_argument(call->info);
    if (pixels < 0 || !call->args[pixels].p || call_arg_is_offset(call, pixels) ||
        !upload_plan(&upload, call, pixels) ||
        (upload.is_tight && quirk_is_present(QUIRK_TRANSFER_SKIPS_NOTHING) &&
         bindings_has_transfer()))
        return put_call(call, false, NULL);
    if (bytes_resize(&gathered, RECORD_PIECE_SIZE))
        return put_call(call, false, &(struct data_source){upload.size, gather, &upload});
    session_abandon(SAW_NO_MEMORY);
    return call_count++;
}

void stream_emit_from(const struct call *call, const struct data_source *source) {
    put_call(call, true, source);
}

static size_t measure_output(const struct call *call, int index) {
    size_t size = call_arg_size(call, index);
    return size < MAX_OUTPUT ? size : MAX_OUTPUT;
}

static uint8_t *begin_result(uint8_t *record, uint64_t number, GLenum error) {
    return put_varint(put_varint(put_varint(record + 1, RECORD_RESULT), call_count - number),
                      error);
}

void stream_put_result(struct call *call, uint64_t number, GLenum error) {
    const struct call_info *info = call->info;
    bool failed = error || (info->flags & CALL_EGL && !call->result.u);
    bool has_outputs = info->result->type != VALUE_VOID || info->result->shape != SHAPE_SCALAR;
    call->result_size = NO_DATA;
    if (info->result->shape == SHAPE_STRING && call->result.p)
        call->result_size = strnlen(call->result.p, MAX_OUTPUT);
    for (int i = 0; i < info->arg_count; i++) {
        has_outputs |= info->args[i].is_output;
        if (info->args[i].is_output)
            call->sizes[i] = failed || !call->args[i].p || query_destination_of(call).buffer
                                 ? NO_DATA
                                 : measure_output(call, i);
    }
    if (!error && info->flags & CALL_ACTION && this_thread.context->condition.discards)
        error = RESULT_DISCARDED;
    uint8_t record[MAX_RESULT_AND_TIME], *at = begin_result(record, number, error);
    if (!has_outputs) {
        write_short_record(record, at);
        return;
    }
    begin_record(RECORD_RESULT);
    bytes_append(&body, record + 2, (size_t)(at - record - 2));
    record_put_outputs(&body, call);
    end_record(NULL, 0);
}

void emit_call(struct call *call) {
    if (this_thread.context)
        call->info = &call_table[call_name_in(this_thread.context->kind.profile, call->info->id)];
    uint64_t number = put_call(call, true, NULL);
    if (call->info->result->object != OBJECT_NONE)
        stream_put_result(call, number, GL_NO_ERROR);
}

void stream_notice(enum notice notice, const char *subject) {
    uint64_t key = hash_bytes(subject, strlen(subject), (uint64_t)session.epoch << 32 | notice);
    if (map_get(&noted, key))
        return;
    /* At worst a notice comes twice. */
    if (noted.count >= MAX_NOTED)
        map_finish(&noted);
    map_put(&noted, key, true);
    emit_jgfxNotice(notice_code(notice), subject);
}

void stream_object_notice(enum notice notice, enum object_kind kind, GLuint name) {
    char subject[64];
    snprintf(subject, sizeof subject, "%s %u", object_kind_name(kind), name);
    stream_notice(notice, subject);
}

static inline uint8_t *put_time(uint8_t *record, uint64_t number, const struct call_ticks *ticks) {
    uint8_t *at = put_varint(record + 1, RECORD_TIME);
    at = put_signed_varint(at, (int64_t)(number - last_timed));
    at = put_signed_varint(at, ticks->start - last_end);
    at = put_varint(at, (uint64_t)(ticks->end - ticks->start));
    last_timed = number;
    last_end = ticks->end;
    return close_short_record(record, put_varint(at, (uint64_t)ticks->own));
}

void stream_put_time(uint64_t number, struct call_ticks ticks) {
    uint8_t record[MAX_RESULT_AND_TIME];
    write_bytes(record, (size_t)(put_time(record, number, &ticks) - record));
}

bool stream_begin_plain_call(struct channel *channel, struct call *call) {
    const struct call_info *info = call->info;
    uint8_t *record =
        channel_reserve(channel, MAX_VARINT + RECORD_MAX_INPUTS + MAX_RESULT_AND_TIME);
    if (!record || !has_signature[info->id])
        return false;
    /* jgfx-capture's core read these bytes last, and taking them back from it is slow. */
    __builtin_prefetch(record + PREFETCH_DISTANCE, 1);
    for (int i = 0; i < info->arg_count; i++) {
        if (info->args[i].shape == SHAPE_SCALAR)
            continue;
        call->sizes[i] = measure_input(call, i, false);
        if (call->sizes[i] != NO_DATA && call->sizes[i] > MAX_SHORT_RECORD)
            return false;
    }
    uint8_t *end = record_write_inputs(
        put_varint(record + 1, RECORD_FIRST_CALL + 2 * (uint64_t)info->id), call);
    if (end - record > MAX_SHORT_RECORD)
        return false;
    channel_commit(channel, (uint32_t)(close_short_record(record, end) - record));
    call_count++;
    return true;
}

void stream_end_plain_call(struct channel *channel, GLenum error, const struct call_ticks *ticks) {
    uint8_t *start = channel_reserve(channel, MAX_RESULT_AND_TIME);
    uint8_t *at = close_short_record(start, begin_result(start, call_count - 1, error));
    channel_commit(channel, (uint32_t)(put_time(at, call_count - 1, ticks) - start));
}

void stream_put_event(const struct event *event) {
    begin_record(RECORD_EVENT);
    event_put(&body, event);
    end_record(NULL, 0);
}

void stream_emit_late(uint64_t place, struct call *call) {
    begin_record(RECORD_LATE_NEXT);
    bytes_append_varint(&body, stream_distance(place));
    end_record(NULL, 0);
    emit_call(call);
    call_count--;
}

uint64_t stream_latest_call(void) {
    return call_count - 1;
}

uint64_t stream_distance(uint64_t number) {
    return call_count - number;
}

void stream_begin(enum trigger trigger, uint32_t first_frame, uint32_t last_frame) {
    memset(has_signature, 0, sizeof has_signature);
    call_count = last_timed = 0;
    last_end = 0;
    begin_record(RECORD_BEGIN);
    bytes_append_varint(&body, trigger);
    bytes_append_varint(&body, first_frame);
    bytes_append_varint(&body, last_frame);
    end_record(NULL, 0);
}

void stream_end(enum trigger trigger) {
    begin_record(RECORD_END);
    bytes_append_varint(&body, trigger);
    end_record(NULL, 0);
    bytes_finish(&body);
    bytes_finish(&strings);
    bytes_finish(&gathered);
    map_finish(&noted);
}
