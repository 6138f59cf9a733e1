#include "inspector/model/inspector.h"
#include "inspector/model/shader_edits.h"
#include "inspector/client/times.h"
#include "inspector/model/image.h"
#include <limits.h>
#include <string.h>

struct inspector *inspector_create(const struct worker_options *options) {
    struct inspector *inspector = calloc(1, sizeof *inspector);
    struct worker_options own = *options;
    if (!inspector)
        return NULL;
    own.file = inspector->path = strdup(options->file);
    inspector->store = own.file ? store_create(&own) : NULL;
    if (!inspector->store) {
        inspector_destroy(inspector);
        return NULL;
    }
    inspector->file_name = basename(inspector->path);
    inspector->host = options->host;
    inspector->local = own;
    inspector->local.host = NULL;
    inspector->call = inspector->sought_call = NO_CALL;
    inspector->navigation.stride = STRIDE_DRAW;
    inspector->edits = json_array();
    inspector->bookmarks = json_array();
    return inspector;
}

static const char *take_info(struct inspector *inspector, struct reply *info) {
    const json_t *frames = json_object_get(info->result, "frames");
    size_t count = json_array_size(frames);
    /* A file of frame times alone gets one empty frame. */
    count += !count && json_is_object(json_object_get(info->result, "frame_times"));
    inspector->frames = count ? calloc(count, sizeof *inspector->frames) : NULL;
    if (!inspector->frames)
        return info->error ? info->error : "It has no frames to show.";
    inspector->info = reply_retain(info);
    for (size_t i = 0; i < count; i++) {
        const json_t *frame = json_array_get(frames, i);
        inspector->frames[inspector->frame_count++] = (struct frame){
            .number = field_integer(frame, "frame"),
            .draw_count = (int)field_integer(frame, "draws"),
            .has_reference = field_is_true(frame, "has_reference"),
        };
    }
    inspector_select(inspector, (struct place){0, INT_MAX});
    inspector_select_frame(
        inspector, inspector_find_frame(inspector, field_integer(info->result, "focus_frame")));
    marks_restore(inspector);
    return NULL;
}

const char *inspector_continue_opening(struct inspector *inspector) {
    store_collect(inspector->store);
    struct request request = store_request(inspector->store, "info", NULL);
    struct reply *info = store_ask(inspector->store, &request);
    store_dispatch(inspector->store);
    return info ? take_info(inspector, info) : NULL;
}

void inspector_destroy(struct inspector *inspector) {
    if (!inspector)
        return;
    for (int i = 0; inspector->frames && i < inspector->frame_count; i++) {
        reply_release(inspector->frames[i].check);
        reply_release(inspector->frames[i].profile);
    }
    free(inspector->frames);
    shader_files_stop(inspector, NULL);
    reply_release(inspector->state.reply);
    reply_release(inspector->picture.reply);
    reply_release(inspector->info);
    json_decref(inspector->edits);
    json_decref(inspector->bookmarks);
    json_decref(inspector->report);
    json_decref(inspector->other.which);
    store_destroy(inspector->store);
    free(inspector->path);
    free(inspector);
}

void inspector_say(struct inspector *inspector, const char *remark) {
    inspector->remark = phrase_format("%s", remark);
}

const char *const video_layouts[VIDEO_LAYOUT_COUNT] = {"Auto", "NV12", "NV21", "I420", "YV12"};

struct subject subject_of_texture(const struct inspector *inspector, const json_t *texture) {
    struct subject subject = inspector->subject;
    subject.kind = SUBJECT_TEXTURE;
    if (subject.texture != field_integer(texture, "name"))
        subject.video.planes[0] = subject.video.planes[1] = 0;
    subject.texture = field_integer(texture, "name");
    snprintf(subject.target, sizeof subject.target, "%s", field_or_empty(texture, "target"));
    subject.level = texture_used_level(texture);
    subject.layer = (int)field_integer(texture, "bound_layer");
    subject.sample = 0;
    subject.video.is_joined = false;
    return subject;
}

bool subject_is_whole_frame(const struct subject *subject) {
    return subject->kind == SUBJECT_DEVICE || subject->kind == SUBJECT_COMPARISON;
}

void inspector_select(struct inspector *inspector, struct place place) {
    int last = inspector->frames[place.frame].draw_count - 1;
    place.draw = place.draw < 0 ? 0 : place.draw;
    place.draw = place.draw > last ? last : place.draw;
    /* The device's picture belongs to a frame, so it outlasts only a move to another frame. */
    if (!subject_is_whole_frame(&inspector->subject) || place.frame == inspector->place.frame)
        inspector->subject.kind = SUBJECT_TARGET;
    inspector->place = place;
    inspector->call = inspector->sought_call = NO_CALL;
    store_revive(inspector->store);
}

void inspector_select_frame(struct inspector *inspector, int frame) {
    struct place from = inspector->place;
    bool is_last = from.draw == inspector->frames[from.frame].draw_count - 1;
    if (frame >= 0 && frame < inspector->frame_count)
        inspector_select(inspector, (struct place){frame, is_last ? INT_MAX : from.draw});
}

void inspector_select_call(struct inspector *inspector, long long call) {
    inspector->sought_call = call;
    store_revive(inspector->store);
}

void inspector_select_located(struct inspector *inspector, const json_t *call) {
    int frame = inspector_find_frame(inspector, field_integer(call, "frame"));
    if (frame < 0)
        return;
    inspector_select(inspector, (struct place){frame, (int)field_integer(call, "draw")});
    inspector->call = field_is_true(call, "is_draw") ? NO_CALL : field_integer(call, "call");
}

static void compare_with(struct inspector *inspector, struct other other) {
    json_decref(inspector->other.which);
    inspector->other = other;
    store_revive(inspector->store);
}

bool inspector_compare_with_file(struct inspector *inspector, const char *path, bool jumps,
                                 struct error *error) {
    json_t *which = json_string(path);
    if (!which)
        return error_set(error, "That path is not UTF-8. Rename the file to compare with it.");
    compare_with(inspector, (struct other){which, phrase_format("%s", basename(path)),
                                           .is_file = true, .is_new = true, .wants_jump = jumps});
    return true;
}

void inspector_compare_with_frame(struct inspector *inspector, long long number) {
    compare_with(inspector,
                 (struct other){json_integer(number), phrase_format("frame %lld", number),
                                .is_new = true, .wants_jump = true});
}

struct frame *inspector_frame(const struct inspector *inspector) {
    return &inspector->frames[inspector->place.frame];
}

int inspector_find_frame(const struct inspector *inspector, long long number) {
    int index = inspector->frame_count - 1;
    while (index >= 0 && inspector->frames[index].number != number)
        index--;
    return index;
}

const json_t *inspector_state(const struct inspector *inspector) {
    return inspector->state.reply && !inspector->state.is_loading ? inspector->state.reply->result
                                                                  : NULL;
}

long long inspector_selected_call(const struct inspector *inspector) {
    const json_t *state = inspector_state(inspector);
    return inspector->call != NO_CALL || !state ? inspector->call : field_integer(state, "call");
}

void inspector_show(struct inspector *inspector, struct subject subject) {
    inspector->subject = subject;
    store_revive(inspector->store);
}

bool inspector_step(const struct inspector *inspector, struct place *place, int direction) {
    int draw = place->draw + direction, frame = place->frame + direction;
    if (draw >= 0 && draw < inspector->frames[place->frame].draw_count) {
        place->draw = draw;
        return true;
    }
    if (frame < 0 || frame >= inspector->frame_count)
        return false;
    int last = inspector->frames[frame].draw_count - 1;
    *place = (struct place){frame, direction > 0 && last > 0 ? 0 : last};
    return true;
}

struct request inspector_request(const struct inspector *inspector, const char *query,
                                 struct place place, const struct digest *digest) {
    struct request request = store_request(inspector->store, query, digest);
    request.place = place;
    request_add(&request, "{s:I,s:o*}", "frame", inspector->frames[place.frame].number, "draw",
                place.draw == NO_DRAW ? NULL : json_integer(place.draw));
    return request;
}

struct request inspector_request_at(const struct inspector *inspector, const char *query,
                                    struct place place, const struct digest *digest) {
    if (inspector->call == NO_CALL || place_compare(place, inspector->place) != 0)
        return inspector_request(inspector, query, place, digest);
    struct request request = store_request(inspector->store, query, digest);
    request.place = place;
    request_add(&request, "{s:I}", "call", inspector->call);
    return request;
}

struct request inspector_frame_request(const struct inspector *inspector, const char *query,
                                       const struct digest *digest) {
    return inspector_request(inspector, query, (struct place){inspector->place.frame, NO_DRAW},
                             digest);
}

static struct request texture_request(const struct inspector *inspector, struct place place,
                                      long long texture, int level, int layer, int sample,
                                      const struct digest *digest) {
    struct request request = inspector_request_at(inspector, "image", place, digest);
    request_add(&request, "{s:I,s:i,s:i,s:i}", "texture", texture, "level", level, "layer", layer,
                "sample", sample);
    return request;
}

/* Each target has a texture 0 of its own. */
static void name_target(struct request *request, long long texture, const char *target) {
    if (!texture && *target)
        request_add(request, "{s:s}", "target", target);
}

static void join_planes(struct request *request, const struct video *video) {
    static const char *const matrices[] = {"bt601", "bt709", "bt2020"};
    request_add(request, "{s:i,s:s,s:s,s:b,s:o*,s:o*}", "level", 0, "yuv",
                video_layouts[video->layout], "matrix", matrices[video->matrix], "full_range",
                video->range, "plane1", video->planes[0] ? json_integer(video->planes[0]) : NULL,
                "plane2", video->planes[1] ? json_integer(video->planes[1]) : NULL);
}

bool inspector_thumbnail_request(const struct inspector *inspector, struct place place,
                                 const json_t *texture, struct request *request) {
    *request = texture_request(inspector, place, field_integer(texture, "name"),
                               texture_used_level(texture),
                               (int)field_integer(texture, "bound_layer"), 0, &thumbnail_digest);
    name_target(request, field_integer(texture, "name"), field_or_empty(texture, "target"));
    return field_integer(texture, "levels") > 0;
}

/* A dispatch ignores the framebuffer; its target is the image that it writes, or else one that it
 * reads. */
static const char *dispatch_request(const struct inspector *inspector, struct place place,
                                    const json_t *state, struct request *request) {
    const json_t *texture, *written = json_object_get(json_object_get(state, "dispatch"), "image");
    if (json_is_object(written)) {
        *request = texture_request(inspector, place, field_integer(written, "texture"),
                                   (int)field_integer(written, "level"),
                                   (int)field_integer(written, "layer"), 0, &image_digest);
        return NULL;
    }
    FOR_EACH (texture, state, "textures") {
        if (texture_is_image_uniform(texture) &&
            inspector_thumbnail_request(inspector, place, texture, request)) {
            request->digest = &image_digest;
            return NULL;
        }
    }
    return "A dispatch has no render target, and this one uses no image.";
}

const char *inspector_picture_request(const struct inspector *inspector, struct place place,
                                      const json_t *state, const struct subject *subject,
                                      struct request *request) {
    if (subject_is_whole_frame(subject) || (place.draw == NO_DRAW && inspector->call == NO_CALL)) {
        bool is_device = subject_is_whole_frame(subject);
        *request = inspector_request(inspector, "picture", (struct place){place.frame, NO_DRAW},
                                     &image_digest);
        if (is_device)
            request_add(request, "{s:b}", "device", true);
        return is_device && !inspector->frames[place.frame].has_reference
                   ? "The capture has no picture from the device for this frame."
                   : NULL;
    }
    if (subject->kind == SUBJECT_TEXTURE) {
        *request = texture_request(inspector, place, subject->texture, subject->level,
                                   subject->layer, subject->sample, &image_digest);
        name_target(request, subject->texture, subject->target);
        if (subject->video.is_joined)
            join_planes(request, &subject->video);
        return NULL;
    }
    if (field_is(state, "kind", "dispatch"))
        return dispatch_request(inspector, place, state, request);
    const json_t *attachments = state_attachments(state);
    *request = inspector_request_at(inspector, "image", place, &image_digest);
    /* The first attachment is the default, and leaving it unnamed keeps one copy in the store. */
    for (size_t i = 1; i < json_array_size(attachments); i++) {
        if (field_is(json_array_get(attachments, i), "attachment", subject->attachment))
            request_add(request, "{s:s}", "attachment", subject->attachment);
    }
    if (subject->sample &&
        subject->sample < field_integer(json_array_get(attachments, 0), "samples"))
        request_add(request, "{s:i}", "sample", subject->sample);
    return json_array_size(attachments) ? NULL : "This draw has no render target that can be read.";
}

bool texture_is_image_uniform(const json_t *texture) {
    return strstr(field_or_empty(texture, "type"), "image");
}

const json_t *state_attachments(const json_t *state) {
    return json_object_get(json_object_get(state, "framebuffer"), "attachments");
}

bool state_uses_program(const json_t *state) {
    return state && !field_is(state, "kind", "clear") && !field_is(state, "kind", "blit");
}

static void show(struct shown *shown, struct reply *reply, struct place place) {
    reply_replace(&shown->reply, reply);
    *shown = (struct shown){reply, place, false};
}

static void ask_and_show(struct inspector *inspector, struct shown *shown,
                         const struct request *request) {
    struct reply *reply = store_ask(inspector->store, request);
    if (reply)
        show(shown, reply, inspector->place);
    else
        shown->is_loading = true;
}

static bool has_state(const struct inspector *inspector) {
    return inspector->place.draw != NO_DRAW || inspector->call != NO_CALL;
}

static void find_sought_call(struct inspector *inspector) {
    if (inspector->sought_call == NO_CALL)
        return;
    struct request request = store_request(inspector->store, "locate", NULL);
    request_add(&request, "{s:I}", "call", inspector->sought_call);
    const struct reply *reply = store_ask(inspector->store, &request);
    if (!reply)
        return;
    inspector->sought_call = NO_CALL;
    if (reply->result)
        inspector_select_located(inspector, reply->result);
}

static void update_picture(struct inspector *inspector) {
    const struct reply *state = inspector->state.reply;
    struct request request;
    bool needs_state = inspector->subject.kind == SUBJECT_TARGET && has_state(inspector);
    inspector->no_picture = NULL;
    if (needs_state && (inspector->state.is_loading || !state)) {
        inspector->picture.is_loading = true;
        return;
    }
    if (needs_state && state->error) {
        show(&inspector->picture, inspector->state.reply, inspector->place);
        return;
    }
    inspector->no_picture = inspector_picture_request(
        inspector, inspector->place, reply_result(state), &inspector->subject, &request);
    if (inspector->no_picture)
        show(&inspector->picture, NULL, inspector->place);
    else
        ask_and_show(inspector, &inspector->picture, &request);
}

void inspector_begin(struct inspector *inspector) {
    store_collect(inspector->store);
    find_sought_call(inspector);
    struct request request = inspector_request_at(inspector, "state", inspector->place, NULL);
    if (!has_state(inspector))
        show(&inspector->state, NULL, inspector->place);
    else
        ask_and_show(inspector, &inspector->state, &request);
    update_picture(inspector);
}

/* Verdicts and times are small and slow to get, so frames keep theirs for good. */
static bool analyse(struct inspector *inspector, struct reply **kept, const char *query, int frame,
                    const struct digest *digest) {
    if (*kept)
        return true;
    struct request request =
        inspector_request(inspector, query, (struct place){frame, NO_DRAW}, digest);
    if (digest)
        request_add(&request, "{s:b}", "packed", true);
    request.lane = LANE_ANALYSIS;
    request.activity = digest ? "Timing the draws" : "Comparing with the device";
    struct reply *reply = store_ask(inspector->store, &request);
    if (reply && !reply->is_temporary)
        *kept = reply_retain(reply);
    return *kept;
}

static void analyse_frames(struct inspector *inspector) {
    struct frame *frames = inspector->frames;
    int selected = inspector->place.frame;
    /* A verdict on an edited replay would say nothing about the capture. */
    if (!edits_current(inspector) &&
        !analyse(inspector, &frames[selected].check, "check", selected, NULL))
        return;
    for (int i = 0; i < inspector->frame_count && !edits_current(inspector); i++) {
        if (!analyse(inspector, &frames[i].check, "check", i, NULL))
            break;
    }
    if (frames[selected].draw_count)
        analyse(inspector, &frames[selected].profile, "profile", selected, &draw_times_digest);
}

void inspector_end(struct inspector *inspector) {
    navigation_update(inspector);
    shader_files_update(inspector);
    if (!inspector->picture.is_loading)
        analyse_frames(inspector);
    prefetch_neighbours(inspector);
    store_dispatch(inspector->store);
}
