/* The calls that change a pixel without fragments: clears, blits, uploads and copies. */
#include "core/gl/uses.h"
#include "replay/player/names.h"
#include "replay/analysis/pixel/event.h"
#include "replay/query/describe.h"
#include <math.h>

static void conclude(struct event *event, enum outcome outcome, json_t *fields) {
    event->outcome = outcome;
    event->fields = fields;
}

static void conclude_written(struct event *event, json_t *reason) {
    conclude(event, OUTCOME_WRITTEN, verdict_describe(OUTCOME_WRITTEN, reason, NULL));
}

/* Those of `bits` that the view has. */
static GLbitfield reached_planes(const struct view *view, GLbitfield bits) {
    GLbitfield reached = 0;
    for (int i = 0; i < PLANE_COUNT; i++)
        reached |= view->planes[i].width ? bits & plane_bit(i) : 0;
    return reached;
}

static const char *name_planes(GLbitfield bits) {
    static const char *const names[] = {"nothing",
                                        "colour",
                                        "depth",
                                        "colour and depth",
                                        "stencil",
                                        "colour and stencil",
                                        "depth and stencil",
                                        "colour, depth and stencil"};
    int index = 0;
    for (int i = 0; i < PLANE_COUNT; i++)
        index |= (bits & plane_bit(i)) != 0 ? 1 << i : 0;
    return names[index];
}

static void judge_clear(struct event *event, GLbitfield bits) {
    struct rules rules;
    char kept[64] = "";
    rules_read(&rules, false);
    GLbitfield own = bits & plane_bit(event->subject->plane),
               masked = (rules.writes_depth ? 0 : GL_DEPTH_BUFFER_BIT) |
                        (rules.stencil[0].write_mask ? 0 : GL_STENCIL_BUFFER_BIT);
    if (rules.is_on[RULE_RASTERIZER_DISCARD])
        conclude(event, OUTCOME_RASTERIZER_DISCARD, verdict_rasterizer_discard());
    else if ((event->fields = verdict_scissor(&rules, 0, event->spot)))
        event->outcome = OUTCOME_SCISSOR;
    else if (own && (event->fields = verdict_mask(event, &rules, true, true)))
        event->outcome = OUTCOME_MASK;
    else if (bits & masked)
        conclude_written(event,
                         json_sprintf("clears %s; a write mask keeps %s",
                                      name_planes(bits & ~masked), name_planes(bits & masked)));
    else
        conclude_written(event,
                         json_sprintf("clears %s%s", name_planes(bits),
                                      own ? verdict_kept_channels(event, &rules, kept) : ""));
}

void event_clear(void *data, uint32_t index, struct call *call, void (*run)(struct call *)) {
    struct event *event = data;
    GLbitfield bits = reached_planes(&event->view, view_cleared_planes(&event->view, call));
    (void)index;
    if (bits)
        judge_clear(event, bits);
    gl_take_error();
    run(call);
}

/* For a call that only the scissor and the write masks can stop. */
static void judge_plain_write(struct event *event, enum plane plane, const char *reason) {
    struct rules rules;
    rules_read(&rules, false);
    if (rules.is_on[RULE_RASTERIZER_DISCARD])
        conclude(event, OUTCOME_RASTERIZER_DISCARD, verdict_rasterizer_discard());
    else if ((event->fields = verdict_scissor(&rules, 0, event->spot)))
        event->outcome = OUTCOME_SCISSOR;
    else if (plane == event->subject->plane &&
             (event->fields = verdict_mask(event, &rules, true, true)))
        event->outcome = OUTCOME_MASK;
    else
        conclude_written(event, json_string(reason));
}

static bool image_covers(const struct call *call, struct spot spot) {
    float start[4], zoom[2];
    gl.GetFloatv(GL_CURRENT_RASTER_POSITION, start);
    gl.GetFloatv(GL_ZOOM_X, &zoom[0]);
    gl.GetFloatv(GL_ZOOM_Y, &zoom[1]);
    float column = ((float)spot.x + 0.5f - start[0]) / zoom[0],
          row = ((float)spot.y + 0.5f - start[1]) / zoom[1];
    return gl_integer(GL_CURRENT_RASTER_POSITION_VALID) && column >= 0 && row >= 0 &&
           column < (float)call_named_integer(call, "width", 0) &&
           row < (float)call_named_integer(call, "height", 0);
}

void event_raster(void *data, uint32_t index, struct call *call, void (*run)(struct call *)) {
    struct event *event = data;
    if (call_makes_fragments(call)) {
        event_draw(event, index, call, run);
        return;
    }
    if (call->info->canonical != CALL_glAccum) {
        if (image_covers(call, event->spot))
            judge_plain_write(event, PLANE_STENCIL,
                              "set from an image with stencil values, which takes no test");
    } else if (call->args[0].u == GL_RETURN) {
        judge_plain_write(event, PLANE_COLOR, "copied from the accumulation buffer");
    }
    gl_take_error();
    run(call);
}

/* As in: texture 3, pixel 10, 20 */
static json_t *describe_blit_source(const struct event *event, const struct call *call,
                                    GLbitfield bits) {
    struct player *player = event->player;
    struct bindings bindings;
    struct image image = {
        .height = player_read_surface(player) ? player_read_surface(player)->height : 0};
    const int spot[] = {event->spot.x, event->spot.y};
    double from[2];
    for (int i = 0; i < 2; i++) {
        double share = (spot[i] + 0.5 - (double)call->args[4 + i].i) /
                       (double)(call->args[6 + i].i - call->args[4 + i].i);
        from[i] = floor((double)call->args[i].i +
                        share * (double)(call->args[2 + i].i - call->args[i].i));
    }
    GLenum point = bits & GL_COLOR_BUFFER_BIT   ? (GLenum)gl_integer(GL_READ_BUFFER)
                   : bits & GL_DEPTH_BUFFER_BIT ? GL_DEPTH_ATTACHMENT
                                                : GL_STENCIL_ATTACHMENT;
    char source[64] = "the window";
    bindings_enter(&bindings);
    bool is_window = !gl_integer(GL_READ_FRAMEBUFFER_BINDING),
         is_known = is_window || image_describe_attachment(&image, GL_READ_FRAMEBUFFER, point);
    bindings_leave(&bindings);
    enum object_kind kind = object_kind_of(image.target);
    if (!is_known)
        return json_sprintf("copies %s from the read framebuffer", name_planes(bits));
    if (!is_window)
        snprintf(source, sizeof source, "%s %u", object_kind_name(kind),
                 names_in_capture(player, kind, image.name));
    return json_sprintf("%s %s from pixel %.0f,%.0f of %s", image.samples ? "resolves" : "copies",
                        name_planes(bits), from[0], image.height - 1 - from[1], source);
}

void event_blit(void *data, uint32_t index, struct call *call, void (*run)(struct call *)) {
    struct event *event = data;
    struct rules rules;
    GLbitfield bits =
        reached_planes(&event->view, (GLbitfield)call->args[8].u &
                                         ~(event->view.draw_buffer < 0 ? GL_COLOR_BUFFER_BIT : 0u));
    (void)index;
    rules_read(&rules, false);
    if (bits && box_holds(box_between(call->args + 4), event->spot.x, event->spot.y)) {
        if ((event->fields = verdict_scissor(&rules, 0, event->spot)))
            event->outcome = OUTCOME_SCISSOR;
        else
            conclude_written(event, describe_blit_source(event, call, bits));
    }
    gl_take_error();
    run(call);
}

/* The role in which the call writes the subject's storage, or USE_SAMPLED if it does not. Gives the
 * subject's level and layer as the call would name them. */
static enum use_role writing_role(const struct event *event, const struct call *call, int *level,
                                  int *layer) {
    bool names_it = !call_reaches_bound(call->info, ~0u);
    enum use_role role = USE_SAMPLED;
    struct bytes uses = {0};
    uses_collect(call, &uses);
    EACH_OF (const struct use, use, uses) {
        if (use->role >= USE_COPY_TARGET &&
            subject_locate(event->subject, event->player, use->kind,
                           names_it ? use->name
                                    : names_in_capture(event->player, use->kind, use->name),
                           level, layer))
            role = use->role;
    }
    bytes_finish(&uses);
    return role;
}

static bool spans(const struct call *call, const char *start, const char *size,
                  int64_t default_size, int position) {
    int64_t from = call_named_integer(call, start, 0);
    return position >= from && position - from < call_named_integer(call, size, default_size);
}

static bool reaches_spot(const struct event *event, const struct call *call, int y, int level,
                         int layer) {
    int height = event->view.planes[event->subject->plane].height;
    enum call_id id = call->info->canonical;
    bool is_part = call_arg_index(call->info, "xoffset") >= 0;
    GLenum target = (GLenum)call_named_integer(call, "target", 0);
    int x = event->spot.x, row = (height ? height : event->subject->height) - 1 - y;
    if (id == CALL_glGenerateMipmap)
        return level > gl_texture_parameter(target, GL_TEXTURE_BASE_LEVEL) &&
               level <= gl_texture_parameter(target, GL_TEXTURE_MAX_LEVEL);
    if (id == CALL_glCopyImageSubData)
        return call_named_integer(call, "dstLevel", 0) == level &&
               spans(call, "dstX", "srcWidth", 0, x) && spans(call, "dstY", "srcHeight", 0, row) &&
               spans(call, "dstZ", "srcDepth", 0, layer);
    if (call_named_integer(call, "level", 0) != level)
        return false;
    if (texture_is_face(target)) {
        if (target != GL_TEXTURE_CUBE_MAP_POSITIVE_X + (GLenum)layer)
            return false;
    } else if (is_part && !spans(call, "zoffset", "depth", 1, layer)) {
        return false;
    }
    return !is_part ||
           (spans(call, "xoffset", "width", 0, x) && spans(call, "yoffset", "height", 0, row));
}

void event_transfer(struct event *event, const struct call *call, int y) {
    int level = 0, layer = 0;
    enum use_role role = writing_role(event, call, &level, &layer);
    if (role == USE_SAMPLED || !reaches_spot(event, call, y, level, layer))
        return;
    conclude_written(event, json_string(call->info->canonical == CALL_glGenerateMipmap
                                            ? "made from the level below"
                                        : role == USE_COPY_TARGET
                                            ? "copied from another image"
                                            : "set from the program's data, if it gave any"));
    json_object_set_new(event->fields, "kind",
                        json_string(role == USE_COPY_TARGET ? "copy" : "upload"));
}
