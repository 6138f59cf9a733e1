#include "replay/query/targets.h"
#include "core/api/pixel_codec.h"
#include "core/gl/attachment.h"
#include "replay/player/portability.h"

static struct render_target target_at(GLenum point, const struct image *image) {
    struct render_target target = {.image = *image, .point = point};
    if (point == GL_DEPTH_ATTACHMENT || point == GL_STENCIL_ATTACHMENT)
        snprintf(target.attachment, sizeof target.attachment,
                 point == GL_DEPTH_ATTACHMENT ? "depth" : "stencil");
    else
        snprintf(target.attachment, sizeof target.attachment, "color%u",
                 point - GL_COLOR_ATTACHMENT0);
    return target;
}

static int list_window(const struct player_surface *surface, struct render_target *targets) {
    struct image image;
    int count = 0;
    if (image_describe_window(&image, GL_BACK, surface->width, surface->height))
        targets[count++] = target_at(GL_COLOR_ATTACHMENT0, &image);
    if (!image_describe_window(&image, GL_DEPTH, surface->width, surface->height))
        return count;
    if (pixel_has_depth(image.format))
        targets[count++] = target_at(GL_DEPTH_ATTACHMENT, &image);
    if (pixel_has_stencil(image.format))
        targets[count++] = target_at(GL_STENCIL_ATTACHMENT, &image);
    return count;
}

/* False if nothing is attached there. */
static bool read_target(const struct player *player, GLenum point, struct render_target *target) {
    struct image image;
    if (!image_describe_attachment(&image, GL_DRAW_FRAMEBUFFER, point))
        return false;
    *target = target_at(point, &image);
    if (image.target != GL_RENDERBUFFER && texture_target_find(image.target)->is_layered) {
        target->image.layer =
            player_attached_layer(player, (GLuint)gl_integer(GL_DRAW_FRAMEBUFFER_BINDING), point);
        target->views = attachment_get(GL_DRAW_FRAMEBUFFER, point).views;
    }
    return true;
}

/* On desktop OpenGL, any draw buffer can name any attachment. */
static bool is_chosen(const struct buffer_choices *choices, GLenum point) {
    for (int i = 0; i < choices->draw_count; i++) {
        if (choices->draw[i] == point)
            return true;
    }
    return false;
}

int targets_list(struct player *player, struct render_target targets[MAX_RENDER_TARGETS]) {
    int count = 0;
    if (!gl_integer(GL_DRAW_FRAMEBUFFER_BINDING))
        return player_draw_surface(player) ? list_window(player_draw_surface(player), targets) : 0;
    struct buffer_choices choices = buffer_choices_get();
    int colors = gl_integer(GL_MAX_COLOR_ATTACHMENTS);
    for (int is_drawn = 1; is_drawn >= 0; is_drawn--) {
        for (int i = 0; i < colors && i < MAX_RENDER_TARGETS - 2; i++) {
            if (is_chosen(&choices, GL_COLOR_ATTACHMENT0 + (GLenum)i) == is_drawn)
                count += read_target(player, GL_COLOR_ATTACHMENT0 + (GLenum)i, &targets[count]);
        }
        if (is_drawn) {
            count += read_target(player, GL_DEPTH_ATTACHMENT, &targets[count]);
            count += read_target(player, GL_STENCIL_ATTACHMENT, &targets[count]);
        }
    }
    return count;
}

const char *targets_owner(const struct render_target *target) {
    enum object_kind kind = object_kind_of(target->image.target);
    return kind ? object_kind_name(kind) : "window";
}

json_t *targets_describe_known(const struct render_target *target,
                               const struct object_facts *object) {
    const struct image *image = &target->image;
    json_t *answer = json_pack("{s:s,s:s,s:i,s:i}", "attachment", target->attachment, "object",
                               targets_owner(target), "level", image->level, "layer", image->layer);
    if (target->views)
        json_object_set_new(answer, "views", json_integer(target->views));
    json_object_update_new(answer, describe_object_facts(object));
    return describe_image(answer, image);
}

json_t *targets_describe(struct player *player, const struct render_target *target) {
    struct object_facts object =
        object_facts_get(player, object_kind_of(target->image.target), target->image.name);
    struct render_target known = *target;
    known.image = portable_program_image(player, &target->image);
    return targets_describe_known(&known, &object);
}
