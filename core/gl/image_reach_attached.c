/* The images that a call reaches through a framebuffer object. */
#include "core/api/pixel_codec.h"
#include "core/gl/attachment.h"
#include "core/gl/bindings.h"
#include "core/gl/image.h"
#include "core/gl/image_reach.h"
#include "core/gl/uses.h"

/* What all of a framebuffer's attachments have. A width of 0 if that is not known. */
struct area {
    int width, height, layers;
};

static GLuint bound_framebuffer(GLenum target) {
    return (GLuint)gl_integer(
        uses_binding((struct reference){OBJECT_FRAMEBUFFER, true, target, 0}));
}

static bool is_attached(GLenum target, GLenum point) {
    return point && gl_attachment_parameter(target, point, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE);
}

static bool describe(struct image *image, GLenum target, GLenum point) {
    struct bindings bindings;
    bindings_enter(&bindings);
    bool is_known = image_describe_attachment(image, target, point) && image->row;
    bindings_leave(&bindings);
    return is_known;
}

static struct area area_of(const struct image_reach *reach, GLenum target) {
    GLenum points[MAX_COLOR_BUFFERS + 2];
    struct area area = {INT32_MAX, INT32_MAX, INT32_MAX};
    for (int i = 0, count = attachment_points(points); i < count; i++) {
        struct image image;
        if (!is_attached(target, points[i]))
            continue;
        if (reach->attached_layer(reach->data, bound_framebuffer(target), points[i]) < 0 ||
            !describe(&image, target, points[i]))
            return (struct area){0};
        area.width = image.width < area.width ? image.width : area.width;
        area.height = image.height < area.height ? image.height : area.height;
        area.layers = image.layers < area.layers ? image.layers : area.layers;
    }
    return area;
}

static bool spans(int64_t from, int64_t to, int size) {
    return (from <= 0 && to >= size) || (to <= 0 && from >= size);
}

static bool box_covers(const int64_t box[4], const struct image *image) {
    return box[2] >= 0 && box[3] >= 0 && spans(box[0], box[0] + box[2], image->width) &&
           spans(box[1], box[1] + box[3], image->height);
}

bool image_reach_source_has(const struct image_reach *reach, GLbitfield buffers,
                            const int64_t corners[4]) {
    const GLenum target = GL_READ_FRAMEBUFFER;
    bool is_window = !bound_framebuffer(target);
    struct area area = is_window ? (struct area){reach->window_width, reach->window_height, 1}
                                 : area_of(reach, target);
    GLenum color = (GLenum)gl_integer(GL_READ_BUFFER);
    for (int i = 0; i < 4; i++) {
        if (corners[i] < 0 || corners[i] > (i % 2 ? area.height : area.width))
            return false;
    }
    return corners[0] != corners[2] && corners[1] != corners[3] &&
           (!(buffers & GL_COLOR_BUFFER_BIT) || (is_window ? color : is_attached(target, color))) &&
           (!(buffers & GL_DEPTH_BUFFER_BIT) ||
            is_attached(target, is_window ? GL_DEPTH : GL_DEPTH_ATTACHMENT)) &&
           (!(buffers & GL_STENCIL_BUFFER_BIT) ||
            is_attached(target, is_window ? GL_STENCIL : GL_STENCIL_ATTACHMENT));
}

/* Whether no state keeps a clear or a blit from any of the image's pixels. */
static bool all_pixels_pass(const struct image_reach *reach, const struct image *image) {
    GLint box[4];
    gl.GetIntegerv(GL_SCISSOR_BOX, box);
    return !reach->is_conditional && !gl.IsEnabled(GL_RASTERIZER_DISCARD) &&
           (!gl.IsEnabled(GL_SCISSOR_TEST) ||
            box_covers((int64_t[]){box[0], box[1], box[2], box[3]}, image)) &&
           !gl_integer(GL_NUM_WINDOW_RECTANGLES_EXT) &&
           gl_integer(GL_WINDOW_RECTANGLE_MODE_EXT) != GL_INCLUSIVE_EXT &&
           (!gl_has_fixed_function() || gl_integer(GL_RENDER_MODE) == GL_RENDER);
}

/* A value of another class than the image's leaves it undefined, which can mean unchanged. */
static bool clears_color(const struct call *call, const struct image *image, GLuint draw_buffer) {
    enum call_id id = call->info->canonical;
    GLboolean mask[4];
    gl.GetBooleanv(GL_COLOR_WRITEMASK, mask);
    if (draw_buffer)
        gl.GetBooleani_v(GL_COLOR_WRITEMASK, draw_buffer, mask);
    return mask[0] && mask[1] && mask[2] && mask[3] &&
           pixel_class(image->format, image->type) == (id == CALL_glClearBufferiv    ? TEXEL_INT
                                                       : id == CALL_glClearBufferuiv ? TEXEL_UINT
                                                                                     : TEXEL_FLOAT);
}

struct point {
    GLenum target, attachment;
    GLbitfield buffer;
    GLuint draw_buffer;
};

static bool covers(const struct image_reach *reach, const struct call *call, struct point point,
                   const struct image *image) {
    const union value *a = call->args;
    if (call->info->flags & CALL_BLIT)
        return all_pixels_pass(reach, image) && spans(a[4].i, a[6].i, image->width) &&
               spans(a[5].i, a[7].i, image->height) &&
               image_reach_source_has(reach, point.buffer,
                                      (int64_t[]){a[0].i, a[1].i, a[2].i, a[3].i});
    if (call->info->flags & CALL_CLEAR)
        return all_pixels_pass(reach, image) &&
               (point.buffer == GL_COLOR_BUFFER_BIT ? clears_color(call, image, point.draw_buffer)
                : point.buffer == GL_DEPTH_BUFFER_BIT
                    ? gl_integer(GL_DEPTH_WRITEMASK)
                    : (gl_integer(GL_STENCIL_WRITEMASK) & 0xff) == 0xff);
    return call->info->canonical != CALL_glInvalidateSubFramebuffer ||
           box_covers((int64_t[]){a[3].i, a[4].i, a[5].i, a[6].i}, image);
}

static void reach_point(const struct image_reach *reach, const struct effect *effect,
                        struct point point) {
    const struct call *call = effect->call;
    struct attachment_state held = point.attachment ? attachment_get(point.target, point.attachment)
                                                    : (struct attachment_state){0};
    if (!held.type || !reach->is_wanted(reach->data, object_kind_of(held.type), held.name))
        return;
    struct image_span span = image_span_of_all(object_kind_of(held.type), held.name);
    int layer =
        reach->attached_layer(reach->data, bound_framebuffer(point.target), point.attachment);
    bool has_many = held.is_layered || held.views > 1;
    span.first_level = span.last_level = held.level;
    span.buffers = point.buffer;
    if (layer >= 0 && !held.is_layered) {
        span.first_layer =
            held.face && !layer ? (int)(held.face - GL_TEXTURE_CUBE_MAP_POSITIVE_X) : layer;
        span.last_layer = span.first_layer + (held.views ? held.views - 1 : 0);
    }
    bool may_replace = effect->verb == VERB_DISCARDS ||
                       (effect->verb == VERB_WRITES &&
                        call->info->flags & (has_many ? CALL_CLEAR : CALL_CLEAR | CALL_BLIT));
    struct area area = may_replace ? area_of(reach, point.target) : (struct area){0};
    struct image image;
    span.is_replaced = area.width && describe(&image, point.target, point.attachment) &&
                       image.width == area.width && image.height == area.height &&
                       (!held.is_layered || image.layers == area.layers) &&
                       covers(reach, call, point, &image);
    if (span.is_replaced || effect->verb != VERB_DISCARDS)
        reach->visit(reach->data, &span);
}

static void reach_depth_and_stencil(const struct image_reach *reach, const struct effect *effect,
                                    GLenum target, GLbitfield buffers) {
    if (buffers & GL_DEPTH_BUFFER_BIT)
        reach_point(reach, effect,
                    (struct point){target, GL_DEPTH_ATTACHMENT, GL_DEPTH_BUFFER_BIT, 0});
    if (buffers & GL_STENCIL_BUFFER_BIT)
        reach_point(reach, effect,
                    (struct point){target, GL_STENCIL_ATTACHMENT, GL_STENCIL_BUFFER_BIT, 0});
}

static void reach_discarded(const struct image_reach *reach, const struct effect *effect) {
    const struct call *call = effect->call;
    const GLenum *points = call->args[2].p, target = effect->owner.target;
    for (int64_t i = 0; points && i < call->args[1].i; i++) {
        bool is_both = points[i] == GL_DEPTH_STENCIL_ATTACHMENT;
        if (points[i] - GL_COLOR_ATTACHMENT0 < MAX_COLOR_BUFFERS)
            reach_point(reach, effect, (struct point){target, points[i], GL_COLOR_BUFFER_BIT, 0});
        reach_depth_and_stencil(
            reach, effect, target,
            (is_both || points[i] == GL_DEPTH_ATTACHMENT ? GL_DEPTH_BUFFER_BIT : 0) |
                (is_both || points[i] == GL_STENCIL_ATTACHMENT ? GL_STENCIL_BUFFER_BIT : 0));
    }
}

/* Desktop OpenGL copies into a depth texture from the depth buffer. */
static bool copies_depth(const struct call *call) {
    if (!call_changes_kind(call->info, KIND_BIT(TEXTURE)))
        return false;
    GLenum format = (GLenum)call_named_integer(call, "internalformat", 0);
    if (!format)
        format = (GLenum)gl_level_parameter((GLenum)call->args[0].u, (GLint)call->args[1].i,
                                            GL_TEXTURE_INTERNAL_FORMAT);
    const struct pixel_format *row = pixel_format_find(format);
    return !row || pixel_has_depth(row->format) || pixel_has_stencil(row->format);
}

void image_reach_framebuffer(const struct image_reach *reach, const struct effect *effect) {
    const struct call *call = effect->call;
    GLenum target =
        effect->owner.target == GL_READ_FRAMEBUFFER ? GL_READ_FRAMEBUFFER : GL_DRAW_FRAMEBUFFER;
    if (!bound_framebuffer(target))
        return;
    if (effect->verb == VERB_DISCARDS) {
        reach_discarded(reach, effect);
        return;
    }
    bool is_read = effect->verb == VERB_READS;
    GLbitfield buffers = uses_buffers(effect);
    if (is_read ? copies_depth(call)
                : call->info->flags & (CALL_DRAW | CALL_MULTI_DRAW | CALL_RASTER) &&
                      gl.IsEnabled(GL_DEPTH_BOUNDS_TEST_EXT))
        buffers |= GL_DEPTH_BUFFER_BIT | (is_read ? GL_STENCIL_BUFFER_BIT : 0);
    GLuint colors = !(buffers & GL_COLOR_BUFFER_BIT) ? 0
                    : is_read                        ? 1
                                                     : (GLuint)gl_integer(GL_MAX_DRAW_BUFFERS);
    for (GLuint i = 0; i < colors; i++) {
        if (effect->index == EVERY_INDEX || effect->index == i)
            reach_point(
                reach, effect,
                (struct point){target,
                               (GLenum)gl_integer(is_read ? GL_READ_BUFFER : GL_DRAW_BUFFER0 + i),
                               GL_COLOR_BUFFER_BIT, i});
    }
    reach_depth_and_stencil(reach, effect, target, buffers);
}
