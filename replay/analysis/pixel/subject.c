#include "replay/analysis/pixel/subject.h"
#include "core/api/pixel_codec.h"
#include "replay/player/names.h"
#include "replay/query/describe.h"
#include "replay/query/image.h"
#include "replay/query/targets.h"
#include <string.h>

static struct subject identify(struct player *player, const struct image *image,
                               const char *attachment) {
    enum object_kind kind = object_kind_of(image->target);
    bool is_stencil =
        image->format == GL_STENCIL_INDEX || (attachment && strcmp(attachment, "stencil") == 0);
    return (struct subject){kind,
                            kind ? names_in_capture(player, kind, image->name) : 0,
                            kind ? player_group_id(player) : player_draw_surface(player)->id,
                            image->level,
                            image->layer,
                            image->width,
                            image->height,
                            image->samples,
                            is_stencil                       ? PLANE_STENCIL
                            : pixel_has_depth(image->format) ? PLANE_DEPTH
                                                             : PLANE_COLOR};
}

/* A frame shows the window, or else what it reads from. */
static void bind_shown(struct workspace *workspace, const struct frame *frame) {
    struct decoded_call present = {0};
    if (capture_decode(workspace->capture, frame->present_call, 0, &present))
        gl.BindFramebuffer(
            GL_DRAW_FRAMEBUFFER,
            present.call.args[1].u ? 0 : (GLuint)gl_integer(GL_READ_FRAMEBUFFER_BINDING));
    decoded_call_finish(&present);
}

bool subject_find(struct workspace *workspace, const struct frame *frame, bool is_shown,
                  struct subject *subject, json_t *answer) {
    struct bindings bindings;
    struct image image;
    if (!player_has_context(workspace->player))
        return query_fail(workspace, "frame %u has no GL context there.", frame->number);
    bindings_enter(&bindings);
    if (is_shown)
        bind_shown(workspace, frame);
    bool is_found = query_find_image(workspace, &image, answer);
    bindings_leave(&bindings);
    if (!is_found)
        return false;
    *subject = identify(workspace->player, &image, field_text(answer, "attachment"));
    json_object_update_new(answer,
                           json_pack("{s:s,s:i,s:i}", "object",
                                     subject->kind ? object_kind_name(subject->kind) : "window",
                                     "level", image.level, "layer", image.layer));
    describe_known_image(workspace->player, answer, &image);
    return true;
}

static GLenum point_of(const struct render_target *target) {
    return *target->attachment == 'd' ? GL_DEPTH_ATTACHMENT
           : *target->attachment == 's'
               ? GL_STENCIL_ATTACHMENT
               : GL_COLOR_ATTACHMENT0 +
                     (GLenum)strtoul(target->attachment + strlen("color"), NULL, 10);
}

static int draw_buffer_of(const struct render_target *target) {
    int index = (int)(point_of(target) - GL_COLOR_ATTACHMENT0);
    return gl_integer(GL_DRAW_BUFFER0 + (GLenum)index) == GL_NONE ? -1 : index;
}

static bool is_same_level(const struct subject *a, const struct subject *b) {
    return a->kind == b->kind && a->name == b->name && a->owner == b->owner &&
           a->level == b->level && a->plane == b->plane;
}

static int list_targets(struct player *player, struct render_target targets[MAX_RENDER_TARGETS]) {
    struct bindings bindings;
    bindings_enter(&bindings);
    int count = targets_list(player, targets);
    bindings_leave(&bindings);
    return count;
}

bool subject_view_drawn(const struct subject *subject, struct player *player, struct view *view) {
    struct render_target targets[MAX_RENDER_TARGETS];
    bool is_attached = false;
    *view = (struct view){.draw_buffer = -1};
    for (int i = 0, count = list_targets(player, targets); i < count; i++) {
        struct subject other = identify(player, &targets[i].image, targets[i].attachment);
        bool is_layered = other.kind == OBJECT_TEXTURE &&
                          gl_attachment_parameter(GL_DRAW_FRAMEBUFFER, point_of(&targets[i]),
                                                  GL_FRAMEBUFFER_ATTACHMENT_LAYERED),
             is_subject =
                 is_same_level(subject, &other) && (is_layered || other.layer == subject->layer);
        is_attached |= is_subject;
        view->is_layered |= is_layered;
        if (!is_subject && view->planes[other.plane].width)
            continue;
        view->planes[other.plane] = targets[i].image;
        if (is_layered)
            view->planes[other.plane].layer = subject->layer;
        if (other.plane == PLANE_COLOR)
            view->draw_buffer = draw_buffer_of(&targets[i]);
    }
    is_attached =
        is_attached && gl.CheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
    gl_take_error();
    return is_attached;
}

bool subject_view_alone(const struct subject *subject, struct player *player, struct view *view) {
    struct bindings bindings;
    struct image *image = &view->planes[subject->plane];
    GLuint name = subject->kind && subject->owner == player_group_id(player)
                      ? (GLuint)names_find(player, subject->kind, subject->name)
                      : 0;
    *view = (struct view){.draw_buffer = -1};
    if (!name)
        return false;
    bindings_enter(&bindings);
    const struct texture_target *target =
        subject->kind == OBJECT_TEXTURE ? texture_bind(name) : NULL;
    bool exists =
        target ? image_describe_texture(image, target->target, name, subject->level, subject->layer)
               : subject->kind == OBJECT_RENDERBUFFER && image_describe_renderbuffer(image, name);
    bindings_leave(&bindings);
    if (!exists)
        *image = (struct image){0};
    return exists;
}

int subject_drawn_height(struct player *player) {
    struct render_target targets[MAX_RENDER_TARGETS];
    return list_targets(player, targets) ? targets[0].image.height : 0;
}

GLbitfield view_cleared_planes(const struct view *view, const struct call *clear) {
    GLenum buffer = (GLenum)clear->args[0].u;
    if (clear->info->canonical == CALL_glClear)
        return buffer;
    if (buffer == GL_COLOR)
        return clear->args[1].i == view->draw_buffer ? GL_COLOR_BUFFER_BIT : 0;
    return (buffer == GL_STENCIL ? 0 : GL_DEPTH_BUFFER_BIT) |
           (buffer == GL_DEPTH ? 0 : GL_STENCIL_BUFFER_BIT);
}
