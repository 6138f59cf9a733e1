#include "core/gl/image_reach.h"
#include "core/api/call_size.h"
#include "core/api/pixel_codec.h"
#include "core/gl/bindings.h"
#include "core/gl/image.h"
#include "core/gl/uses.h"

static bool describe(struct image *image, enum object_kind kind, GLuint name, int level,
                     int layer) {
    struct bindings bindings;
    if (!(kind == OBJECT_TEXTURE ? gl.IsTexture : gl.IsRenderbuffer)(name))
        return false;
    bindings_enter(&bindings);
    const struct texture_target *target = kind == OBJECT_TEXTURE ? texture_bind(name) : NULL;
    bool is_known = target
                        ? image_describe_texture(image, target->target, name, level, layer)
                        : kind == OBJECT_RENDERBUFFER && image_describe_renderbuffer(image, name);
    bindings_leave(&bindings);
    return is_known && image->row;
}

static int named(const struct call *call, const char *name, int fallback) {
    return (int)call_named_integer(call, name, fallback);
}

static void choose_images(struct image_span *span, int level, int layer, int count) {
    span->first_level = span->last_level = level;
    span->first_layer = layer;
    span->last_layer = (int64_t)layer + count <= INT32_MAX && count > 0 ? layer + count - 1 : -1;
}

static bool has_size(const struct image_span *span, int width, int height) {
    struct image image;
    return describe(&image, span->kind, span->name, span->first_level, span->first_layer) &&
           image.width == width && image.height == height;
}

/* A compressed source's sizes count its pixels, and each of its blocks fills only one. */
static void shape_copy(const struct effect *effect, struct image_span *span) {
    const struct call *call = effect->call;
    const union value *side = &call->args[effect->verb == VERB_READS ? 0 : 6];
    struct image source;
    choose_images(span, (int)side[2].i, (int)side[5].i, (int)call->args[14].i);
    span->is_replaced = effect->verb != VERB_READS && !side[3].i && !side[4].i &&
                        has_size(span, (int)call->args[12].i, (int)call->args[13].i) &&
                        describe(&source, call_object_kind(call, 0), (GLuint)call->args[0].u,
                                 (int)call->args[2].i, (int)call->args[5].i) &&
                        !source.row->block_size;
}

static bool has_source(const struct image_reach *reach, const struct call *call) {
    int last = call->info->arg_count - 1;
    if (!(call->info->flags & CALL_USES_FRAMEBUFFER))
        return call->info->args[last].shape == SHAPE_ONE_PIXEL || call->args[last].p ||
               call_arg_is_offset(call, last);
    int64_t x = named(call, "x", 0), y = named(call, "y", 0);
    return image_reach_source_has(
        reach, GL_COLOR_BUFFER_BIT,
        (int64_t[]){x, y, x + named(call, "width", 0), y + named(call, "height", 1)});
}

static void shape_write(const struct image_reach *reach, const struct effect *effect,
                        struct image_span *span) {
    const struct call *call = effect->call;
    GLenum target = effect->owner.target, format = (GLenum)named(call, "format", 0);
    bool is_whole_level = call_arg_index(call->info, "xoffset") < 0;
    if (texture_is_face(target))
        choose_images(span, named(call, "level", 0), (int)(target - GL_TEXTURE_CUBE_MAP_POSITIVE_X),
                      1);
    else
        choose_images(span, named(call, "level", 0), named(call, "zoffset", 0),
                      is_whole_level ? INT32_MAX : named(call, "depth", 1));
    span->is_replaced =
        is_whole_level || (!named(call, "xoffset", 0) && !named(call, "yoffset", 0) &&
                           has_size(span, named(call, "width", 0), named(call, "height", 1)) &&
                           has_source(reach, call));
    if (!span->is_replaced || is_whole_level)
        return;
    /* Desktop OpenGL can give a depth and stencil image one of the two. */
    struct image_span rest = *span;
    span->buffers = (pixel_has_depth(format) ? GL_DEPTH_BUFFER_BIT : 0) |
                    (pixel_has_stencil(format) ? GL_STENCIL_BUFFER_BIT : 0);
    span->buffers = span->buffers ? span->buffers : GL_COLOR_BUFFER_BIT;
    rest.buffers &= ~span->buffers;
    rest.is_replaced = false;
    reach->visit(reach->data, &rest);
}

/* Of the texture that is bound there. An immutable one's limits are clamped to its levels. */
static void choose_usable_levels(struct image_span *span, GLenum target) {
    GLint levels = gl_texture_parameter(target, GL_TEXTURE_IMMUTABLE_LEVELS);
    GLint base = gl_texture_parameter(target, GL_TEXTURE_BASE_LEVEL),
          last = gl_texture_parameter(target, GL_TEXTURE_MAX_LEVEL);
    span->first_level = levels && base >= levels ? levels - 1 : base;
    span->last_level = last > span->first_level ? last : span->first_level;
}

struct image_span image_span_sampled(GLuint name, GLenum target, GLuint unit) {
    struct image_span span = image_span_of_all(OBJECT_TEXTURE, name);
    GLenum active = (GLenum)gl_integer(GL_ACTIVE_TEXTURE);
    gl.ActiveTexture(GL_TEXTURE0 + unit);
    choose_usable_levels(&span, target);
    gl.ActiveTexture(active);
    return span;
}

static void reach_mipmaps(const struct image_reach *reach, GLenum target, struct image_span span) {
    struct image base;
    choose_usable_levels(&span, target);
    int last = span.last_level, end = span.last_level = span.first_level;
    reach->visit(reach->data, &span);
    if (!describe(&base, span.kind, span.name, span.first_level, 0))
        return;
    int side = base.width > base.height ? base.width : base.height;
    if (target == GL_TEXTURE_3D && base.layers > side)
        side = base.layers;
    for (; side > 1 && end < last; side /= 2)
        end++;
    span.first_level++;
    span.last_level = end;
    span.is_replaced = true;
    reach->visit(reach->data, &span);
}

static void reach_object(const struct image_reach *reach, const struct effect *effect,
                         struct reference object) {
    struct image_span span = image_span_of_all(object.kind, 0);
    if ((object.kind != OBJECT_TEXTURE && object.kind != OBJECT_RENDERBUFFER) ||
        !reach->is_wanted(reach->data, span.kind, span.name = uses_name(object)))
        return;
    if (effect->piece == PIECE_MIPMAPS) {
        reach_mipmaps(reach, object.target, span);
        return;
    }
    if (effect->piece == PIECE_PARAMETER)
        span.buffers =
            effect->key == GL_GENERATE_MIPMAP ? IMAGE_ALL_BUFFERS : GL_STENCIL_BUFFER_BIT;
    else if (effect->piece == PIECE_STORAGE || effect->piece == PIECE_IMPORT)
        span.is_replaced = true;
    else if (effect->call->info->canonical == CALL_glCopyImageSubData)
        shape_copy(effect, &span);
    else if (effect->piece == PIECE_CONTENTS && effect->verb == VERB_READS)
        span.first_level = span.last_level = named(effect->call, "level", 0);
    else if (effect->piece == PIECE_CONTENTS)
        shape_write(reach, effect, &span);
    reach->visit(reach->data, &span);
}

void image_reach_call(const struct image_reach *reach, const struct call *call) {
    const uint64_t pieces =
        PIECE_BIT(STORAGE) | PIECE_BIT(IMPORT) | PIECE_BIT(CONTENTS) | PIECE_BIT(MIPMAPS);
    EACH_EFFECT (effect, call) {
        if (effect.piece == PIECE_IMAGES)
            image_reach_framebuffer(reach, &effect);
        else if (effect.piece == PIECE_VIEW)
            reach_object(reach, &effect, effect.value);
        else if (pieces >> effect.piece & 1 ||
                 (effect.piece == PIECE_PARAMETER && image_reach_by_parameter(effect.key)))
            reach_object(reach, &effect, effect.owner);
    }
    gl_take_error();
}
