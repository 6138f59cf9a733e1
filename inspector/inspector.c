#include "inspector/inspector.h"
#include "inspector/client/draw_list.h"
#include "inspector/client/image.h"
#include <limits.h>
#include <string.h>

bool inspector_init(struct inspector *inspector, const struct worker_options *options) {
    const char *slash = strrchr(options->file, '/');
    *inspector = (struct inspector){.file_name = slash ? slash + 1 : options->file, .host = options->host};
    inspector->store = store_create(options, &inspector->info);
    if (!inspector->store)
        return false;
    const json_t *frames = json_object_get(inspector->info->result, "frames");
    size_t count = json_array_size(frames);
    inspector->frames = count ? calloc(count, sizeof *inspector->frames) : NULL;
    if (!inspector->frames) {
        fprintf(stderr, "jgfx-inspect: %s has no frames to show. Try jgfx info on it.\n",
                options->file);
        inspector_finish(inspector);
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        const json_t *frame = json_array_get(frames, i);
        inspector->frames[inspector->frame_count++] = (struct frame){
            .number = field_integer(frame, "frame"),
            .draw_count = (int)field_integer(frame, "draws"),
            .has_reference = field_flag(frame, "has_reference"),
        };
    }
    inspector_select(inspector, (struct place){0, INT_MAX});
    return true;
}

void inspector_finish(struct inspector *inspector) {
    for (int i = 0; inspector->frames && i < inspector->frame_count; i++) {
        reply_release(inspector->frames[i].check);
        reply_release(inspector->frames[i].profile);
    }
    free(inspector->frames);
    reply_release(inspector->state.reply);
    reply_release(inspector->picture.reply);
    reply_release(inspector->info);
    store_destroy(inspector->store);
}

void inspector_select(struct inspector *inspector, struct place place) {
    int last = inspector->frames[place.frame].draw_count - 1;
    place.draw = place.draw < 0 ? 0 : place.draw;
    place.draw = place.draw > last ? last : place.draw;
    /* The device's picture belongs to a frame, so it outlasts only a move to another frame. */
    if (inspector->subject.kind != SUBJECT_DEVICE || place.frame == inspector->place.frame)
        inspector->subject.kind = SUBJECT_TARGET;
    inspector->place = place;
    store_revive(inspector->store);
}

void inspector_select_frame(struct inspector *inspector, int frame) {
    struct place from = inspector->place;
    bool is_last = from.draw == inspector->frames[from.frame].draw_count - 1;
    if (frame >= 0 && frame < inspector->frame_count)
        inspector_select(inspector, (struct place){frame, is_last ? INT_MAX : from.draw});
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
                                 struct place place, const char *fields,
                                 const struct digest *digest) {
    struct request request = {.digest = digest, .lane = LANE_STEPPING, .place = place};
    char draw[32] = "";
    if (place.draw != NO_DRAW)
        snprintf(draw, sizeof draw, ",\"draw\":%d", place.draw);
    snprintf(request.line, sizeof request.line, "{\"query\":\"%.16s\",\"frame\":%lld%s%.96s}",
             query, inspector->frames[place.frame].number, draw, fields);
    return request;
}

static struct request texture_request(const struct inspector *inspector, struct place place,
                                      long long texture, int level, int layer,
                                      const struct digest *digest) {
    struct phrase fields =
        phrase_format(",\"texture\":%lld,\"level\":%d,\"layer\":%d", texture, level, layer);
    return inspector_request(inspector, "image", place, fields.text, digest);
}

bool inspector_thumbnail_request(const struct inspector *inspector, struct place place,
                                 const json_t *texture, struct request *request) {
    *request = texture_request(inspector, place, field_integer(texture, "name"),
                               (int)field_integer(texture, "first_level"), 0, &thumbnail_digest);
    return field_integer(texture, "levels") > 0;
}

/* A dispatch ignores the framebuffer; the nearest thing it has to a target is an image uniform. */
static const char *dispatch_request(const struct inspector *inspector, struct place place,
                                    const json_t *state, struct request *request) {
    const json_t *textures = json_object_get(state, "textures"), *texture;
    size_t index;
    json_array_foreach(textures, index, texture) {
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
    if (subject->kind == SUBJECT_DEVICE || place.draw == NO_DRAW) {
        bool is_device = subject->kind == SUBJECT_DEVICE;
        *request = inspector_request(inspector, "picture", (struct place){place.frame, NO_DRAW},
                                     is_device ? ",\"device\":true" : "", &image_digest);
        return is_device && !inspector->frames[place.frame].has_reference
                   ? "The capture has no picture from the device for this frame."
                   : NULL;
    }
    if (subject->kind == SUBJECT_TEXTURE) {
        *request = texture_request(inspector, place, subject->texture, subject->level,
                                   subject->layer, &image_digest);
        return NULL;
    }
    if (field_is(state, "kind", "dispatch"))
        return dispatch_request(inspector, place, state, request);
    const json_t *attachments =
        json_object_get(json_object_get(state, "framebuffer"), "attachments");
    struct phrase fields = {""};
    /* The first attachment is the default, and leaving it unnamed keeps one copy in the store. */
    for (size_t i = 1; i < json_array_size(attachments); i++) {
        if (field_is(json_array_get(attachments, i), "attachment", subject->attachment))
            fields = phrase_format(",\"attachment\":\"%s\"", subject->attachment);
    }
    *request = inspector_request(inspector, "image", place, fields.text, &image_digest);
    return json_array_size(attachments) ? NULL : "This draw has no render target that can be read.";
}

bool texture_is_image_uniform(const json_t *texture) {
    return strstr(field_text(texture, "type"), "image");
}

bool state_uses_program(const json_t *state) {
    return field_is(state, "kind", "draw") || field_is(state, "kind", "dispatch");
}

static void show(struct shown *shown, struct reply *reply, struct place place) {
    reply_retain(reply);
    reply_release(shown->reply);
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

static void update_picture(struct inspector *inspector) {
    const struct reply *state = inspector->state.reply;
    struct request request;
    bool needs_state =
        inspector->subject.kind == SUBJECT_TARGET && inspector->place.draw != NO_DRAW;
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
        inspector, inspector->place, state ? state->result : NULL, &inspector->subject, &request);
    if (inspector->no_picture)
        show(&inspector->picture, NULL, inspector->place);
    else
        ask_and_show(inspector, &inspector->picture, &request);
}

void inspector_begin(struct inspector *inspector) {
    struct request request = inspector_request(inspector, "state", inspector->place, "", NULL);
    store_collect(inspector->store);
    if (inspector->place.draw == NO_DRAW)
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
        inspector_request(inspector, query, (struct place){frame, NO_DRAW}, "", digest);
    request.lane = LANE_ANALYSIS;
    struct reply *reply = store_ask(inspector->store, &request);
    if (reply && !reply->is_temporary)
        *kept = reply_retain(reply);
    return *kept;
}

static void analyse_frames(struct inspector *inspector) {
    struct frame *frames = inspector->frames;
    int selected = inspector->place.frame;
    if (!analyse(inspector, &frames[selected].check, "check", selected, NULL))
        return;
    for (int i = 0; i < inspector->frame_count; i++) {
        if (!analyse(inspector, &frames[i].check, "check", i, NULL))
            break;
    }
    if (frames[selected].draw_count)
        analyse(inspector, &frames[selected].profile, "profile", selected, &draw_times_digest);
}

void inspector_end(struct inspector *inspector) {
    if (!inspector->picture.is_loading)
        analyse_frames(inspector);
    prefetch_neighbours(inspector);
    store_dispatch(inspector->store);
}
