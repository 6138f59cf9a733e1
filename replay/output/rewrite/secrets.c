/* Decides whose contents a redaction removes. A capture does not say what a camera is, so all go
 * but those that the user spares, and buffers that serve only as geometry or as uniforms. */
#include "replay/output/rewrite/redaction.h"
#include "replay/output/rewrite/rewrite.h"
#include <stdlib.h>

/* Real chains of copies are a few long. Past this, all that is copied counts as secret. */
#define MAX_ROUNDS 16
/* A uniform array of this size has room for 16x16 pixels. */
#define PICTURE_BYTES 1024
#define ROLE(name) (1u << USE_##name)
#define SHADER_WRITES (ROLE(IMAGE) | ROLE(STORAGE) | ROLE(FEEDBACK))

struct search {
    struct redaction *redaction;
    const struct graph *graph;
    const struct touch *touches, *end;
    uint8_t *secrets; /* by object */
    uint32_t count;
    /* From an object's name to a secret. Each range saves an object afresh, and may see only the
     * harmless one of its uses. */
    struct map names;
    uint64_t smallest_array; /* in a uniform block, of those that could hold a picture */
};

static void mark_name(struct search *search, enum object_kind kind, uint64_t name,
                      enum secret secret) {
    if (name && !map_get(&search->names, object_key(kind, name)))
        search->redaction->is_out_of_memory |=
            !map_put(&search->names, object_key(kind, name), secret);
}

/* In an older capture, the hint is all that tells of pixels that were packed before the frames. */
static bool is_filled_by_gl(GLenum usage) {
    return usage == GL_STREAM_READ || usage == GL_STATIC_READ || usage == GL_DYNAMIC_READ ||
           usage == GL_STREAM_COPY || usage == GL_STATIC_COPY || usage == GL_DYNAMIC_COPY;
}

static void read_hints(struct search *search, uint32_t index, const struct call *call) {
    enum call_id id = call->info->canonical;
    const struct object *owner = graph_object(search->graph, search->redaction->owners[index]);
    GLenum target = (GLenum)call_named_integer(call, "target", 0);
    uint64_t buffer = (uint64_t)call_named_integer(call, "buffer", 0);
    if (id == CALL_glBufferData && is_filled_by_gl((GLenum)call->args[3].u)) {
        mark_name(search, OBJECT_BUFFER, owner->name, SECRET_PIXEL_BUFFER);
    } else if (target == GL_PIXEL_PACK_BUFFER) {
        mark_name(search, OBJECT_BUFFER, buffer, SECRET_PIXEL_BUFFER);
    } else if (target == GL_SHADER_STORAGE_BUFFER || target == GL_TEXTURE_BUFFER) {
        mark_name(search, OBJECT_BUFFER, buffer, SECRET_STORAGE);
    } else if (id == CALL_jgfxBlockMember && call->args[1].u == GL_UNIFORM &&
               !call_named_integer(call, "matrixStride", 0)) {
        uint64_t size = (uint64_t)(call_named_integer(call, "arraySize", 0) *
                                   call_named_integer(call, "arrayStride", 0));
        if (size >= PICTURE_BYTES && size < search->smallest_array)
            search->smallest_array = size;
    }
}

/* An array of uniforms is set at once, or by a run of like calls, as when it is restored. */
struct run {
    enum call_id id;
    uint32_t first;
    uint64_t location, bytes;
};

static void judge_values(struct search *search, struct run *run, uint32_t index,
                         const struct call *call) {
    const struct redact_plan *plan = &search->redaction->plan;
    int first = values_first(call->info), location = call_arg_index(call->info, "location");
    /* A rectangle is vertices, and the rest stand where a shader would have uniforms. */
    if (first < 0 || (plan->spares_uniforms && !(call->info->flags & CALL_MULTI_DRAW)))
        return;
    /* An ARB program's parameters are one array. */
    if (location < 0 && call_arg_index(call->info, "target") >= 0)
        location = call_arg_index(call->info, "index");
    if (plan->scope == REDACT_EVERYTHING)
        search->redaction->secrets[index] = SECRET_GEOMETRY;
    if (location < 0 || call->info->flags & CALL_NOT_REPLAYED ||
        call_arg_index(call->info, "transpose") >= 0)
        return;
    if (run->id != call->info->id || call->args[location].u != run->location)
        *run = (struct run){call->info->id, index, 0, 0};
    run->location = call->args[location].u + (uint64_t)call_named_integer(call, "count", 1);
    run->bytes += call->sizes[first] != NO_DATA ? call->sizes[first]
                                                : call->info->args[first].element_size *
                                                      (size_t)(call->info->arg_count - first);
    for (; run->bytes >= PICTURE_BYTES && run->first <= index; run->first++) {
        /* The record of a named call has its twin's values too. */
        enum call_id id = capture_call_id(search->graph->capture, run->first);
        if (id == call->info->canonical || id == CALL_glNamedProgramLocalParameter4fEXT ||
            id == CALL_glNamedProgramLocalParameter4dEXT)
            search->redaction->secrets[run->first] = SECRET_UNIFORM_ARRAY;
    }
}

static void read_calls(struct search *search) {
    struct decoded_call decoded = {0};
    struct run run = {.id = CALL_COUNT};
    for (uint32_t index = 0; index < search->graph->call_count; index++) {
        if (capture_decode(search->graph->capture, index, 0, &decoded)) {
            read_hints(search, index, &decoded.call);
            judge_values(search, &run, index, &decoded.call);
        }
    }
    decoded_call_finish(&decoded);
}

static enum secret buffer_secret(const struct search *search, const struct object *buffer) {
    const struct redact_plan *plan = &search->redaction->plan;
    bool is_only_uniforms = !(buffer->roles & (ROLE(VERTICES) | ROLE(INDICES) | ROLE(INDIRECT))) &&
                            buffer->roles & ROLE(UNIFORM_BLOCK);
    if (buffer->is_pixel_buffer)
        return SECRET_PIXEL_BUFFER;
    if (buffer->roles & (ROLE(STORAGE) | ROLE(SAMPLED) | ROLE(IMAGE)))
        return SECRET_STORAGE;
    if (is_only_uniforms && plan->spares_uniforms)
        return SECRET_NONE;
    if (buffer->roles & ROLE(UNIFORM_BLOCK) && buffer->size >= search->smallest_array)
        return SECRET_UNIFORM_ARRAY;
    return plan->scope == REDACT_EVERYTHING ? SECRET_GEOMETRY : SECRET_NONE;
}

static enum secret own_secret(const struct search *search, const struct object *object) {
    if (object->kind != OBJECT_BUFFER && object->kind != OBJECT_TEXTURE &&
        object->kind != OBJECT_RENDERBUFFER)
        return object->kind ? SECRET_NONE : SECRET_DRAWN;
    if (object->is_outside)
        return SECRET_OUTSIDE;
    if (object->kind == OBJECT_BUFFER)
        return buffer_secret(search, object);
    return object->kind == OBJECT_RENDERBUFFER || object->is_attached ||
                   object->roles & (ROLE(IMAGE) | ROLE(COPY_TARGET))
               ? SECRET_DRAWN
               : SECRET_TEXTURE;
}

/* A name that is not there is more likely a slip than a wish. */
static bool spare(const struct search *search, struct error *error) {
    EACH_OF (const struct spared, spared, search->redaction->plan.spared) {
        bool is_found = false;
        for (uint32_t i = 1; i < search->count; i++) {
            const struct object *object = graph_object(search->graph, i);
            if (object->kind == spared->kind && object->name >= spared->first &&
                object->name <= spared->last) {
                search->secrets[i] = SECRET_SPARED;
                is_found = true;
            }
        }
        if (!is_found)
            return error_set(error,
                             "the capture has no %s %u to keep. jgfx resources lists its objects.",
                             object_kind_name(spared->kind), spared->first);
    }
    return true;
}

static void mark_namesakes(struct search *search) {
    for (uint32_t i = 1; i < search->count; i++) {
        const struct object *object = graph_object(search->graph, i);
        if (secret_goes(search->secrets[i]))
            mark_name(search, object->kind, object->name, search->secrets[i]);
    }
    for (uint32_t i = 1; i < search->count; i++) {
        const struct object *object = graph_object(search->graph, i);
        if (!search->secrets[i])
            search->secrets[i] =
                (uint8_t)map_get(&search->names, object_key(object->kind, object->name));
    }
}

static bool is_copy(enum use_role role) {
    return role == USE_COPY_SOURCE || role == USE_COPY_TARGET || role == USE_UPLOADED;
}

/* Both ends of a copy hold the same picture, and what a shader writes may derive from its inputs.
 */
static bool spread(const struct search *search, bool to_all) {
    bool has_spread = false;
    for (const struct touch *touch = search->touches, *next; touch < search->end; touch = next) {
        bool sees_secret = false;
        for (next = touch; next < search->end && next->call == touch->call; next++)
            sees_secret |= secret_goes(search->secrets[next->object]) && next->role != USE_DRAWN;
        for (bool has_several = next - touch > 1; has_several && touch < next; touch++) {
            bool is_reached = is_copy(touch->role) || 1u << touch->role & SHADER_WRITES;
            if ((sees_secret || to_all) && is_reached && !search->secrets[touch->object]) {
                search->secrets[touch->object] = SECRET_COPIED;
                has_spread = true;
            }
        }
    }
    return has_spread;
}

/* Goes backwards, to know of each upload whether anything reads it before it is replaced. */
static void judge_uploads(const struct search *search, bool *is_read) {
    const struct capture *capture = search->graph->capture;
    for (const struct touch *touch = search->end; touch > search->touches;) {
        touch--;
        enum secret secret = search->secrets[touch->object];
        if (touch->role != USE_UPLOADED) {
            is_read[touch->object] |= touch->role < USE_DRAWN;
            continue;
        }
        if (secret == SECRET_TEXTURE && !capture_call(capture, touch->call)->is_own)
            secret = SECRET_UPLOADED;
        else if (!secret && !is_read[touch->object])
            secret = SECRET_UNUSED;
        if (search->redaction->owners[touch->call] == touch->object)
            search->redaction->secrets[touch->call] = secret;
        is_read[touch->object] &= capture_call_id(capture, touch->call) != CALL_glBufferData;
    }
}

static bool judge(struct search *search, struct error *error) {
    uint32_t *owners = search->redaction->owners;
    for (const struct touch *touch = search->touches; touch < search->end; touch++) {
        if (touch->role == USE_UPLOADED && !owners[touch->call])
            owners[touch->call] = touch->object;
    }
    read_calls(search);
    for (uint32_t i = 1; i < search->count; i++)
        search->secrets[i] = own_secret(search, graph_object(search->graph, i));
    if (!spare(search, error))
        return false;
    for (int round = 1; round <= MAX_ROUNDS; round++) {
        mark_namesakes(search);
        if (!spread(search, round == MAX_ROUNDS - 1))
            break;
    }
    return !search->redaction->is_out_of_memory || error_set(error, "out of memory.");
}

bool secrets_find(struct redaction *redaction, struct error *error) {
    const struct graph *graph = redaction->graph;
    const struct touch *touches = ARRAY_OF(struct touch, graph->touches);
    uint32_t count = (uint32_t)ARRAY_COUNT(struct object, graph->objects);
    struct search search = {redaction,
                            graph,
                            touches,
                            touches ? touches + ARRAY_COUNT(struct touch, graph->touches) : NULL,
                            calloc(count, 1),
                            count,
                            .smallest_array = UINT64_MAX};
    bool *is_read = calloc(count, sizeof *is_read);
    bool has_memory = search.secrets && is_read, is_done = has_memory && judge(&search, error);
    if (!has_memory)
        error_set(error, "out of memory.");
    if (is_done)
        judge_uploads(&search, is_read);
    free(is_read);
    free(search.secrets);
    map_finish(&search.names);
    return is_done;
}
