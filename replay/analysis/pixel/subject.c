#include "replay/analysis/pixel/subject.h"
#include "core/api/pixel_codec.h"
#include "replay/player/external.h"
#include "replay/player/names.h"
#include "replay/query/describe.h"
#include "replay/query/image.h"
#include "replay/query/targets.h"
#include "replay/redraw/rules.h"
#include "core/gl/attachment.h"
#include "core/gl/window_buffer.h"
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
                                                             : PLANE_COLOR,
                            image->format,
                            .type = image->type};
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
    /* An external texture's pixels lie in another, which has no name in the capture. */
    if (query_has(workspace, "texture"))
        subject->name = (GLuint)query_number(workspace, "texture", 0);
    aliases_read(workspace->capture, frame, &subject->aliases);
    if (subject->kind == OBJECT_TEXTURE)
        subject->alias = aliases_find(&subject->aliases, subject->owner, subject->name,
                                      player_position(workspace->player));
    json_object_update_new(answer,
                           json_pack("{s:s,s:i,s:i}", "object",
                                     subject->kind ? object_kind_name(subject->kind) : "window",
                                     "level", image.level, "layer", image.layer));
    describe_known_image(workspace->player, answer, &image);
    return true;
}

void subject_finish(struct subject *subject) {
    bytes_finish(&subject->aliases);
}

bool subject_locate(const struct subject *subject, struct player *player, enum object_kind kind,
                    GLuint name, int *level, int *layer) {
    const struct alias *own = subject->alias, *other = NULL;
    const struct player_surface *window = player_draw_surface(player);
    if (kind != subject->kind || (!kind && !window) ||
        subject->owner != (kind ? player_group_id(player) : window->id))
        return false;
    if (own)
        other = aliases_find(&subject->aliases, subject->owner, name, player_position(player));
    if (own ? !other || other->storage != own->storage : name != subject->name)
        return false;
    *level = subject->level + (own ? own->level - other->level : 0);
    *layer = subject->layer + (own ? own->layer - other->layer : 0);
    return *level >= 0 && *layer >= 0;
}

static GLenum point_of(const struct render_target *target) {
    return *target->attachment == 'd' ? GL_DEPTH_ATTACHMENT
           : *target->attachment == 's'
               ? GL_STENCIL_ATTACHMENT
               : GL_COLOR_ATTACHMENT0 +
                     (GLenum)strtoul(target->attachment + strlen("color"), NULL, 10);
}

static int draw_buffer_of(const struct render_target *target) {
    struct buffer_choices choices = buffer_choices_get();
    for (int i = 0; i < choices.draw_count && i < RULES_MAX_BUFFERS; i++) {
        if (target->image.target == GL_FRAMEBUFFER_DEFAULT
                ? window_sides_of(choices.draw[i]) & (WINDOW_FRONT | WINDOW_BACK)
                : choices.draw[i] == point_of(target))
            return i;
    }
    return -1;
}

static int list_targets(struct player *player, struct render_target targets[MAX_RENDER_TARGETS]) {
    struct bindings bindings;
    bindings_enter(&bindings);
    int count = targets_list(player, targets);
    bindings_leave(&bindings);
    return count;
}

bool subject_first_drawn(struct subject *subject, struct player *player) {
    struct render_target targets[MAX_RENDER_TARGETS];
    if (!list_targets(player, targets))
        return false;
    *subject = identify(player, &targets->image, targets->attachment);
    return true;
}

/* How many layers a draw can reach from the target's own, or 0 if that is just the one. */
static int count_layers(const struct render_target *target) {
    const GLenum framebuffer = GL_DRAW_FRAMEBUFFER, point = point_of(target);
    if (object_kind_of(target->image.target) != OBJECT_TEXTURE)
        return 0;
    if (gl_attachment_parameter(framebuffer, point, GL_FRAMEBUFFER_ATTACHMENT_LAYERED))
        return target->image.layers;
    return gl_attachment_parameter(framebuffer, point,
                                   GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_NUM_VIEWS_OVR);
}

bool subject_view_drawn(const struct subject *subject, struct player *player, struct view *view) {
    struct render_target targets[MAX_RENDER_TARGETS];
    bool is_attached = false;
    *view = (struct view){.draw_buffer = -1};
    for (int i = 0, count = list_targets(player, targets); i < count; i++) {
        struct subject other = identify(player, &targets[i].image, targets[i].attachment);
        int level, layer, first = other.layer, layers = count_layers(&targets[i]);
        bool is_subject = other.plane == subject->plane &&
                          subject_locate(subject, player, other.kind, other.name, &level, &layer) &&
                          level == other.level && layer >= first &&
                          layer - first < (layers ? layers : 1);
        is_attached |= is_subject;
        view->is_layered |= layers != 0;
        view->layer = is_subject ? layer - first : view->layer;
        if (!is_subject && view->planes[other.plane].width)
            continue;
        view->planes[other.plane] = targets[i].image;
        if (other.plane == PLANE_COLOR)
            view->draw_buffer = draw_buffer_of(&targets[i]);
    }
    for (int i = 0; i < PLANE_COUNT; i++)
        view->planes[i].layer += view->layer;
    is_attached =
        is_attached && gl.CheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
    gl_take_error();
    return is_attached;
}

static bool has_plane(GLenum format, enum plane plane) {
    return plane == PLANE_DEPTH     ? pixel_has_depth(format)
           : plane == PLANE_STENCIL ? pixel_has_stencil(format)
                                    : !pixel_has_depth(format) && !pixel_has_stencil(format);
}

bool subject_view_alone(const struct subject *subject, struct player *player, struct view *view) {
    struct bindings bindings;
    struct image *image = &view->planes[subject->plane];
    const struct player_surface *window = player_draw_surface(player);
    int level, layer;
    *view = (struct view){.draw_buffer = -1};
    if (!subject_locate(subject, player, subject->kind, subject->name, &level, &layer))
        return false;
    GLuint name = subject->kind ? (GLuint)names_find(player, subject->kind, subject->name) : 0;
    bindings_enter(&bindings);
    const struct texture_target *target =
        name && subject->kind == OBJECT_TEXTURE ? texture_bind(name) : NULL;
    GLenum stored_as = target ? target->target : GL_NONE;
    if (target)
        external_find_pixels(player, &stored_as, &name);
    bool exists =
        target ? image_describe_texture(image, stored_as, name, level, layer)
        : !subject->kind
            ? image_describe_window(image, subject->plane == PLANE_COLOR ? GL_BACK : GL_DEPTH,
                                    window->width, window->height)
            : name && subject->kind == OBJECT_RENDERBUFFER &&
                  image_describe_renderbuffer(image, name);
    bindings_leave(&bindings);
    /* A name can hold depth at one time and colour at another. */
    if (exists && subject->kind && image->row)
        exists = has_plane(image->format, subject->plane);
    if (!exists)
        *image = (struct image){0};
    return exists;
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
