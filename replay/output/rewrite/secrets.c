/* Decides whose contents a redaction removes. A capture does not say what a camera is, so this
 * keeps only what has a reason to be harmless. */
#include "core/base/hash.h"
#include "replay/output/rewrite/redaction.h"

/* The smallest common video frame. */
#define FRAME_PIXELS ((int64_t)160 * 120)
/* Real chains of copies are a few long. Past this, all that is copied counts as secret. */
#define MAX_ROUNDS 16
#define ROLE(name) (1u << USE_##name)
#define SHADER_WRITES (ROLE(IMAGE) | ROLE(STORAGE) | ROLE(FEEDBACK))

struct search {
    const struct graph *graph;
    uint8_t *secrets;
    uint32_t count;
};

static bool has_shape_of_frame(const struct object *object) {
    if (object->kind == OBJECT_BUFFER)
        return object->roles & (ROLE(STORAGE) | ROLE(SAMPLED)) && object->size >= FRAME_PIXELS;
    return !object->has_levels && !object->is_compressed &&
           (int64_t)object->width * object->height >= FRAME_PIXELS;
}

static enum secret own_secret(const struct object *object, enum redact_scope scope) {
    bool is_buffer = object->kind == OBJECT_BUFFER;
    if (!is_buffer && object->kind != OBJECT_TEXTURE && object->kind != OBJECT_RENDERBUFFER)
        return SECRET_NONE;
    if (object->is_outside)
        return SECRET_OUTSIDE;
    if (object->is_pixel_buffer)
        return SECRET_PIXEL_BUFFER;
    if (!is_buffer && (object->kind == OBJECT_RENDERBUFFER || object->is_attached ||
                       object->roles & (ROLE(IMAGE) | ROLE(COPY_TARGET))))
        return SECRET_DRAWN;
    if (scope == REDACT_ALL && (!is_buffer || object->roles & ROLE(SAMPLED)))
        return SECRET_TEXTURE;
    if (!(object->roles & ~ROLE(UPLOADED)))
        return SECRET_UNUSED;
    return has_shape_of_frame(object) ? SECRET_FRAME_SIZED : SECRET_NONE;
}

static void mark_uploads(const struct search *search) {
    const struct graph *graph = search->graph;
    for (size_t i = 0; i < ARRAY_COUNT(struct touch, graph->touches); i++) {
        const struct touch *touch = &ARRAY_OF(struct touch, graph->touches)[i];
        bool is_texture = graph_object(graph, touch->object)->kind == OBJECT_TEXTURE;
        uint8_t *secret = &search->secrets[touch->object];
        if (touch->role == USE_UPLOADED && is_texture && *secret != SECRET_OUTSIDE &&
            !(capture_signature(graph->capture, touch->call)->info->flags & CALL_PSEUDO))
            *secret = SECRET_UPLOADED;
    }
}

static uint64_t name_key(const struct object *object) {
    return hash_bytes((uint32_t[]){object->group, object->kind, object->name}, 3 * sizeof(uint32_t),
                      0);
}

static uint64_t size_key(const struct object *object) {
    return (uint64_t)(uint32_t)object->width << 32 | (uint32_t)object->height;
}

/* Each range saves an object afresh; and a camera takes turns among textures of one size. */
static bool mark_siblings(const struct search *search) {
    struct map known = {0};
    bool has_memory = true;
    for (uint32_t i = 1; i < search->count; i++) {
        const struct object *object = graph_object(search->graph, i);
        enum secret secret = search->secrets[i];
        if (secret && secret != SECRET_UNUSED && object->name)
            has_memory &= map_put(&known, name_key(object), secret);
        if (secret && secret <= SECRET_UPLOADED && object->width)
            has_memory &= map_put(&known, size_key(object), SECRET_FRAME_SIZED);
    }
    for (uint32_t i = 1; i < search->count; i++) {
        const struct object *object = graph_object(search->graph, i);
        if (!search->secrets[i])
            search->secrets[i] = (uint8_t)map_get(&known, name_key(object));
        if (!search->secrets[i] && object->kind == OBJECT_TEXTURE && !object->is_compressed)
            search->secrets[i] = (uint8_t)map_get(&known, size_key(object));
    }
    map_finish(&known);
    return has_memory;
}

static bool is_copy(enum use_role role) {
    return role == USE_COPY_SOURCE || role == USE_COPY_TARGET || role == USE_UPLOADED;
}

/* Both ends of a copy hold the same picture, and what a shader writes may derive from its inputs.
 */
static bool spread(const struct search *search, bool to_all) {
    const struct touch *touch = ARRAY_OF(struct touch, search->graph->touches),
                       *end = touch + ARRAY_COUNT(struct touch, search->graph->touches);
    bool has_spread = false;
    for (const struct touch *next; touch < end; touch = next) {
        bool sees_secret = false;
        for (next = touch; next < end && next->call == touch->call; next++)
            sees_secret |= search->secrets[next->object] && next->role != USE_DRAWN;
        for (bool has_several = next - touch > 1; has_several && touch < next; touch++) {
            bool is_reached = is_copy(touch->role) || 1u << touch->role & SHADER_WRITES;
            if ((sees_secret || to_all) && is_reached && !search->secrets[touch->object] &&
                graph_object(search->graph, touch->object)->kind) {
                search->secrets[touch->object] = SECRET_COPIED;
                has_spread = true;
            }
        }
    }
    return has_spread;
}

/* A view and its origin hold one picture. */
static void join_storage(const struct search *search) {
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = 1; i < search->count; i++) {
            uint32_t storage = graph_object(search->graph, i)->storage;
            uint8_t *own = &search->secrets[i], *other = &search->secrets[storage];
            if (storage && (!*own || !*other))
                *own = *other = *own ? *own : *other;
        }
    }
}

bool secrets_find(struct redaction *redaction) {
    const struct search search = {redaction->graph, redaction->secrets,
                                  (uint32_t)ARRAY_COUNT(struct object, redaction->graph->objects)};
    for (uint32_t i = 1; i < search.count; i++)
        search.secrets[i] = own_secret(graph_object(search.graph, i), redaction->scope);
    mark_uploads(&search);
    for (int round = 1; round <= MAX_ROUNDS; round++) {
        if (!mark_siblings(&search))
            return false;
        join_storage(&search);
        if (!spread(&search, round == MAX_ROUNDS - 1))
            break;
    }
    return true;
}
