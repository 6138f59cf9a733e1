/* "pixel": each call of a frame that touched one pixel of one image. */
#include "replay/player/activity.h"
#include "replay/player/external.h"
#include "replay/player/names.h"
#include "replay/player/unsaved.h"
#include "replay/analysis/pixel/event.h"
#include "replay/analysis/pixel/queries.h"
#include "replay/analysis/pixel/sieve.h"
#include "replay/query/describe.h"

#define MAX_EVENTS 20000

struct pixel_history {
    struct player *player;
    const struct frame *frame;
    struct subject subject;
    int x, y, sample; /* from the top left */
    struct shader_notes notes;
    struct sieve sieve;
    struct values_reader reader;
    uint32_t place;       /* the call after which the subject was chosen */
    uint32_t resumes_at;  /* the calls before it have been followed */
    struct values latest; /* after the last event */
    struct decoded_call decoded;
    bool has_split_list; /* see player_walk */
    json_t *events;
    struct self_check check;
};

static void read_values(struct pixel_history *history, struct event *event, struct values *values) {
    event->spot.y = event->view.planes[history->subject.plane].height - 1 - history->y;
    values_read(&history->reader, history->player, &event->view, event->spot, values);
    for (int plane = 0; plane < PLANE_COUNT && player_has_context(history->player); plane++) {
        static const GLbitfield buffers[PLANE_COUNT] = {[PLANE_COLOR] = GL_COLOR_BUFFER_BIT,
                                                        [PLANE_DEPTH] = GL_DEPTH_BUFFER_BIT,
                                                        [PLANE_STENCIL] = GL_STENCIL_BUFFER_BIT};
        values->has[plane] &=
            !(unsaved_in_image(history->player, &event->view.planes[plane]) & buffers[plane]);
    }
    values->is_in_bytes &= values->has[PLANE_COLOR];
}

static void note_check(struct pixel_history *history, const struct self_check *check,
                       uint32_t index) {
    struct capture *capture = player_capture(history->player);
    bool is_draw = capture_draw_of(capture, index);
    self_check_add(&history->check, check->verdict, "%s %lld: %s", is_draw ? "draw" : "call",
                   is_draw ? (long long)query_draw_until(capture, history->frame, index) : index,
                   check->reason);
}

static const char *explain_change(const struct pixel_history *history) {
    return history->has_split_list ? "the pixel is not what a display list's blocks give one by "
                                     "one; a driver can draw them differently together"
                                   : "something that jgfx does not follow changed the pixel";
}

static void add_event(struct pixel_history *history, struct event *event, uint32_t index,
                      const struct values *left) {
    struct capture *capture = player_capture(history->player);
    enum plane plane = history->subject.plane;
    struct values before = values_as_subject(event->before, &history->subject),
                  after = values_as_subject(*left, &history->subject);
    if (values_differ(&history->latest, &before, plane))
        self_check_add(&event->check, CHECK_FAILED, "before it, %s", explain_change(history));
    event_check(event, left);
    json_t *entry = capture_draw_of(capture, index)
                        ? describe_draw(capture, history->frame,
                                        (uint32_t)query_draw_until(capture, history->frame, index))
                        : describe_call(capture, index),
           *defaults = json_pack("{s:I,s:n,s:o,s:o,s:b,s:[],s:n,s:n,s:o}", "frame",
                                 (json_int_t)history->frame->number, "draw", "before",
                                 values_describe(&before), "after", values_describe(&after),
                                 "changed", values_differ(&before, &after, plane), "fragments",
                                 "blend", "note", "check", self_check_describe(&event->check));
    json_object_update_missing_new(entry, defaults);
    json_object_update(entry, event->fields);
    if (event->check.verdict == CHECK_FAILED)
        json_object_set_new(entry, "note", describe_text(event->check.reason));
    json_array_append_new(history->events, entry);
    history->latest = after;
}

static bool holds_spot(const struct pixel_history *history, const struct view *view) {
    const struct image *image = &view->planes[history->subject.plane];
    return history->x < image->width && history->y < image->height;
}

static void follow_action(struct pixel_history *history, struct event *event, uint32_t index,
                          uint32_t flags) {
    struct values after;
    if (!holds_spot(history, &event->view))
        return;
    /* An image that is new in this frame has had no value to hold the first event against. */
    if (!history->latest.has[history->subject.plane]) {
        read_values(history, event, &after);
        history->latest = values_as_subject(after, &history->subject);
    }
    if (map_get(&history->sieve.misses, index) ==
        (uint64_t)event->view.planes[history->subject.plane].height)
        return;
    read_values(history, event, &event->before);
    player_wrap_call(history->player, index,
                     flags & CALL_DRAW     ? event_draw
                     : flags & CALL_CLEAR  ? event_clear
                     : flags & CALL_RASTER ? event_raster
                                           : event_blit,
                     event);
    if (event->fields) {
        read_values(history, event, &after);
        add_event(history, event, index, &after);
    }
}

static void follow_other(struct pixel_history *history, struct event *event, uint32_t index,
                         uint32_t flags) {
    struct player *player = history->player;
    const struct subject *subject = &history->subject;
    const struct call *call = &history->decoded.call;
    struct values after = {0};
    bool runs_shader = flags & (CALL_DRAW | CALL_DISPATCH);
    if (!subject->kind || subject->owner != player_group_id(player) ||
        !capture_decode(player_capture(player), index, 0, &history->decoded))
        return;
    bool exists = subject_view_alone(subject, player, &event->view);
    if (!runs_shader)
        event_transfer(event, call, history->y);
    if (runs_shader ? !exists || !event_may_store(event, call) : !event->fields)
        return;
    read_values(history, event, &event->before);
    player_wrap_call(player, index, runs_shader ? event_store : NULL, event);
    if (player_has_context(player) && runs_shader)
        gl.MemoryBarrier(GL_ALL_BARRIER_BITS);
    if (player_has_context(player) && subject_view_alone(subject, player, &event->view))
        read_values(history, event, &after);
    if (!event->fields && values_differ(&event->before, &after, subject->plane)) {
        event->check = (struct self_check){0};
        event->fields = verdict_store();
    }
    if (event->fields)
        add_event(history, event, index, &after);
}

/* A window's colour, and its depth and stencil, each come when a call first needs them. What the
 * events before that have read of them is not what the device had. */
static void forget_values(json_t *events, bool is_color) {
    const json_t *event;
    size_t index;
    json_array_foreach(events, index, event) {
        for (int i = 0; i < 2; i++) {
            json_t *values = json_object_get(event, i ? "after" : "before");
            json_object_set_new(values, is_color ? "color" : "depth", json_null());
            json_object_set_new(values, is_color ? "rgba8" : "stencil", json_null());
        }
    }
}

/* The capture brings an image's contents when the frames first reach it, which is no event, and
 * whenever something outside GL has written it. */
static void follow_restore(struct pixel_history *history, struct event *event, uint32_t index) {
    struct player *player = history->player;
    struct capture *capture = player_capture(player);
    const struct subject *subject = &history->subject;
    const struct call *call = &history->decoded.call;
    struct values after;
    int level, layer;
    if (!capture_decode(capture, index, 0, &history->decoded) ||
        !subject_locate(subject, player, call_object_kind(call, 1),
                        subject->kind ? (GLuint)call->args[1].u : 0, &level, &layer) ||
        call_named_integer(call, "level", 0) != level ||
        call_named_integer(call, "layer", 0) != layer)
        return;
    GLenum format = (GLenum)call_named_integer(call, "format", 0);
    bool is_color = !pixel_has_depth(format) && !pixel_has_stencil(format);
    if (!subject->kind && call->args[1].u == subject->owner)
        forget_values(history->events, is_color);
    if (!subject->kind &&
        (call->args[1].u != subject->owner || is_color != (subject->plane == PLANE_COLOR)))
        return;
    uint32_t end = index;
    while (++end < history->frame->end_call && capture_call(capture, end)->is_own &&
           end != history->frame->present_call) {
        const struct call_info *info = capture_signature(capture, end - 1)->info;
        if (info && info->id == CALL_jgfxObjectEnd)
            break;
    }
    player_walk(player, history->resumes_at = end);
    if (!player_has_context(player) || !subject_view_alone(subject, player, &event->view))
        return;
    read_values(history, event, &after);
    const struct outside_origin *origin =
        subject->kind ? external_origin(player, subject->kind,
                                        (GLuint)names_find(player, subject->kind, subject->name))
                      : NULL;
    if (!origin) {
        history->latest = after;
        return;
    }
    char reason[64];
    snprintf(reason, sizeof reason, "its contents came from outside GL: %.24s", origin->source);
    event->before = history->latest;
    event->fields = verdict_describe(event->outcome = OUTCOME_WRITTEN, describe_text(reason), NULL);
    json_object_set_new(event->fields, "kind", json_string("upload"));
    add_event(history, event, index, &after);
}

/* The name means another object on the other side of its deletion. Views know their own span. */
static void follow_deletion(struct pixel_history *history, uint32_t index) {
    const struct subject *subject = &history->subject;
    const struct call *call = &history->decoded.call;
    if (subject->alias || !subject->kind || subject->owner != player_group_id(history->player) ||
        !capture_decode(player_capture(history->player), index, (size_t)1 << 20,
                        &history->decoded) ||
        call->info->arg_count != 2 || call_object_kind(call, 1) != subject->kind ||
        call->sizes[1] == NO_DATA || !call->args[1].p)
        return;
    for (size_t i = 0; i < call->sizes[1] / sizeof(GLuint); i++) {
        if (((const GLuint *)call->args[1].p)[i] != subject->name)
            continue;
        history->latest = (struct values){0};
        if (index > history->place) {
            history->resumes_at = NO_CALL;
        } else {
            json_array_clear(history->events);
            history->check = (struct self_check){0};
        }
    }
}

static void follow_call(struct pixel_history *history, uint32_t index) {
    struct player *player = history->player;
    const struct stored_call *stored = capture_call(player_capture(player), index);
    const struct call_info *info = capture_signature(player_capture(player), index)->info;
    struct event event = {player, &history->notes, &history->subject,
                          .spot = {history->x, .sample = history->sample},
                          .is_unlisted = map_get(&history->sieve.unlisted, index)};
    bool restores = info && info->id == CALL_jgfxRestoreImage;
    if (!info || index < history->resumes_at || stored->error || player_skips(player, index) ||
        (!restores &&
         (!(info->flags & (CALL_ACTION | CALL_TRANSFERS | CALL_DELETES)) || stored->is_own)))
        return;
    player_walk(player, index);
    if (!player_has_context(player))
        return;
    if (restores)
        follow_restore(history, &event, index);
    else if (info->flags & CALL_DELETES)
        follow_deletion(history, index);
    else if (info->flags & (CALL_RASTERIZES | CALL_CLEAR | CALL_BLIT) &&
             subject_view_drawn(&history->subject, player, &event.view))
        follow_action(history, &event, index, info->flags);
    else if (!(info->flags & (CALL_CLEAR | CALL_BLIT | CALL_RASTER)))
        follow_other(history, &event, index, info->flags);
    history->has_split_list |= player_has_split_list(player);
    note_check(history, &event.check, index);
    event_finish(&event);
    if (player_has_context(player))
        gl_take_error();
}

/* Reads the pixel before the call, where no call that was passed over may have changed it. */
static void check_gap(struct pixel_history *history, uint32_t call) {
    struct event event = {.spot = {history->x, .sample = history->sample}};
    struct values now;
    player_seek(history->player, call);
    if (history->resumes_at == NO_CALL || !player_has_context(history->player) ||
        !subject_view_alone(&history->subject, history->player, &event.view))
        return;
    read_values(history, &event, &now);
    if (values_differ(&history->latest, &now, history->subject.plane))
        self_check_add(&history->check, CHECK_FAILED, "after the calls listed, %s",
                       explain_change(history));
    history->latest = now;
}

/* The call after which the image is chosen, or NO_CALL with the error set. */
static uint32_t find_place(struct workspace *workspace, const struct frame *frame, bool *is_shown) {
    *is_shown = !query_has(workspace, "draw") && !query_has(workspace, "call") &&
                frame->present_call != NO_CALL;
    if (*is_shown)
        return frame->present_call;
    json_t *place = query_locate(workspace);
    uint32_t call = place ? (uint32_t)field_integer(place, "call") : NO_CALL;
    json_decref(place);
    return call;
}

static bool check_spot(struct workspace *workspace, const struct subject *subject) {
    long long x = query_number(workspace, "x", 0), y = query_number(workspace, "y", 0),
              sample = query_number(workspace, "sample", 0);
    if (x >= subject->width || y >= subject->height)
        return query_fail(workspace, "pixel %lld,%lld is outside the image, whose last is %d,%d.",
                          x, y, subject->width - 1, subject->height - 1);
    if (sample && sample >= subject->samples)
        return query_fail(workspace, "the image has no sample %lld.", sample);
    return true;
}

static bool walk(struct workspace *workspace, struct pixel_history *history, json_t *image) {
    const struct frame *frame = history->frame;
    bool is_shown;
    uint32_t first = frame->first_call + 1, place = find_place(workspace, frame, &is_shown),
             end = query_is_true(workspace, "whole_frame") ? frame->end_call : place + 1;
    if (place == NO_CALL)
        return false;
    history->place = place;
    sieve_calls(&history->sieve, first, place + 1);
    if (!subject_find(workspace, frame, is_shown, &history->subject, image) ||
        !check_spot(workspace, &history->subject))
        return false;
    sieve_calls(&history->sieve, place + 1, end);
    sieve_choose_listed(&history->sieve, place);
    for (uint32_t index = first; index < end; index++) {
        activity_note_done(index - first + end - first, 2.0 * (end - first));
        if (index == first || index == frame->present_call)
            check_gap(history, index);
        follow_call(history, index);
        if (json_array_size(history->events) > MAX_EVENTS)
            return query_fail(workspace,
                              "more than %d calls touch that pixel. Ask about an earlier draw.",
                              MAX_EVENTS);
    }
    if (end <= frame->present_call)
        check_gap(history, end);
    return true;
}

static int coordinate(const struct workspace *workspace, const char *field) {
    int64_t number = query_number(workspace, field, 0);
    return number < INT32_MAX / 2 ? (int)number : INT32_MAX / 2;
}

json_t *query_pixel(struct workspace *workspace) {
    struct pixel_history history = {.x = coordinate(workspace, "x"),
                                    .y = coordinate(workspace, "y"),
                                    .sample = coordinate(workspace, "sample")};
    if (!query_has(workspace, "x") || !query_has(workspace, "y"))
        return query_fail(workspace, "name a pixel with \"x\" and \"y\".");
    if (!(history.frame = query_frame(workspace)) || !(history.player = query_player(workspace)))
        return NULL;
    history.sieve = (struct sieve){history.player, &history.notes, history.x, .y = history.y};
    history.events = json_array();
    json_t *image = json_object(), *answer = NULL;
    if (walk(workspace, &history, image))
        answer =
            json_pack("{s:I,s:i,s:i,s:i,s:O,s:O,s:o,s:o}", "frame",
                      (json_int_t)history.frame->number, "x", history.x, "y", history.y, "sample",
                      history.sample, "image", image, "events", history.events, "check",
                      self_check_describe(&history.check), "notices", query_notices(workspace));
    json_decref(image);
    json_decref(history.events);
    values_reader_finish(&history.reader, history.player);
    sieve_finish(&history.sieve);
    shader_notes_finish(&history.notes);
    subject_finish(&history.subject);
    decoded_call_finish(&history.decoded);
    return answer;
}
