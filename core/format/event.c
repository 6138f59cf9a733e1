#include "core/format/event.h"

/* Decades. A damaged file's times stay below it, so that sums of a few cannot overflow. */
#define MAX_TIME ((uint64_t)1 << 60)

static void put_text(struct bytes *out, const char *text) {
    bytes_append(out, text, text ? strnlen(text, EVENT_MAX_TEXT) : 0);
    bytes_append(out, "", 1);
}

static void put_time(struct bytes *out, int64_t time) {
    bytes_append_varint(out, time > 0 ? (uint64_t)time : 0);
}

static void put_span(struct bytes *out, const struct span_event *span) {
    put_text(out, span->track);
    put_text(out, span->label);
    put_text(out, span->name);
    for (size_t i = 0; i < EVENT_MAX_VALUES && span->values[i].name; i++) {
        uint8_t number[MAX_VARINT];
        put_text(out, span->values[i].name);
        bytes_append(out, number,
                     (size_t)(put_signed_varint(number, span->values[i].number) - number));
    }
}

static void put_body(struct bytes *out, const struct event *event) {
    bytes_append_varint(out, event->kind);
    put_time(out, event->start);
    put_time(out, event->end - event->start);
    bytes_append_varint(out, event->tid);
    if (event->kind == EVENT_FRAME) {
        bytes_append_varint(out, event->frame.number);
        put_time(out, event->frame.own);
        put_time(out, event->frame.gpu_wait);
        for (int kind = 0; event->frame.has_stalls && kind < STALL_KIND_COUNT; kind++)
            bytes_append_varint(out, event->frame.stalls[kind]);
    } else if (event->kind == EVENT_SPAN || event->kind == EVENT_OPEN_SPAN) {
        put_span(out, &event->span);
    } else if (event->kind == EVENT_MODULE) {
        bytes_append_varint(out, event->module.number);
        put_text(out, event->module.path);
        bytes_append(out, event->module.build_id.at, cursor_left(&event->module.build_id));
    } else if (event->kind == EVENT_STACK) {
        bytes_append_varint(out, event->stack.state);
        put_text(out, event->stack.thread_name);
        bytes_append(out, event->stack.places.at, cursor_left(&event->stack.places));
    } else if (event->kind == EVENT_THREAD_NAME) {
        put_text(out, event->thread_name);
    }
}

void event_put(struct bytes *out, const struct event *event) {
    size_t start = out->size;
    bytes_extend(out, MAX_VARINT);
    put_body(out, event);
    if (out->failed) {
        out->size = start;
        return;
    }
    size_t length = out->size - start - MAX_VARINT;
    uint8_t *body = put_varint(out->data + start, length);
    memmove(body, out->data + start + MAX_VARINT, length);
    out->size = (size_t)(body - out->data) + length;
}

static const char *take_text(struct cursor *in) {
    const uint8_t *end = in->failed ? NULL : memchr(in->at, 0, cursor_left(in));
    return cursor_take(in, end ? (uint64_t)(end - in->at) + 1 : UINT64_MAX);
}

static int64_t take_time(struct cursor *in) {
    uint64_t time = cursor_varint(in);
    in->failed |= time > MAX_TIME;
    return in->failed ? 0 : (int64_t)time;
}

static void take_span(struct cursor *in, struct span_event *span) {
    span->track = take_text(in);
    span->label = take_text(in);
    span->name = take_text(in);
    for (size_t i = 0; i < EVENT_MAX_VALUES && cursor_left(in); i++) {
        span->values[i].name = take_text(in);
        span->values[i].number = cursor_signed_varint(in);
    }
}

static void take_body(struct cursor *in, struct event *event) {
    event->start = take_time(in);
    event->end = event->start + take_time(in);
    event->tid = (uint32_t)cursor_varint(in);
    if (event->kind == EVENT_FRAME) {
        event->frame.number = (uint32_t)cursor_varint(in);
        event->frame.own = take_time(in);
        event->frame.gpu_wait = take_time(in);
        event->frame.has_stalls = cursor_left(in);
        for (int kind = 0; kind < STALL_KIND_COUNT; kind++)
            event->frame.stalls[kind] = cursor_left(in) ? (uint32_t)cursor_varint(in) : 0;
    } else if (event->kind == EVENT_SPAN || event->kind == EVENT_OPEN_SPAN) {
        event->span = (struct span_event){0};
        take_span(in, &event->span);
    } else if (event->kind == EVENT_MODULE) {
        event->module.number = (uint32_t)cursor_varint(in);
        event->module.path = take_text(in);
        event->module.build_id = *in;
    } else if (event->kind == EVENT_STACK) {
        uint64_t state = cursor_varint(in);
        event->stack.state = state < THREAD_STATE_COUNT ? (enum thread_state)state : THREAD_BLOCKED;
        event->stack.thread_name = take_text(in);
        event->stack.places = *in;
    } else if (event->kind == EVENT_THREAD_NAME) {
        event->thread_name = take_text(in);
    }
}

bool event_next(struct cursor *in, struct event *event) {
    while (cursor_left(in) && !in->failed) {
        struct cursor body = {.at = cursor_take(in, cursor_varint(in))};
        if (!body.at)
            return false;
        body.end = in->at;
        uint64_t kind = cursor_varint(&body);
        if (kind >= EVENT_KIND_COUNT)
            continue;
        event->kind = (enum event_kind)kind;
        take_body(&body, event);
        return !(in->failed = body.failed);
    }
    return false;
}

int64_t span_event_value(const struct span_event *span, const char *name) {
    for (size_t i = 0; i < EVENT_MAX_VALUES && span->values[i].name; i++) {
        if (strcmp(span->values[i].name, name) == 0)
            return span->values[i].number;
    }
    return 0;
}
