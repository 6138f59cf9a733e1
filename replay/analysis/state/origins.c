#include "replay/analysis/state/origins.h"
#include "core/api/named_calls.h"
#include "core/base/hash.h"
#include "replay/analysis/state/fixed.h"
#include <stdlib.h>
#include <string.h>

#define MAX_ELEMENTS 4096
/* Holds the longest list of names that a call deletes. */
#define MAX_DATA_READ ((size_t)1 << 20)

/* An object's deletions, or a program's links. */
#define LIFE PIECE_COUNT
/* All but the pieces that no answer blames a call for. */
#define FOLLOWED                                                                                   \
    ~(PIECE_BIT(QUERY) | PIECE_BIT(DEBUG_GROUP) | PIECE_BIT(BARRIER) | PIECE_BIT(RESOURCES) |      \
      PIECE_BIT(IMAGES) | PIECE_BIT(OUTPUTS) | PIECE_BIT(SAMPLER_UNITS))

/* The call to blame need not be the one that made the change. */
struct change {
    uint32_t at;
    struct origin origin;
};

/* What tells one history from another, besides its owner. */
static uint64_t subject_of(const struct effect *effect) {
    enum state_piece piece = effect->piece;
    if (piece == PIECE_STORAGE || (effect->owner.kind == OBJECT_BUFFER &&
                                   (piece == PIECE_CONTENTS || piece == PIECE_MAPPING)))
        piece = PIECE_SIZE;
    return (uint64_t)effect->setter << 16 | (piece == PIECE_BINDING ? effect->value.kind : 0) << 8 |
           piece;
}

static struct effect first_change(enum call_id setter) {
    struct call call = {.info = &call_table[setter]};
    EACH_EFFECT (effect, &call) {
        if (effect.verb != VERB_READS)
            return effect;
    }
    return (struct effect){0};
}

enum object_kind origin_owner_kind(enum call_id setter) {
    return first_change(setter).owner.kind;
}

static uint64_t key_of(const struct origin_view *view, uint64_t subject, enum object_kind kind,
                       GLuint owner, uint64_t which) {
    uint64_t parts[] = {subject, kind, owner, which, view->context};
    if (kind && owner && object_is_shared(kind))
        parts[4] = map_get(&view->origins->groups, view->context);
    /* What is bound to restore an object is undone afterwards. */
    else if (!kind && view->origins->restoring && view->call == view->origins->next)
        parts[4] = (uint64_t)view->origins->restoring << 32;
    return hash_bytes(parts, sizeof parts, 0);
}

/* The history up to the view's call. */
static const struct change *history_of(const struct origin_view *view, uint64_t key,
                                       size_t *count) {
    const struct bytes *history = map_get_pointer(&view->origins->histories, key);
    const struct change *list = history ? ARRAY_OF(struct change, *history) : NULL;
    *count = 0;
    for (size_t high = list ? ARRAY_COUNT(struct change, *history) : 0; *count < high;) {
        size_t middle = *count + (high - *count) / 2;
        if (list[middle].at <= view->call)
            *count = middle + 1;
        else
            high = middle;
    }
    return list;
}

static struct origin latest(const struct origin_view *view, uint64_t key) {
    size_t count;
    const struct change *list = history_of(view, key, &count);
    return count ? list[count - 1].origin : (struct origin){0};
}

static struct origin find_living(const struct origin_view *view, uint64_t subject,
                                 enum object_kind kind, GLuint owner, uint64_t which) {
    struct origin found = latest(view, key_of(view, subject, kind, owner, which));
    bool is_stale = kind && latest(view, key_of(view, LIFE, kind, owner, 0)).call > found.call;
    return is_stale ? (struct origin){0} : found;
}

struct origin origin_find(const struct origin_view *view, enum call_id setter, GLuint owner,
                          uint64_t which) {
    struct effect effect = first_change(setter);
    return find_living(view, subject_of(&effect), effect.owner.kind, owner, which);
}

uint32_t origin_of_index(const struct origin_view *view, enum call_id setter, GLenum which,
                         uint32_t index) {
    struct effect effect = first_change(setter);
    size_t count;
    const struct change *list =
        history_of(view, key_of(view, subject_of(&effect), OBJECT_NONE, 0, which), &count);
    while (count && list[count - 1].origin.value != EVERY_INDEX &&
           list[count - 1].origin.value != index)
        count--;
    return count ? list[count - 1].origin.call : 0;
}

static struct origin unless_deleted(const struct origin_view *view, struct origin bound,
                                    enum object_kind kind) {
    struct origin deleted = latest(view, key_of(view, LIFE, kind, bound.value, 0));
    bool is_unbound = bound.value && deleted.call > bound.call && deleted.value == view->context;
    return is_unbound ? (struct origin){deleted.call, 0} : bound;
}

struct origin origin_of_binding(const struct origin_view *view, enum call_id setter, GLuint owner,
                                uint64_t which, enum object_kind kind) {
    return unless_deleted(view, origin_find(view, setter, owner, which), kind);
}

static uint64_t location_key(const struct origin_view *view, GLuint program, const char *name) {
    return hash_bytes(name, strlen(name),
                      key_of(view, PIECE_UNIFORM, OBJECT_PROGRAM, program,
                             latest(view, key_of(view, LIFE, OBJECT_PROGRAM, program, 0)).call));
}

struct origin origin_of_uniform(const struct origin_view *view, GLuint program, const char *name) {
    uint64_t location = map_get(&view->origins->locations, location_key(view, program, name));
    return location ? find_living(view, PIECE_UNIFORM, OBJECT_PROGRAM, program, location - 1)
                    : (struct origin){0};
}

/* Returns the call that had set it. */
static uint32_t record_as(const struct origin_view *view, uint64_t key, struct origin origin) {
    struct origins *origins = view->origins;
    struct bytes *history = map_get_pointer(&origins->histories, key);
    if (!history && (!(history = calloc(1, sizeof *history)) ||
                     !map_put_pointer(&origins->histories, key, history))) {
        free(history);
        origins->is_out_of_memory = true;
        return 0;
    }
    size_t count = ARRAY_COUNT(struct change, *history);
    bytes_append(history, &(struct change){view->call, origin}, sizeof(struct change));
    origins->is_out_of_memory |= history->failed;
    while (count && ARRAY_OF(struct change, *history)[count - 1].at == view->call)
        count--;
    return count ? ARRAY_OF(struct change, *history)[count - 1].origin.call : 0;
}

static uint32_t record(const struct origin_view *view, uint64_t key, uint64_t value) {
    uint32_t blamed = view->origins->multi_bind ? view->origins->multi_bind : view->call;
    return record_as(view, key, (struct origin){blamed, (uint32_t)value});
}

/* When jgfx binds back after a named call, the program's last binding holds again. */
static uint32_t record_binding(const struct origin_view *view, uint64_t key, uint64_t value) {
    size_t count;
    const struct change *list = history_of(view, key, &count);
    if (!capture_call(view->capture, view->call)->is_own)
        return record(view, key, value);
    while (count && capture_call(view->capture, list[count - 1].at)->is_own &&
           list[count - 1].origin.value != value)
        count--;
    bool is_back = count && list[count - 1].origin.value == value;
    return record_as(
        view, key, is_back ? list[count - 1].origin : (struct origin){view->call, (uint32_t)value});
}

struct origin origin_latest(const struct origin_view *view, uint64_t subject, GLuint owner,
                            uint64_t which) {
    return latest(view, key_of(view, subject, OBJECT_NONE, owner, which));
}

uint32_t origin_record(const struct origin_view *view, uint64_t subject, GLuint owner,
                       uint64_t which, uint64_t value) {
    return record(view, key_of(view, subject, OBJECT_NONE, owner, which), value);
}

static GLuint active_unit(const struct origin_view *view) {
    return origin_find(view, CALL_glActiveTexture, 0, 0).value;
}

/* Only buffers and framebuffers have several targets. */
static uint64_t binding_of(enum object_kind kind, GLenum target) {
    return kind == OBJECT_BUFFER || kind == OBJECT_FRAMEBUFFER ? target : 0;
}

static GLuint bound_to(const struct origin_view *view, enum object_kind kind, GLenum target) {
    struct effect effect = {.piece = PIECE_BINDING, .value.kind = kind};
    struct origin bound =
        find_living(view, subject_of(&effect), OBJECT_NONE, 0, binding_of(kind, target));
    /* A program's history of life is of its links, which unbind nothing. */
    return (kind == OBJECT_PROGRAM ? bound : unless_deleted(view, bound, kind)).value;
}

static GLuint name_of(const struct origin_view *view, struct reference object) {
    if (!object.is_bound)
        return (GLuint)object.name;
    if (object.kind == OBJECT_TEXTURE)
        return origin_of_binding(view, CALL_glBindTexture, active_unit(view),
                                 texture_target_of(object.target), object.kind)
            .value;
    if (object.target == GL_ELEMENT_ARRAY_BUFFER)
        return origin_find(view, CALL_glBindVertexBuffer, bound_to(view, OBJECT_VERTEX_ARRAY, 0),
                           object.target)
            .value;
    GLuint name = bound_to(view, object.kind, object.target);
    return name || object.kind != OBJECT_PROGRAM
               ? name
               : origin_find(view, CALL_glActiveShaderProgram, bound_to(view, OBJECT_PIPELINE, 0),
                             0)
                     .value;
}

/* For element `i` of those that the effect sets. Returns the call that had set it. */
static uint32_t follow_element(const struct origin_view *view, const struct effect *effect,
                               GLuint owner, uint32_t i) {
    enum object_kind kind = effect->owner.kind;
    uint64_t subject = subject_of(effect), index = (GLuint)effect->index + i, which = effect->key,
             value = name_of(view, effect->value);
    if (effect->piece == PIECE_STATE)
        value = index; /* one history, since a call can set all the indices */
    else if (effect->piece == PIECE_BINDING)
        which = binding_of(effect->value.kind, effect->key);
    else if (subject == PIECE_SIZE || subject == PIECE_STAGES)
        which = 0;
    else if (effect->index != EVERY_INDEX && effect->piece != PIECE_ATTACHMENT)
        which = which << 32 | index;
    if (effect->piece == PIECE_UNIFORM)
        value = i;
    else if (effect->piece == PIECE_TEXTURE_BINDING)
        owner = active_unit(view);
    else if (effect->piece == PIECE_INDEXED_BINDING)
        kind = owner = 0;
    bool selects = effect->piece == PIECE_BINDING || effect->piece == PIECE_ACTIVE_UNIT;
    return (selects ? record_binding : record)(view, key_of(view, subject, kind, owner, which),
                                               value);
}

/* Returns the one call that had set all that this one sets, or 0. */
static uint32_t follow_effects(const struct origin_view *view, const struct call *call) {
    uint32_t earlier = 0, count = 0;
    bool can_repeat = true;
    EACH_EFFECT (effect, call) {
        /* Such a call gives something else when what it reads has changed. */
        can_repeat &= effect.verb != VERB_READS ||
                      (effect.piece != PIECE_MATRIX && effect.piece != PIECE_STATE);
        if (effect.verb == VERB_READS || !(FOLLOWED >> effect.piece & 1) ||
            (effect.piece == PIECE_CONTENTS && effect.owner.kind != OBJECT_BUFFER) ||
            (effect.piece == PIECE_MAPPING && effect.verb == VERB_BEGINS) ||
            (effect.piece == PIECE_UNIFORM && (GLint)effect.index < 0))
            continue;
        uint32_t on_unit;
        if (fixed_follow_effect(view, &effect, &on_unit))
            return can_repeat ? on_unit : 0;
        GLuint owner = name_of(view, effect.owner);
        uint64_t arrays = fixed_arrays_changed(view, &effect);
        can_repeat &= !arrays;
        EACH_ARRAY (array, arrays) {
            struct effect on_array = effect;
            on_array.index = array;
            follow_element(view, &on_array, owner, 0);
        }
        uint64_t elements = effect.piece == PIECE_CONTENTS ? 1 : effect.count;
        for (uint32_t i = 0; i < elements && i < MAX_ELEMENTS; i++) {
            uint32_t before = follow_element(view, &effect, owner, i);
            earlier = !count++ || before == earlier ? before : 0;
        }
    }
    return can_repeat ? earlier : 0;
}

/* A deleted program or shader stays in use. */
static void follow_deletion(const struct origin_view *view, const struct call *call) {
    struct reference object;
    for (size_t i = 0; call_life_name(call, i, &object); i++) {
        if (object.name && object.kind != OBJECT_PROGRAM && object.kind != OBJECT_SHADER &&
            object.kind != OBJECT_SYNC)
            record(view, key_of(view, LIFE, object.kind, (GLuint)object.name, 0), view->context);
    }
}

static void follow_pseudo_call(const struct origin_view *view, const struct call *call) {
    struct origins *origins = view->origins;
    const union value *args = call->args;
    if (call->info->id == CALL_jgfxContext)
        origins->is_out_of_memory |= !map_put(&origins->groups, args[0].u, 1 + args[1].u);
    else if (call->info->id == CALL_jgfxLinked)
        record(view, key_of(view, LIFE, OBJECT_PROGRAM, (GLuint)args[0].u, 0), 0);
    else if (args[1].u == GL_UNIFORM)
        origins->is_out_of_memory |=
            !map_put(&origins->locations, location_key(view, (GLuint)args[0].u, call_text(call, 3)),
                     1 + (uint64_t)(GLuint)args[2].i);
}

static void follow(const struct origin_view *view, const struct call_info *info) {
    struct origins *origins = view->origins;
    const struct call *call = &origins->decoded.call;
    bool sets_state = !(info->flags & CALL_PSEUDO) && call_changes(info, FOLLOWED);
    bool is_fact = info->id == CALL_jgfxContext || info->id == CALL_jgfxLinked ||
                   info->id == CALL_jgfxInterface,
         needs_data = is_fact || info->flags & CALL_DELETES;
    if (info->id == CALL_jgfxObject || info->id == CALL_jgfxObjectEnd ||
        info->id == CALL_jgfxCurrent)
        origins->restoring = info->id == CALL_jgfxObject ? view->call : 0;
    if ((!sets_state && !needs_data) ||
        !capture_decode(view->capture, view->call, needs_data ? MAX_DATA_READ : 0,
                        &origins->decoded))
        return;
    if (sets_state)
        origins->replaced = follow_effects(view, call);
    else if (is_fact)
        follow_pseudo_call(view, call);
    else
        follow_deletion(view, call);
}

struct origin_view origins_at(struct origins *origins, const struct player *player, uint32_t call) {
    struct capture *capture = player_capture(player);
    uint32_t start = capture_frame_of(capture, call)->range_start;
    if (origins->start != start) {
        origins_finish(origins);
        origins->start = origins->next = start;
    }
    for (; origins->next <= call; origins->next++) {
        const struct stored_call *stored = capture_call(capture, origins->next);
        const struct call_info *info = capture_signature(capture, origins->next)->info;
        origins->replaced = 0;
        if (!stored->is_own || !info || info->flags & CALL_PSEUDO)
            origins->multi_bind = info && named_calls[info->id].binds_each ? origins->next : 0;
        if (info && !stored->error && !player_skips(player, origins->next))
            follow(&(struct origin_view){origins, capture, stored->context, origins->next}, info);
    }
    return (struct origin_view){origins, capture, player_context_id(player), call};
}

void origins_finish(struct origins *origins) {
    for (struct map_entry *entry = NULL; (entry = map_next(&origins->histories, entry));) {
        struct bytes *history = (void *)(uintptr_t)entry->value;
        bytes_finish(history);
        free(history);
    }
    map_finish(&origins->histories);
    map_finish(&origins->groups);
    map_finish(&origins->locations);
    decoded_call_finish(&origins->decoded);
    *origins = (struct origins){0};
}
