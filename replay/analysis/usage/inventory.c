/* "inventory", the objects that live in a frame, and "uses", the calls that use one of them. */
#include "replay/query/describe.h"
#include "replay/query/resources.h"
#include "replay/analysis/usage/usage.h"

#define DEFAULT_PAGE 1000

struct tally {
    uint32_t reads, writes;
    uint32_t last_read, last_write; /* a call counts once, whatever its roles */
};

static const struct resource_use *uses_in(const struct usage *usage, const struct frame *frame,
                                          const struct resource_use **end) {
    const struct resource_use *first = usage_uses_of(usage, frame->first_call, end);
    usage_uses_of(usage, frame->end_call - 1, end);
    return first;
}

static void count_use(struct tally *tally, const struct resource_use *use) {
    if (usage_role_reads(use->role) && tally->last_read != use->call) {
        tally->last_read = use->call;
        tally->reads++;
    }
    if (usage_role_writes(use->role) && tally->last_write != use->call) {
        tally->last_write = use->call;
        tally->writes++;
    }
}

/* As it is at the frame's end, where the player stands, or else as it last was. */
static json_t *describe_item(struct workspace *workspace, const struct frame *frame, uint32_t index,
                             struct tally tally) {
    struct player *player = workspace->player;
    const struct resource *resource = usage_resource(usage_known(workspace), index);
    bool is_deleted = resource->last_call < frame->end_call;
    json_t *now = NULL;
    if (!is_deleted && player_has_context(player) && player_group_id(player) == resource->group)
        now = resources_describe_named(player, resource->kind, resource->name);
    if (!now && !resource->description)
        return NULL;
    json_t *item = usage_describe(usage_known(workspace), index);
    json_object_update(item, now ? now : resource->description);
    json_decref(now);
    json_object_update_new(item,
                           json_pack("{s:b,s:I,s:I}", "deleted", is_deleted, "reads",
                                     (json_int_t)tally.reads, "writes", (json_int_t)tally.writes));
    return item;
}

static void add_to_total(json_t *totals, const json_t *item) {
    json_t *total = json_object_get(totals, field_text(item, "kind")),
           *count = json_object_get(total, "count"), *bytes = json_object_get(total, "bytes");
    json_integer_set(count, json_integer_value(count) + 1);
    json_integer_set(bytes, json_integer_value(bytes) + field_integer(item, "bytes"));
}

json_t *query_inventory(struct workspace *workspace) {
    const struct frame *frame = query_frame(workspace);
    const struct usage *usage = frame ? usage_get(workspace) : NULL;
    size_t count = usage ? ARRAY_COUNT(struct resource, usage->resources) : 0;
    struct tally *tallies = usage ? calloc(count + 1, sizeof *tallies) : NULL;
    if (!tallies)
        return NULL;
    for (const struct resource_use *end, *use = uses_in(usage, frame, &end); use < end; use++)
        count_use(&tallies[use->resource], use);
    json_t *items = json_array(), *totals = json_object(), *item;
    for (const char *const *kind =
             (const char *const[]){"texture", "renderbuffer", "buffer", "program", NULL};
         *kind; kind++)
        json_object_set_new(totals, *kind, json_pack("{s:i,s:i}", "count", 0, "bytes", 0));
    player_seek(workspace->player, frame->end_call);
    for (uint32_t i = 0; i < count; i++) {
        const struct resource *resource = usage_resource(usage, i);
        if (resource->range_start != frame->range_start ||
            resource->first_call >= frame->end_call || resource->last_call < frame->first_call ||
            !(item = describe_item(workspace, frame, i, tallies[i])))
            continue;
        add_to_total(totals, item);
        json_array_append_new(items, item);
    }
    free(tallies);
    return json_pack("{s:I,s:o,s:o,s:o}", "frame", (json_int_t)frame->number, "resources", items,
                     "totals", totals, "notices", query_notices(workspace));
}

json_t *query_uses(struct workspace *workspace) {
    const struct frame *frame = query_frame(workspace);
    const struct usage *usage = frame ? usage_get(workspace) : NULL;
    uint32_t resource = usage ? usage_requested(workspace, frame->end_call - 1) : NO_RESOURCE;
    int64_t first = query_number(workspace, "first", 0),
            room = query_number(workspace, "count", DEFAULT_PAGE), total = 0;
    if (resource == NO_RESOURCE)
        return NULL;
    json_t *uses = json_array();
    for (const struct resource_use *end, *use = uses_in(usage, frame, &end); use < end; use++) {
        if (use->resource != resource || total++ < first || total - first > room)
            continue;
        json_t *call = query_describe_located(workspace, use->call);
        const struct debug_group *groups = ARRAY_OF(struct debug_group, workspace->capture->groups);
        json_object_update_new(
            call,
            json_pack(
                "{s:s,s:b,s:b,s:o}", "role", usage_role_name(use->role), "reads",
                usage_role_reads(use->role), "writes", usage_role_writes(use->role), "group",
                describe_text(groups[capture_call(workspace->capture, use->call)->group].name)));
        json_array_append_new(uses, call);
    }
    int64_t next = first + (int64_t)json_array_size(uses);
    return json_pack("{s:I,s:o,s:I,s:o,s:o}", "frame", (json_int_t)frame->number, "object",
                     usage_describe(usage, resource), "total", (json_int_t)total, "uses", uses,
                     "next", next < total ? json_integer(next) : json_null());
}
