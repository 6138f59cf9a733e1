#include "replay/analysis/findings/regions.h"
#include "core/api/call_size.h"

/* No buffer is this large, and sums stay in range. */
#define FAR_END (INT64_MAX >> 8)

struct region region_of_bytes(GLuint buffer, int64_t start, int64_t size) {
    start &= FAR_END;
    return (struct region){OBJECT_BUFFER, buffer, start,
                           size > 0 ? start + (size & FAR_END) : FAR_END, EVERY_LAYER};
}

struct region region_whole(enum object_kind kind, GLuint name) {
    return (struct region){kind, name, 0, FAR_END, EVERY_LAYER};
}

bool regions_overlap(const struct region *a, const struct region *b) {
    return a->kind == b->kind && a->name == b->name && a->start < b->end && b->start < a->end &&
           (a->layer == EVERY_LAYER || b->layer == EVERY_LAYER || a->layer == b->layer);
}

struct region region_accessed(const struct access *access) {
    struct bindings bindings;
    if (access->role != USE_IMAGE)
        return region_of_bytes(access->name, access->start, access->end - access->start);
    struct image_unit unit = image_unit_get(access->unit);
    struct region region = {OBJECT_TEXTURE, unit.name, unit.level, unit.level + 1, EVERY_LAYER};
    bindings_enter(&bindings);
    const struct texture_target *target = texture_bind(unit.name);
    if (target && target->target == GL_TEXTURE_BUFFER) {
        struct indexed_buffer shown = texture_storage_get(GL_TEXTURE_BUFFER).buffer;
        region = region_of_bytes(shown.name, shown.start, shown.size);
    } else if (target && !unit.is_layered &&
               (target->is_layered || target->target == GL_TEXTURE_CUBE_MAP)) {
        region.layer = unit.layer;
    }
    bindings_leave(&bindings);
    return region;
}

struct region region_sampled(const struct use *use) {
    struct bindings bindings;
    struct region region = region_whole(use->kind, use->name);
    bindings_enter(&bindings);
    if (use->kind == OBJECT_TEXTURE && use->target != GL_TEXTURE_BUFFER &&
        texture_bind(use->name)) {
        region.start = gl_texture_parameter(use->target, GL_TEXTURE_BASE_LEVEL);
        region.end = (int64_t)gl_texture_parameter(use->target, GL_TEXTURE_MAX_LEVEL) + 1;
    }
    bindings_leave(&bindings);
    return region;
}

struct region region_attached(const struct use *use, GLenum target) {
    GLint level =
        use->kind == OBJECT_TEXTURE
            ? gl_attachment_parameter(target, use->unit, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL)
            : 0;
    return (struct region){use->kind, use->name, level, level + 1, EVERY_LAYER};
}

struct region region_of_vertices(const struct use *use, const struct audited_draw *draw) {
    struct vertex_stream stream = vertex_stream_get(use->unit);
    if (!draw->has_range || stream.format.divisor)
        return region_of_bytes(use->name, stream.offset, 0);
    return region_of_bytes(use->name, stream.offset + draw->first_vertex * stream.stride,
                           (draw->last_vertex - draw->first_vertex) * stream.stride + stream.size);
}

struct region region_of_indices(const struct use *use, const struct call *call) {
    struct draw_command command;
    if (!draw_command_read(call, &command))
        return region_whole(use->kind, use->name);
    return region_of_bytes(use->name, command.indices.i,
                           command.count * (int64_t)index_type_size(command.index_type));
}

struct region region_named(struct audit *audit, const struct effect *effect) {
    const struct call *call = effect->call;
    GLuint name = audit_host_name(audit, effect->owner);
    bool is_read = effect->verb == VERB_READS;
    if (effect->owner.kind != OBJECT_BUFFER) {
        int64_t level = call_named_integer(call, is_read ? "srcLevel" : "dstLevel",
                                           call_named_integer(call, "level", 0));
        return (struct region){effect->owner.kind, name, level, level + 1, EVERY_LAYER};
    }
    return region_of_bytes(name,
                           call_named_integer(call, is_read ? "readOffset" : "writeOffset",
                                              call_named_integer(call, "offset", 0)),
                           call_named_integer(call, "size", call_named_integer(call, "length", 0)));
}

bool region_covers(const struct region *outer, const struct region *inner) {
    return regions_overlap(outer, inner) && outer->start <= inner->start &&
           outer->end >= inner->end &&
           (outer->layer == EVERY_LAYER || outer->layer == inner->layer);
}
