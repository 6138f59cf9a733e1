/* Follows contents from object to object, through the uses of each call. */
#include "replay/analysis/ages/fills.h"
#include "core/api/call_size.h"
#include "core/base/hash.h"
#include "replay/analysis/ages/extent.h"

/* How many writes to other parts of a buffer are looked past. */
#define MAX_LOOK_BACK 4096

/* Under --last each segment has its own resources, so an object is known by its name. */
struct object {
    uint32_t resource, fill;
    uint32_t viewed; /* 1 + the resource whose storage it shows */
    struct extent mapped;
    bool unmap_is_idle; /* the map only reads, or its writes are told in other ways */
    int64_t last_use;
};

struct handover {
    uint64_t object;
    int64_t time;
};

struct walk {
    struct fills *fills;
    struct capture *capture;
    const struct frame *frame, *first_frame; /* the second of those that follow one another */
    uint32_t call;
    uint32_t timed_call; /* the last that time_of_call came to, so that a run is walked once */
    struct decoded_call decoded;
    struct bytes objects, handovers;
    struct map numbers;     /* by group, kind and name: 1 + the object */
    struct map handed_over; /* by kind and name: when CUDA last did so */
    size_t next_handover;
    struct object spare; /* stands in when memory runs out */
    bool is_in_saved_state;
};

/* The result lasts until the next call. */
static struct object *object_named(struct walk *walk, uint32_t index) {
    const struct resource *resource = usage_resource(walk->fills->usage, index);
    uint64_t key = hash_bytes(&resource->name, sizeof resource->name,
                              (uint64_t)resource->group << 8 | resource->kind);
    if (!map_get(&walk->numbers, key)) {
        bytes_append(&walk->objects, &(struct object){index, .mapped = WHOLE_EXTENT},
                     sizeof walk->spare);
        walk->objects.failed |=
            !map_put(&walk->numbers, key, ARRAY_COUNT(struct object, walk->objects));
    }
    if (walk->objects.failed)
        return &walk->spare;
    struct object *object =
        &ARRAY_OF(struct object, walk->objects)[map_get(&walk->numbers, key) - 1];
    if (object->resource != index &&
        usage_resource(walk->fills->usage, object->resource)->last_call != NO_CALL)
        *object = (struct object){.mapped = WHOLE_EXTENT};
    object->resource = index;
    return object;
}

static struct object *object_of(struct walk *walk, uint32_t resource) {
    struct object *object = object_named(walk, resource);
    return object->viewed ? object_named(walk, object->viewed - 1) : object;
}

/* jgfx's own calls have no time, and stand just before the call that they are for. */
static int64_t time_of_call(struct walk *walk) {
    for (uint32_t call = walk->timed_call > walk->call ? walk->timed_call : walk->call;
         call < walk->frame->end_call; call++) {
        walk->timed_call = call;
        const struct call_time *time = measures_time_of(&walk->capture->measures, call);
        if (time || !capture_call(walk->capture, call)->is_own)
            return time ? time->start : 0;
    }
    const struct timed_frame *timed = frame_times_find(&walk->fills->times, walk->frame->number);
    return timed ? timed->end : 0;
}

static struct fill fill_now(struct walk *walk, enum fill_kind kind, uint32_t resource) {
    return (struct fill){kind,
                         resource,
                         walk->call,
                         .frame = walk->frame->number,
                         .time = time_of_call(walk),
                         .is_exact = true,
                         .end = UINT64_MAX};
}

static uint32_t add_fill(struct walk *walk, struct fill fill) {
    struct bytes *list = &walk->fills->list;
    uint32_t number = (uint32_t)ARRAY_COUNT(struct fill, *list) + 1;
    fill.origin = fill.source ? fill_at(walk->fills, fill.source)->origin : number;
    bytes_append(list, &fill, sizeof fill);
    return list->failed ? 0 : number;
}

static void note_fill(struct walk *walk, struct fill fill, struct extent extent) {
    struct object *object = object_of(walk, fill.resource);
    fill.before = object->fill;
    fill.start = extent.start;
    fill.end = extent.end;
    object->fill = add_fill(walk, fill);
}

/* The latest that reaches into the extent, as in a buffer whose halves take turns. */
static uint32_t find_fill(struct walk *walk, uint32_t resource, struct extent extent) {
    struct object *object = object_of(walk, resource);
    uint32_t number = object->fill;
    object->last_use = time_of_call(walk);
    for (int i = 0; number; i++, number = fill_at(walk->fills, number)->before) {
        struct fill fill = *fill_at(walk->fills, number);
        if (fill.start < extent.end && extent.start < fill.end)
            return number;
        fill.is_exact = false;
        if (i == MAX_LOOK_BACK)
            return add_fill(walk, fill);
    }
    const struct timed_frame *first =
        frame_times_find(&walk->fills->times, walk->first_frame->number);
    number = add_fill(
        walk, (struct fill){FILL_EARLIER, resource, walk->first_frame->first_call,
                            .frame = walk->first_frame->number - !!walk->first_frame->number,
                            .time = first ? first->start : 0, .end = UINT64_MAX});
    object->fill = object->fill ? object->fill : number;
    return number;
}

static struct extent extent_of(struct walk *walk, uint32_t resource, bool writes) {
    bool is_transfer = !capture_draw_of(walk->capture, walk->call);
    return is_transfer && usage_resource(walk->fills->usage, resource)->kind == OBJECT_BUFFER &&
                   capture_decode(walk->capture, walk->call, 0, &walk->decoded)
               ? extent_in_buffer(&walk->decoded.call, writes)
               : WHOLE_EXTENT;
}

static void note_map(struct walk *walk, uint32_t resource) {
    struct extent extent = extent_of(walk, resource, true);
    struct object *object = object_of(walk, resource);
    const struct call *call = &walk->decoded.call;
    int64_t access = call->info ? call_named_integer(call, "access", 0) : 0;
    object->mapped = extent;
    object->unmap_is_idle = extent.end == UINT64_MAX
                                ? access == GL_READ_ONLY
                                : (access & (GL_MAP_WRITE_BIT | GL_MAP_FLUSH_EXPLICIT_BIT |
                                             GL_MAP_PERSISTENT_BIT_EXT)) != GL_MAP_WRITE_BIT;
}

static void note_write(struct walk *walk, const struct resource_use *use, uint32_t source) {
    enum call_id id = capture_signature(walk->capture, walk->call)->info->canonical;
    struct extent extent = extent_of(walk, use->resource, true);
    const struct object *object = object_of(walk, use->resource);
    struct fill fill = fill_now(walk, source ? FILL_COPY : FILL_UPLOAD, use->resource);
    fill.source = source;
    if (id == CALL_glUnmapBuffer && object->unmap_is_idle)
        return;
    if (id == CALL_glUnmapBuffer || id == CALL_glFlushMappedBufferRange ||
        id == CALL_jgfxMappedWrite) {
        fill.kind = FILL_MAP;
        fill.is_exact = id != CALL_jgfxMappedWrite;
        if (id == CALL_glUnmapBuffer)
            extent = object->mapped;
        else if (id == CALL_glFlushMappedBufferRange)
            extent = extent_from(object->mapped.start + extent.start, extent.end - extent.start);
    } else if (use->role == USE_IMAGE || use->role == USE_STORAGE || use->role == USE_COUNTERS) {
        fill.kind = FILL_STORE;
        fill.is_exact = false;
    } else if (!source && use->role != USE_UPLOADED) {
        fill.kind = use->role == USE_COPY_TARGET ? FILL_COPY : FILL_DRAW;
    }
    note_fill(walk, fill, extent);
}

static void visit_uses(struct walk *walk) {
    const struct resource_use *end, *first = usage_uses_of(walk->fills->usage, walk->call, &end);
    uint32_t source = 0;
    for (const struct resource_use *use = first; use < end; use++) {
        if (use->role == USE_COPY_SOURCE && !source)
            source = find_fill(walk, use->resource, extent_of(walk, use->resource, false));
        else if (use->role == USE_SAMPLED)
            bytes_append(&walk->fills->samplings,
                         &(struct sampling){walk->call, use->resource,
                                            find_fill(walk, use->resource, WHOLE_EXTENT)},
                         sizeof(struct sampling));
    }
    for (const struct resource_use *use = first; use < end; use++) {
        if (use->role == USE_MAPPED)
            note_map(walk, use->resource);
        else if (usage_role_writes(use->role))
            note_write(walk, use, source);
    }
}

static uint32_t resource_named(const struct walk *walk, enum object_kind kind, uint64_t name) {
    return usage_lookup(walk->fills->usage, walk->capture, kind, name, walk->call);
}

/* jgfx finds the new contents at their first use. CUDA's unmap tells since when they were there. */
static void note_outside_write(struct walk *walk, const struct effect *effect) {
    uint32_t resource = resource_named(walk, effect->owner.kind, effect->owner.name);
    if (resource == NO_RESOURCE)
        return;
    struct fill fill = fill_now(walk, FILL_OUTSIDE, resource);
    for (; walk->next_handover < ARRAY_COUNT(struct handover, walk->handovers);
         walk->next_handover++) {
        const struct handover *next =
            &ARRAY_OF(struct handover, walk->handovers)[walk->next_handover];
        if (next->time > fill.time)
            break;
        walk->objects.failed |= !map_put(&walk->handed_over, next->object, (uint64_t)next->time);
    }
    int64_t handed =
        (int64_t)map_get(&walk->handed_over, object_key(effect->owner.kind, effect->owner.name));
    const struct timed_frame *frame = frame_times_find(&walk->fills->times, fill.frame);
    fill.is_exact = frame && handed > object_of(walk, resource)->last_use;
    for (const struct timed_frame *earlier = frame;
         fill.is_exact && earlier && earlier->end > handed;
         earlier = earlier->number ? frame_times_find(&walk->fills->times, earlier->number - 1)
                                   : NULL)
        fill.frame = earlier->number;
    fill.time = fill.is_exact ? handed : fill.time;
    note_fill(walk, fill, WHOLE_EXTENT);
}

/* What the uses do not tell: views, and contents that jgfx read again outside any saved state. */
static void visit_effects(struct walk *walk, const struct call_info *info) {
    bool is_reread = !walk->is_in_saved_state &&
                     (info->id == CALL_jgfxRestoreImage || info->id == CALL_jgfxRestoreBuffer);
    if ((!is_reread && !call_changes(info, PIECE_BIT(VIEW))) ||
        !capture_decode(walk->capture, walk->call, 0, &walk->decoded))
        return;
    EACH_EFFECT (effect, &walk->decoded.call) {
        if (effect.owner.is_bound)
            continue;
        if (is_reread && effect.piece == PIECE_CONTENTS)
            note_outside_write(walk, &effect);
        uint32_t view = effect.piece == PIECE_VIEW
                            ? resource_named(walk, effect.owner.kind, effect.owner.name)
                            : NO_RESOURCE,
                 viewed = view == NO_RESOURCE
                              ? NO_RESOURCE
                              : resource_named(walk, effect.value.kind, effect.value.name);
        if (viewed != NO_RESOURCE) {
            viewed = object_of(walk, viewed)->resource;
            object_named(walk, view)->viewed = viewed + 1;
        }
    }
}

static void visit_frame(struct walk *walk) {
    if (!walk->first_frame || walk->frame[-1].number + 1 != walk->frame->number) {
        walk->first_frame = walk->frame;
        walk->objects.size = 0;
        map_finish(&walk->numbers);
    }
    for (walk->call = walk->frame->first_call; walk->call < walk->frame->end_call; walk->call++) {
        const struct call_info *info = capture_signature(walk->capture, walk->call)->info;
        if (!info || capture_call(walk->capture, walk->call)->error)
            continue;
        if (info->id == CALL_jgfxObject || info->id == CALL_jgfxObjectEnd)
            walk->is_in_saved_state = info->id == CALL_jgfxObject;
        visit_effects(walk, info);
        visit_uses(walk);
    }
}

static void gather_handovers(struct walk *walk) {
    static const enum object_kind kinds[] = {OBJECT_BUFFER, OBJECT_TEXTURE, OBJECT_RENDERBUFFER};
    struct event event;
    for (struct event_walk events = {.capture = walk->capture}; event_walk_next(&events, &event);) {
        if (event.kind != EVENT_SPAN || strcmp(event.span.track, TRACK_HANDOVER) != 0)
            continue;
        for (size_t i = 0; i < COUNT_OF(kinds); i++) {
            GLuint name = (GLuint)span_event_value(&event.span, object_kind_name(kinds[i]));
            if (name)
                bytes_append(&walk->handovers,
                             &(struct handover){object_key(kinds[i], name), ticks_of(event.start)},
                             sizeof(struct handover));
        }
    }
}

static void finish_fills(void *kept) {
    struct fills *fills = kept;
    frame_times_finish(&fills->times);
    bytes_finish(&fills->list);
    bytes_finish(&fills->samplings);
}

const struct fills *fills_get(struct workspace *workspace) {
    static const struct cache_kind kind = {sizeof(struct fills), finish_fills};
    if (workspace_cached(workspace, &kind))
        return workspace_cached(workspace, &kind);
    const struct usage *usage = usage_get(workspace);
    struct fills *fills = usage ? workspace_add_cache(workspace, &kind) : NULL;
    if (!fills)
        return NULL;
    struct walk walk = {fills, .capture = workspace->capture};
    fills->usage = usage;
    bool has_times = frame_times_init(&fills->times, workspace->capture, 0);
    gather_handovers(&walk);
    EACH_OF (const struct frame, frame, workspace->capture->frames) {
        walk.frame = frame;
        if (has_times)
            visit_frame(&walk);
    }
    if (!has_times || fills->list.failed || fills->samplings.failed || walk.objects.failed ||
        walk.handovers.failed)
        workspace_drop_cache(workspace, &kind);
    decoded_call_finish(&walk.decoded);
    bytes_finish(&walk.objects);
    bytes_finish(&walk.handovers);
    map_finish(&walk.numbers);
    map_finish(&walk.handed_over);
    return workspace_cached(workspace, &kind);
}
