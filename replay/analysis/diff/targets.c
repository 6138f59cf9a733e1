/* The attachments among a draw's contents. */
#include "replay/query/targets.h"
#include "core/gl/uses.h"
#include "replay/analysis/diff/contents.h"
#include <stdio.h>

static bool touches(const struct call *call, GLenum point) {
    bool is_depth = point == GL_DEPTH_ATTACHMENT,
         is_color = !is_depth && point != GL_STENCIL_ATTACHMENT;
    GLbitfield bit = is_color   ? GL_COLOR_BUFFER_BIT
                     : is_depth ? GL_DEPTH_BUFFER_BIT
                                : GL_STENCIL_BUFFER_BIT;
    GLuint index = point - GL_COLOR_ATTACHMENT0;
    if (is_color && gl_integer(GL_DRAW_BUFFER0 + index) == GL_NONE)
        return false;
    if (call->info->flags & CALL_DRAW)
        return is_color || gl.IsEnabled(is_depth ? GL_DEPTH_TEST : GL_STENCIL_TEST);
    EACH_EFFECT (effect, call) {
        if (call->info->flags & CALL_RASTER && effect.piece == PIECE_IMAGES &&
            effect.verb == VERB_WRITES)
            return uses_buffers(&effect) & bit;
    }
    if (call_arg_index(call->info, "mask") >= 0)
        return (GLbitfield)call_named_integer(call, "mask", 0) & bit;
    GLenum buffer = (GLenum)call->args[0].u;
    return is_color ? buffer == GL_COLOR && call->args[1].u == index
                    : buffer == GL_DEPTH_STENCIL || buffer == (is_depth ? GL_DEPTH : GL_STENCIL);
}

static struct content image_content(enum content_kind kind, const struct image *image,
                                    const char *name) {
    struct content content = {kind, .object = object_kind_of(image->target),
                              .host_name = image->name, .image = *image, .levels = 1};
    snprintf(content.name, sizeof content.name, "%s", name);
    return content;
}

static void add_source(const struct player *player, const struct call *call, struct bytes *list) {
    const struct player_surface *window = player_read_surface(player);
    bool is_color = call_named_integer(call, "mask", 0) & GL_COLOR_BUFFER_BIT;
    struct image image;
    if (gl_integer(GL_READ_FRAMEBUFFER_BINDING)
            ? !image_describe_attachment(&image, GL_READ_FRAMEBUFFER,
                                         is_color ? (GLenum)gl_integer(GL_READ_BUFFER)
                                                  : GL_DEPTH_ATTACHMENT)
            : !window || window != player_draw_surface(player) ||
                  !image_describe_window(&image, is_color ? GL_BACK : GL_DEPTH, window->width,
                                         window->height))
        return;
    struct content content = image_content(CONTENT_SOURCE, &image, "the source");
    content.is_read = true;
    bytes_append(list, &content, sizeof content);
}

void contents_add_targets(struct player *player, const struct call *call, struct bytes *list) {
    struct render_target targets[MAX_RENDER_TARGETS];
    struct bindings bindings;
    bindings_enter(&bindings);
    if (call->info->flags & CALL_BLIT)
        add_source(player, call, list);
    bindings_leave(&bindings);
    bindings_enter(&bindings);
    int count = targets_list(player, targets);
    bindings_leave(&bindings);
    for (int i = 0; i < count; i++) {
        struct content content =
            image_content(CONTENT_TARGET, &targets[i].image, targets[i].attachment);
        content.is_stencil = targets[i].point == GL_STENCIL_ATTACHMENT;
        content.is_written = touches(call, targets[i].point);
        content.is_read = content.is_written &&
                          (!(call->info->flags & CALL_CLEAR) || gl.IsEnabled(GL_SCISSOR_TEST));
        bytes_append(list, &content, sizeof content);
    }
}
