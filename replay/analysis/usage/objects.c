/* The resources of a `struct usage`: when each lived, what it was, and what used it. */
#include "core/api/call_size.h"
#include "replay/player/names.h"
#include "replay/query/resources.h"
#include "replay/analysis/usage/usage.h"

static const enum object_kind kinds[] = {OBJECT_TEXTURE, OBJECT_RENDERBUFFER, OBJECT_BUFFER,
                                         OBJECT_PROGRAM};

static bool is_resource(enum object_kind kind) {
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (kinds[i] == kind)
            return true;
    }
    return false;
}

static uint64_t key_of(uint32_t group, enum object_kind kind, GLuint name) {
    return object_key(kind, (uint64_t)(group & 0xffffff) << 32 | name);
}

uint32_t usage_meet(struct usage *usage, struct player *player, enum object_kind kind,
                    GLuint host_name) {
    GLuint name = is_resource(kind) ? names_in_capture(player, kind, host_name) : 0;
    uint32_t group = player_group_id(player), call = player_position(player) - 1;
    if (!name)
        return NO_RESOURCE;
    uint32_t latest = (uint32_t)map_get(&usage->latest, key_of(group, kind, name)) - 1,
             range_start = capture_frame_of(player_capture(player), call)->range_start;
    map_put(&usage->groups, player_context_id(player), (uint64_t)group + 1);
    for (uint32_t i = latest; i != NO_RESOURCE; i = usage_resource(usage, i)->namesake) {
        struct resource *known = usage_resource(usage, i);
        bool is_deleted = known->last_call != NO_CALL,
             is_reborn = kind != OBJECT_PROGRAM && names_find(player, kind, name) == host_name;
        if (known->range_start != range_start || (is_deleted && is_reborn))
            break;
        if (known->host_name != host_name && kind == OBJECT_PROGRAM)
            break;
        if (known->host_name != host_name)
            continue;
        /* A deleted object lives on while something is bound to it. */
        known->last_call = is_deleted ? player_position(player) : NO_CALL;
        return i;
    }
    bytes_append(
        &usage->resources,
        &(struct resource){kind, name, host_name, group, range_start, call, NO_CALL, latest, NULL},
        sizeof(struct resource));
    uint32_t count = (uint32_t)ARRAY_COUNT(struct resource, usage->resources);
    return !usage->resources.failed && map_put(&usage->latest, key_of(group, kind, name), count)
               ? count - 1
               : NO_RESOURCE;
}

static void describe_again(struct player *player, struct resource *resource) {
    struct bindings bindings;
    bindings_enter(&bindings);
    json_decref(resource->description);
    resource->description = resources_describe(player, resource->kind, resource->host_name);
    bindings_leave(&bindings);
}

static uint32_t meet_named(struct usage *usage, struct player *player, enum object_kind kind,
                           uint64_t name) {
    return is_resource(kind)
               ? usage_meet(usage, player, kind, (GLuint)names_find(player, kind, name))
               : NO_RESOURCE;
}

void usage_note_deleted(struct usage *usage, struct player *player, const struct call *call) {
    struct reference object;
    for (size_t i = 0; call_life_name(call, i, &object); i++) {
        uint32_t resource = meet_named(usage, player, object.kind, (GLuint)object.name);
        if (resource == NO_RESOURCE)
            continue;
        describe_again(player, usage_resource(usage, resource));
        usage_resource(usage, resource)->last_call = player_position(player);
    }
}

void usage_note_named(struct usage *usage, struct player *player, const struct call *call) {
    for (int i = 0; i < call->info->arg_count; i++) {
        if (call->info->args[i].shape == SHAPE_SCALAR)
            meet_named(usage, player, call_object_kind(call, i), call->args[i].u);
    }
}

static void describe_survivors(struct player *player, void *data) {
    struct usage *usage = data;
    uint32_t range_start =
        capture_frame_of(player_capture(player), player_position(player) - 1)->range_start;
    for (size_t i = ARRAY_COUNT(struct resource, usage->resources); i--;) {
        struct resource *resource = usage_resource(usage, (uint32_t)i);
        if (resource->range_start != range_start)
            break;
        if (resource->group == player_group_id(player) && resource->last_call == NO_CALL)
            describe_again(player, resource);
    }
}

void usage_end_range(struct usage *usage, struct player *player) {
    player_visit_groups(player, describe_survivors, usage);
}

uint32_t usage_lookup(const struct usage *usage, const struct capture *capture,
                      enum object_kind kind, uint64_t name, uint32_t call) {
    const struct frame *frame = capture_frame_of(capture, call);
    uint32_t group = (uint32_t)map_get(&usage->groups, capture_call(capture, call)->context) - 1,
             next = NO_RESOURCE;
    if (!frame || name > UINT32_MAX)
        return NO_RESOURCE;
    uint32_t found = (uint32_t)map_get(&usage->latest, key_of(group, kind, (GLuint)name)) - 1;
    while (found != NO_RESOURCE && usage_resource(usage, found)->first_call > call) {
        next = found;
        found = usage_resource(usage, found)->namesake;
    }
    bool is_here =
        found != NO_RESOURCE && usage_resource(usage, found)->range_start == frame->range_start;
    return is_here || next == NO_RESOURCE ? found : next;
}

/* In any share group. */
static uint32_t first_named(const struct usage *usage, enum object_kind kind, int64_t name) {
    for (uint32_t i = 0; i < ARRAY_COUNT(struct resource, usage->resources); i++) {
        if (usage_resource(usage, i)->kind == kind && usage_resource(usage, i)->name == name)
            return i;
    }
    return NO_RESOURCE;
}

uint32_t usage_requested(struct workspace *workspace, uint32_t call) {
    const struct usage *usage = usage_known(workspace);
    int64_t number = query_number(workspace, "resource", -1);
    int named = number >= 0;
    enum object_kind kind = OBJECT_NONE;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (query_has(workspace, object_kind_name(kinds[i]))) {
            kind = kinds[i];
            named++;
        }
    }
    if (named != 1) {
        query_fail(workspace, "name one texture, renderbuffer, buffer or program.");
        return NO_RESOURCE;
    }
    uint32_t found = NO_RESOURCE;
    if (kind) {
        number = query_number(workspace, object_kind_name(kind), 0);
        found = usage_lookup(usage, workspace->capture, kind, (uint64_t)number, call);
        found = found == NO_RESOURCE ? first_named(usage, kind, number) : found;
    } else if ((size_t)number < ARRAY_COUNT(struct resource, usage->resources)) {
        found = (uint32_t)number;
    }
    if (found == NO_RESOURCE)
        query_fail(workspace, "these frames use no %s %lld; jgfx resources lists what they do use.",
                   kind ? object_kind_name(kind) : "resource", (long long)number);
    return found;
}

const char *usage_label(const struct usage *usage, uint32_t resource) {
    return json_string_value(
        json_object_get(usage_resource(usage, resource)->description, "label"));
}

json_t *usage_describe(const struct usage *usage, uint32_t index) {
    if (index == NO_RESOURCE)
        return json_null();
    const struct resource *resource = usage_resource(usage, index);
    return json_pack("{s:I,s:s,s:I,s:s?}", "resource", (json_int_t)index, "kind",
                     object_kind_name(resource->kind), "name", (json_int_t)resource->name, "label",
                     usage_label(usage, index));
}

const struct resource_use *usage_uses_of(const struct usage *usage, uint32_t call,
                                         const struct resource_use **end) {
    static const struct resource_use none;
    size_t count = ARRAY_COUNT(struct resource_use, usage->uses), low = 0, high = count;
    const struct resource_use *uses = count ? ARRAY_OF(struct resource_use, usage->uses) : &none;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (uses[middle].call < call)
            low = middle + 1;
        else
            high = middle;
    }
    while (high < count && uses[high].call == call)
        high++;
    *end = uses + high;
    return uses + low;
}

const char *usage_role_name(int role) {
    static const char *const names[] = {
        [USE_SAMPLED] = "sampled",
        [USE_VERTICES] = "vertices",
        [USE_INDICES] = "indices",
        [USE_INDIRECT] = "indirect",
        [USE_UNIFORM_BLOCK] = "uniform_block",
        [USE_COPY_SOURCE] = "copy_source",
        [USE_IMAGE] = "image",
        [USE_STORAGE] = "storage",
        [USE_COUNTERS] = "counters",
        [USE_MAPPED] = "mapped",
        [USE_DRAWN] = "drawn",
        [USE_FEEDBACK] = "feedback",
        [USE_COPY_TARGET] = "copy_target",
        [USE_UPLOADED] = "uploaded",
        [USE_PROGRAM] = "program",
    };
    return names[role];
}
