#include "replay/query/targets.h"
#include "core/api/pixel_codec.h"
#include "replay/query/describe.h"

static int list_window(const struct player_surface *surface, struct render_target *targets) {
    struct image image;
    int count = 0;
    if (image_describe_window(&image, GL_BACK, surface->width, surface->height))
        targets[count++] = (struct render_target){"color0", image, 0};
    if (!image_describe_window(&image, GL_DEPTH, surface->width, surface->height))
        return count;
    if (pixel_has_depth(image.format))
        targets[count++] = (struct render_target){"depth", image, 0};
    if (pixel_has_stencil(image.format))
        targets[count++] = (struct render_target){"stencil", image, 0};
    return count;
}

static bool describe_attachment(const struct player *player, struct image *image, GLenum point) {
    if (!image_describe_attachment(image, GL_DRAW_FRAMEBUFFER, point))
        return false;
    if (image->target != GL_RENDERBUFFER && texture_target_find(image->target)->is_layered)
        image->layer =
            player_attached_layer(player, (GLuint)gl_integer(GL_DRAW_FRAMEBUFFER_BINDING), point);
    return true;
}

static int views_at(GLenum point) {
    int views = gl_attachment_parameter(GL_DRAW_FRAMEBUFFER, point,
                                        GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_NUM_VIEWS_OVR);
    gl_take_error();
    return views;
}

int targets_list(struct player *player, struct render_target targets[MAX_RENDER_TARGETS]) {
    struct image image;
    int count = 0;
    if (!gl_integer(GL_DRAW_FRAMEBUFFER_BINDING))
        return player_draw_surface(player) ? list_window(player_draw_surface(player), targets) : 0;
    for (int is_drawn = 1; is_drawn >= 0; is_drawn--) {
        for (int i = 0; i < gl_integer(GL_MAX_COLOR_ATTACHMENTS) && i < MAX_RENDER_TARGETS - 2;
             i++) {
            if ((gl_integer(GL_DRAW_BUFFER0 + (GLenum)i) != GL_NONE) != is_drawn ||
                !describe_attachment(player, &targets[count].image,
                                     GL_COLOR_ATTACHMENT0 + (GLenum)i))
                continue;
            targets[count].views = views_at(GL_COLOR_ATTACHMENT0 + (GLenum)i);
            snprintf(targets[count++].attachment, sizeof targets->attachment, "color%d", i);
        }
        if (is_drawn && describe_attachment(player, &image, GL_DEPTH_ATTACHMENT))
            targets[count++] =
                (struct render_target){"depth", image, views_at(GL_DEPTH_ATTACHMENT)};
        if (is_drawn && describe_attachment(player, &image, GL_STENCIL_ATTACHMENT))
            targets[count++] =
                (struct render_target){"stencil", image, views_at(GL_STENCIL_ATTACHMENT)};
    }
    return count;
}

json_t *targets_describe(struct player *player, const struct render_target *target) {
    const struct image *image = &target->image;
    enum object_kind kind = object_kind_of(image->target);
    json_t *answer = json_pack("{s:s,s:s,s:i,s:i}", "attachment", target->attachment, "object",
                               kind ? object_kind_name(kind) : "window", "level", image->level,
                               "layer", image->layer);
    if (target->views)
        json_object_set_new(answer, "views", json_integer(target->views));
    json_object_update_new(answer, describe_object(player, kind, image->name));
    return describe_known_image(player, answer, image);
}
